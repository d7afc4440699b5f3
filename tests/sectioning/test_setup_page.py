import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotation.models import State
from annotation.presets import Label, TagSet
from annotation.sectioning import Rules, load_rules
from annotation.services.currencies import currencies_of, remove_currency
from annotation.services.documents import rules_of
from annotation.services.jobs import run_pending
from annotation.services.projects import add_type, create_project
from annotation.services.revisions import save_revision
from annotation.services.setup import apply_rules
from annotation.text import tagged
from learning.services.versions import version_in_use
from tests.sectioning.books import FIRMS, REGISTER, entry, upload

FORM = {"entries": "title", "cut_unlisted": "on", "heading": ["Share capital:"], "meaning": ["capital"]}


def address(project, part=""):
    return f"/projects/{project.pk}/setup/{part}"


def send(client, project, data):
    file = SimpleUploadedFile("old.setup.json", data)
    return client.post(address(project, "file/"), {"file": file}, follow=True).text


def test_a_blank_project_gets_from_nothing_to_sections_in_the_browser(project, admin, browser_of):
    upload(project)
    page = browser_of(admin)
    page.goto(address(project))
    expect(page.locator("[data-companies]")).to_have_text("5")
    page.get_by_label("New section type").fill("Loans")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_label("What “Debentures” begins").select_option(label="Loans")
    expect(page.locator("#preview p.typed", has_text="Loans")).to_contain_text("Debentures 35 pounds.")
    page.get_by_role("button", name="Next page").click()
    expect(page.locator("#preview h3")).to_have_text("Lohe Quarry Ltd")
    page.get_by_role("button", name="Apply these rules").click()
    expect(page.get_by_text("The rules are saved.")).to_be_visible()
    run_pending()
    expect(page.get_by_text("The whole book as it is cut now: 5 companies")).to_be_visible()
    loans = project.sections.filter(type__title="Loans").order_by("position").values_list("entry__name", "text")
    assert list(loans) == [(name, f"{number}5 pounds.") for number, name in enumerate(FIRMS, 1)]


def test_recurring_headings_are_proposed_with_their_misreadings_counted(project, admin, client_of):
    upload(project, REGISTER.replace("Chairman", "Chairrnan", 1) + "\nRemark: Once only.")
    shown = client_of(admin).get(address(project)).context
    assert {row.heading: row.times for row in shown["seen"] if row.heading} == dict.fromkeys(
        ["Registered", "Share capital", "Debentures", "Chairman", "Telephone"], 5
    )
    assert shown["form"].initial["openers"][0] == "Registered"


def test_a_type_lent_by_a_preset_comes_with_its_labels_and_its_starter(project, admin, client_of):
    upload(project, "Holm Mills Ltd\nShare capital: Authorized, $750,000; outstanding, $612,500; par $100.")
    project.documents.update(language="en")
    client_of(admin).post(address(project), FORM | {"apply": ""})
    run_pending()
    suggested = project.sections.get(type__key="capital").tagged
    assert [suggested.printed(span) for span in suggested.spans if span.label == "last-amount"] == ["612,500"]


def test_the_preview_lists_suspects_and_changes_nothing(project, admin, client_of):
    twice = REGISTER.replace("Telephone: 2.", "Share capital: 9 pounds.")
    upload(project, twice.replace("Share capital: 400", "Stock: 400"))
    before = list(project.sections.values())
    shown = client_of(admin).post(address(project, "preview/"), FORM | {"openers": "Registered"}).context
    assert [(cause, [each.name for each in found]) for cause, _, found in shown["trial_suspects"]] == [
        ("twice", ["Wend Brewery Ltd"]),
        ("none", ["Lohe Quarry Ltd"]),
    ]
    assert (list(project.sections.values()), project.types.count()) == (before, 0)


@pytest.mark.parametrize("preset", ["handbuch", "desfosses", "moodys", "announcements"])
def test_a_presets_rules_pass_through_the_form_unchanged(admin, client_of, preset):
    project, client = create_project("Other", preset, admin), client_of(admin)
    shown = client.get(address(project)).context
    data = {field.name: field.value() for field in shown["form"] if field.value()}
    rows = shown["seen"] + shown["others"]
    data |= {"heading": [row.heading for row in rows], "meaning": [row.meaning for row in rows], "apply": ""}
    assert client.post(address(project), data).status_code == 302
    project.refresh_from_db()
    assert rules_of(project) == load_rules(preset)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"heading": ["Stock", "STOCK"], "meaning": ["capital", "board"]}, "is listed twice"),
        ({"heading": ["<b>" * 40]}, "&lt;b&gt;…” is too long"),
        ({"heading": ["*"]}, "has no letters"),
        ({"meaning": ["nothing"]}, "Choose what"),
        ({"entries": "pattern"}, "Give at least one pattern"),
        ({"openers": "a\n" * 401}, "400 lines at most"),
    ],
)
def test_rules_that_cannot_work_are_refused_with_the_cause(project, admin, client_of, change, message):
    upload(project)
    assert message in client_of(admin).post(address(project), FORM | change | {"apply": ""}).text
    project.refresh_from_db()
    assert rules_of(project) == Rules()


@pytest.mark.parametrize("part", ["", "preview/", "outcome/", "file/"])
def test_only_admins_set_up(project, historian, outsider, client_of, part):
    assert [client_of(user).post(address(project, part)).status_code for user in (historian, outsider)] == [403, 404]


@pytest.fixture
def saved(project, admin, client_of):
    """The set-up of a project whose sections are all verified."""
    add_type(project, TagSet("capital", "Shares", (Label("amount", "amount"),)))
    remove_currency(project, "DM")
    apply_rules(project, Rules(headings={"capital": ("Share capital",)}, other_headings=("Debentures",)))
    upload(project, "\f".join(entry("Holm Mills Ltd", number) for number in range(1, 16)))
    for section in project.sections.filter(type__key="capital"):
        save_revision(section, admin, tagged("[" + section.text.replace(" ", "|amount] ", 1)), 0)
    return client_of(admin).get(address(project, "file/")).content


def test_a_saved_set_up_cuts_and_tags_in_a_new_project_but_accepts_nothing(project, saved, admin, client_of):
    new = create_project("Next edition", "blank", admin)
    upload(new, entry("Wend Brewery Ltd", 77))
    assert "The set-up is in use" in send(client_of(admin), new, b"\xef\xbb\xbf" + saved)
    run_pending()
    new.refresh_from_db()
    section = new.sections.get(type__title="Shares")
    assert [section.tagged.printed(span) for span in section.tagged.spans] == ["7700"]
    assert section.state in (State.WAITING, State.QUEUED)
    assert not version_in_use(section.type).may_accept
    assert currencies_of(new) == currencies_of(project)
    assert "DM" not in currencies_of(new)


def test_a_saved_set_up_takes_no_label_away_from_sections(project, saved, admin, client_of):
    other = json.loads(saved)
    other["types"][0] = {"tagset": {"id": "capital", "labels": [{"id": "date", "kind": "date"}]}}
    send(client_of(admin), project, json.dumps(other).encode())
    assert project.types.get().tagset.kinds == {"amount": "amount", "date": "date"}


GOOD = {"workbench_setup": 1, "preset": "blank", "rules": {}, "types": [{"tagset": {"id": "loans"}}]}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (GOOD | {"workbench_setup": 2}, "not a set-up"),
        (GOOD | {"rules": {"openers": ["a" * 101]}}, "not a set-up"),
        (GOOD | {"rules": {"headings": {"bonds": ["Bonds"]}}}, "section type “bonds”"),
        (GOOD | {"types": [*GOOD["types"], {"tagset": {"id": "a/b"}}]}, "a/b"),
        (GOOD | {"types": [{"tagset": {"id": "loans", "accept_at": 0.1}}]}, "threshold"),
        (GOOD | {"currencies": [{"code": "X", "follows": "Y"}]}, "replaced"),
        ([1, 2], "not a set-up"),
    ],
)
def test_a_faulty_set_up_is_named_and_changes_nothing(project, admin, client_of, data, cause):
    shown = send(client_of(admin), project, json.dumps(data).encode())
    assert all(part in shown for part in ("old.setup.json: ", cause, "Nothing was changed."))
    assert not project.types.exists()
