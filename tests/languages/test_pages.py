import re

import lxml.html
import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import translation
from playwright.sync_api import expect

from annotation.models import Pair, Project
from annotation.presets import Label
from annotation.services.currencies import currencies_of
from annotation.services.tagsets import save_label
from tests.browsing.tour import furnish, walk
from tests.factories import suggested_section, verified_section
from tests.languages.test_catalogues import each_language, translations

CAPITAL = "[3 millions|last-amount] de [NF|currency]"
FOR_MACHINES = (
    "//a/@href | //form/@action | //progress/@value | //progress/@max | //option/@value"
    " | //input[@type='number' or @type='checkbox' or @type='radio']/@value | //@min | //@max | //@step"
    " | //svg/descendant-or-self::*/@*[name() != 'aria-label']"
)


@pytest.fixture(autouse=True)
def english_afterwards():
    """A request leaves its language active in the thread, where later tests would meet it."""
    yield
    translation.deactivate()


@pytest.fixture
def speaking(client_of, admin):
    def client_in(language):
        client = client_of(admin)
        client.post(reverse("set_language"), {"language": language})
        return client

    return client_in


def shown(client, address):
    response = client.get(address, follow=True)
    assert response.status_code == 200, address
    return lxml.html.fromstring(response.text)


def submit(client, address, field, **changes):
    """Send the form that has this field, as the page filled it in."""
    form = next(form for form in shown(client, address).forms if field in form.fields)
    values = {}
    for name, value in form.form_values():
        values.setdefault(name, []).append(value)
    return client.post(address, values | changes)


def words(page):
    return {text.strip() for text in page.xpath("//text()[not(parent::script or parent::code)] | //@aria-label")}


def test_every_page_is_translated_and_keeps_its_addresses_values_and_coordinates(project, admin, speaking):
    User.objects.filter(pk=admin.pk).update(is_superuser=True)
    furnish(project, admin)
    project.types.update(double_share=0.125)
    first = project.sections.filter(state="verified").earliest("position")
    starts = [
        "/",
        reverse("entry", args=[first.entry_id]),
        reverse("page-viewer", args=[first.document_id, first.page]),
        reverse("new-dataset", args=[project.pk]),
        reverse("settle", args=[Pair.objects.get().pk]),
    ]
    clients = {language: speaking(language) for language in ("en", "fr", "de")}
    english = {address: shown(clients["en"], address) for address in walk(clients["en"], starts)}
    assert len(english) > 30
    for language in ("fr", "de"):
        # Phrases only: a single word may be the book's or the user's.
        phrases = {source for source, translated in translations(language) if " " in source and source != translated}
        for address, original in english.items():
            page = shown(clients[language], address)
            assert words(page) & phrases == set(), (language, address)
            assert page.xpath(FOR_MACHINES) == original.xpath(FOR_MACHINES), (language, address)
            assert not re.search(r"%\(\w+\)s", " ".join(words(page))), (language, address)


@pytest.mark.parametrize(("language", "title"), [("fr", "Valeur nominale"), ("de", "Nennwert")])
def test_a_presets_label_is_translated_until_an_admin_rewords_it(project, speaking, language, title):
    capital, client = project.types.get(key="capital"), speaking(language)
    page = reverse("tagset", args=[capital.pk])
    assert title in words(shown(client, page))

    submit(client, reverse("label", args=[capital.pk], query={"id": "share-price"}), "title", title="Pair")

    assert words(shown(speaking("en"), page)) >= {
        "Pair",
        "The nominal value of one share, with its unit. Not the price at which shares were offered.",
    }
    assert title not in words(shown(client, page))


def test_a_label_of_ones_own_stays_as_typed_though_a_preset_has_the_same_word(project, speaking):
    address = project.types.get(key="address")
    save_label(address, Label("", title="Office"))
    assert "Office" in words(shown(speaking("fr"), reverse("tagset", args=[address.pk])))


def test_a_new_label_cannot_take_the_name_that_another_is_shown_under(project, speaking):
    address = reverse("label", args=[project.types.get(key="capital").pk])
    assert "est déjà pris" in submit(speaking("fr"), address, "title", title="Monnaie").text


@each_language
def test_saving_forms_unchanged_stores_nothing_of_the_language(project, speaking, language):
    capital, client = project.types.get(key="capital"), speaking(language)
    before = capital.tagset, capital.audit_share, currencies_of(project)
    for address, field in (
        (reverse("tagset", args=[capital.pk]), "title"),
        (reverse("label", args=[capital.pk], query={"id": "last-amount"}), "title"),
        (reverse("shape", args=[capital.pk], query={"id": "change"}), "title"),
        (reverse("currency", args=[project.pk, "NF"]), "title"),
        (reverse("dashboard", args=[capital.pk]), "accept_at"),
    ):
        assert submit(client, address, field).status_code == 302, address
    capital = project.types.get(key="capital")
    assert (capital.tagset, capital.audit_share, currencies_of(Project.objects.get())) == before


@each_language
def test_exports_are_the_same_in_every_language(project, admin, speaking, language):
    verified_section(project, CAPITAL, admin)
    exports = [reverse("records-csv", args=[project.pk])] + [
        reverse("export-annotations", args=[project.pk], query={"format": name, "state": "verified", "download": 1})
        for name in ("jsonl", "label-studio-config")
    ]
    for address in exports:
        english, other = (speaking(each).get(address).getvalue() for each in ("en", language))
        assert other == english
        assert re.search(rb"last.amount", other)


def test_a_repeated_file_is_refused_in_the_readers_language_and_noted_in_english(project, speaking):
    def upload(*names):
        files = [SimpleUploadedFile(name, b"CAPITAL : 3 millions de NF.") for name in names]
        fields = {"files": files, "title": "Annuaire", "language": "fr"}
        return speaking("fr").post(reverse("documents", args=[project.pk]), fields)

    upload("a.txt", "b.txt")
    assert project.documents.get().problems == ["b.txt is the same file as a.txt."]
    assert "c.txt a déjà été déposé" in upload("c.txt").text


@pytest.mark.django_db(transaction=True)
def test_a_german_browser_corrects_in_german(project, historian, browser_of):
    section = suggested_section(project, "[12,75|last-amount] [NF|currency], en [1975|chg-date]")
    page = browser_of(historian, locale="de-DE")
    page.goto(reverse("section", args=[section.pk]))
    expect(page.locator("#palette")).to_contain_text("Aktuelles Kapital")
    expect(page.locator("#tables .amount .value")).to_have_text("12,75")
    expect(page.locator("#checks")).to_contain_text("„1975“ liegt nach dem Jahrgang 1962.")

    page.get_by_role("button", name="Speichern und weiter").click()

    expect(page.locator("#status[data-status=saved]")).to_have_text("Alles gespeichert")
    assert [span.label for span in section.revisions.get().tagged.spans] == ["last-amount", "currency", "chg-date"]
