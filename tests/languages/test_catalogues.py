"""After a failure here: run scripts/translate, translate what it lists, and run it again."""

import gettext
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLANKS = re.compile(r"%\(\w+\)s|%%|</?\w+>")

each_language = pytest.mark.parametrize("language", ["fr", "de"])


def catalogue(language, folder=ROOT / "workbench" / "locale"):
    return gettext.translation("django", folder, [language])._catalog


def translations(language):
    for key, translation in catalogue(language).items():
        if source := (key[0] if isinstance(key, tuple) else key):
            yield source.rpartition("\x04")[2], translation


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locale")
    environment = os.environ | {"PYTHON": sys.executable}
    return folder, subprocess.run([ROOT / "scripts/translate", folder], env=environment, capture_output=True, text=True)


def test_every_marked_string_and_every_text_of_a_preset_is_translated(refreshed):
    _, run = refreshed
    assert run.returncode == 0, run.stderr


@each_language
def test_the_compiled_catalogue_is_up_to_date(refreshed, language):
    folder, _ = refreshed
    assert catalogue(language, folder).items() <= catalogue(language).items()


@each_language
def test_a_translation_keeps_the_placeholders_and_the_markup(language):
    differing = [
        (source, translation)
        for source, translation in translations(language)
        if sorted(BLANKS.findall(source)) != sorted(BLANKS.findall(translation))
    ]
    assert differing == []


def test_french_punctuation_cannot_fall_onto_the_next_line():
    assert [text for _, text in translations("fr") if re.search(r"\w[:;?!»]|[^,] [:;?!»]|«[ \w]", text)] == []


@pytest.mark.parametrize(
    ("language", "count", "expected"),
    [("fr", 0, "0 section"), ("fr", 2, "2 sections"), ("de", 0, "0 Abschnitte"), ("de", 1, "1 Abschnitt")],
)
def test_each_language_has_its_own_plural(language, count, expected):
    found = gettext.translation("django", ROOT / "workbench" / "locale", [language])
    assert found.ngettext("%(number)s section", "%(number)s sections", count) % {"number": count} == expected
