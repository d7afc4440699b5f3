"""Make a project of many invented sections, quickly, for the other benchmarks to measure on.

    python benchmarks/fill.py FOLDER --sections 200000

The texts are a preset's starter examples with other figures and names. States, confidences and failed checks are drawn
at random: they give lists and queues something to do, and prove no accuracy. Sign in as `admin`, password `benchmark`.
From Python, call `use_folder(path)` before importing any model, then `fill(count)`.
"""

import argparse
import os
import random
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import django
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from msgspec.structs import replace

from annotation.presets import TagSet, load_preset, load_starter
from annotation.text import TaggedText

if TYPE_CHECKING:
    from django.contrib.auth.models import User

    from annotation.models import Document, Project, SectionType

PASSWORD = "benchmark"
EDITIONS = 10  # each lists the same companies
SYLLABLES = "val bru mont cler sau vé ri gny bel cœur four ché lan tho mül ler berg ro san dor qui pè nac straß"
TRADES = "Forges Filatures Aciéries Brasseries Tréfileries Papeteries Mines Verreries Tanneries Chantiers"
CHINESE = "华东南海天山金光明新中安泰丰长江宏远兴达"


def use_folder(folder: Path) -> None:
    """Start Django on this data folder (or on DATABASE_URL, where that is set), and create the tables."""
    os.environ |= {"WORKBENCH_DATA": str(folder), "DJANGO_SETTINGS_MODULE": "workbench.settings"}
    django.setup()
    call_command("migrate", verbosity=0)


def place_name(draw: random.Random) -> str:
    return "".join(draw.choices(SYLLABLES.split(), k=draw.randint(2, 4))).capitalize()


def company_name(number: int) -> str:
    draw = random.Random(number)
    if number % 50 == 49:
        return "".join(draw.choices(CHINESE, k=4)) + "股份有限公司"
    return f"{draw.choice(TRADES.split())} de {place_name(draw)}"


def variations(preset: str, tagset: TagSet, draw: random.Random) -> Iterator[TaggedText]:
    """Tagged texts without end, hardly two alike."""
    examples, kinds = load_starter(preset, tagset.id), tagset.kinds
    while True:
        example = draw.choice(examples)
        digits = str.maketrans("123456789", "".join(draw.sample("123456789", 9)))
        text = example.text
        for span in example.spans:
            if kinds[span.label] in ("amount", "count"):
                text = text[: span.start] + example.printed(span).translate(digits) + text[span.end :]
        yield replace(example, text=f"{text} ({place_name(draw)}, {place_name(draw)})")


def fill(count: int, preset: str = "desfosses", only_type: str = "", verified: float = 0.01) -> "Project":
    """Add a project of `count` scored sections, of which the share `verified` is verified."""
    from django.contrib.auth.models import User

    from annotation.services.projects import create_project

    admin = User.objects.filter(username="admin").first() or User.objects.create_superuser("admin", password=PASSWORD)
    project = create_project(f"{count:,} invented sections", preset, admin)
    draw = random.Random(0)
    texts = {
        kind: variations(preset, kind.tagset, draw)
        for kind in project.types.all()
        if load_starter(preset, kind.key) and only_type in ("", kind.key)
    }
    book = load_preset(preset)
    size = count // EDITIONS or 1
    for edition, first in enumerate(range(0, count, size)):
        year = (book.year or 1962) + edition
        document = project.documents.create(title=f"Invented {year}", year=year, language=book.language)
        with transaction.atomic():
            fill_edition(document, min(size, count - first), texts, verified, admin, draw)
    return project


def fill_edition(
    document: "Document",
    count: int,
    texts: dict["SectionType", Iterator[TaggedText]],
    verified: float,
    author: "User",
    draw: random.Random,
) -> None:
    from django.db.models import Max

    from annotation.models import Entry, FirstReading, Revision, Section, Suggestion
    from annotation.models.sections import as_json
    from annotation.records import MESSAGES
    from annotation.services.bulk import insert
    from annotation.services.search import index_sections
    from annotation.services.sections import barred
    from annotation.services.suggestions import WAITING_RANK

    # One run of ids serves every table, so that rows can name each other before they are written.
    numbered = [Entry, Section, Revision, Suggestion]
    base = 1 + max(model._base_manager.aggregate(last=Max("pk"))["last"] or 0 for model in numbered)
    kinds, checks = list(texts), list(MESSAGES)
    entries, sections, readings, revisions, suggestions = [], [], [], [], []
    for position in range(count):
        pk, (company, turn) = base + position, divmod(position, len(kinds))
        kind, page = kinds[turn], str(company // 3 + 1)
        if not turn:
            entries.append((pk, document.pk, company, company_name(company), company_name(company), page))
        tagged = next(texts[kind])
        failed = barred([draw.choice(checks)]) if draw.random() < 0.05 else ""
        if draw.random() < verified:
            revisions.append((pk, pk, 1, "verified", as_json(tagged), author.pk, author.username))
            standing = ("verified", None, "", None, 1, pk, author.pk, None)
        else:
            sure = round(draw.random() ** 0.5, 4)
            suggestions.append((pk, pk, "invented", as_json(replace(tagged, confidence=sure))))
            state = "queued" if sure < 0.5 else "waiting" if sure < 0.9 or failed else "accepted"
            rank = {"queued": sure, "waiting": sure + WAITING_RANK}.get(state)
            standing = (state, rank, "" if rank is None else "unsure", sure, 0, None, None, pk)
        place = (pk, document.project_id, document.pk, pk - turn, kind.pk, position, page)
        labels = barred(span.label for span in tagged.spans)
        sections.append((*place, kind.title.upper(), tagged.text, labels, failed, *standing))
        readings.append((pk, tagged.text))
    insert(Entry, "id document position name name_as_read page_number", entries)
    columns = "id project document entry type position page_number heading text labels failed"
    insert(Section, f"{columns} state rank reason confidence version revision author suggestion", sections)
    insert(FirstReading, "section text", readings)
    insert(Revision, "id section version state data author author_name", revisions)
    insert(Suggestion, "id section model data", suggestions)
    index_sections(document.sections.all())
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), numbered):
            cursor.execute(statement)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="the data folder, as in WORKBENCH_DATA")
    parser.add_argument("--sections", type=int, default=200_000)
    parser.add_argument("--preset", default="desfosses")
    parser.add_argument("--type", default="", help="one section type; by default, all that have starter examples")
    parser.add_argument("--verified", type=float, default=0.01, help="the share of sections that is verified")
    options = parser.parse_args()
    use_folder(options.folder)
    made = fill(options.sections, options.preset, options.type, options.verified)
    print(f"Project {made.pk}: {made}")
