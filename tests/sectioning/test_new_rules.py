"""Applying new rules keeps all that people have done."""

import pytest
from msgspec.structs import replace

from annotation.models import Audit, Draft, Entry, Match, Revision, Section, State, Suggestion
from annotation.presets import Label, TagSet
from annotation.sectioning import Rules
from annotation.services import cutting
from annotation.services.companies import issue_numbers
from annotation.services.drafts import keep_draft
from annotation.services.jobs import run_pending
from annotation.services.projects import add_type
from annotation.services.restructure import merge_sections, split_section
from annotation.services.restructure_entries import join_previous, rename_entry, start_entry
from annotation.services.revisions import save_revision
from annotation.services.setup import apply_rules
from annotation.services.suggestions import open_sections
from annotation.text import tagged
from tests.sectioning.books import FIRMS, REGISTER, upload

FIRST = Rules(headings={"capital": ("Share capital",)}, openers=("Registered",), other_headings=("Chairman",))
FINER = replace(FIRST, other_headings=("Chairman", "Debentures"))
NO_COMPANIES = replace(FIRST, entries="pattern", name_patterns=("Holm*",))
CORRECTED = "[1000|amount] pounds in shares. Debentures: 15 pounds."


@pytest.fixture(autouse=True)
def no_rounds(monkeypatch):
    monkeypatch.setattr("learning.services.rounds.run_round", lambda *arguments: None)


@pytest.fixture(params=[300, 2], autouse=True, ids=["at once", "in small lots"])
def lot(request, monkeypatch):
    monkeypatch.setattr(cutting, "turn_size", lambda: request.param)


@pytest.fixture
def book(project):
    add_type(project, TagSet("capital", labels=(Label("amount", "amount"),)))
    apply_rules(project, FIRST)
    return upload(project)


def recut(book, rules):
    apply_rules(book.project, rules)
    run_pending()
    assert not book.project.jobs.exclude(state="done").exists()
    book.refresh_from_db()


def section(firm=0, heading="Share capital"):
    return Section.objects.filter(page=firm, heading=heading).get()


def contents(book):
    return list(book.sections.order_by("position").values_list("entry__name", "heading", "type__key", "text"))


def names(book):
    return list(book.entries.filter(retired=False).values_list("name", flat=True))


def test_the_same_rules_change_nothing(book):
    before = list(Section.with_retired.values()), list(Entry.objects.values())
    recut(book, FIRST)
    assert (list(Section.with_retired.values()), list(Entry.objects.values())) == before


@pytest.mark.parametrize("detour", [FINER, NO_COMPANIES, Rules(entries="run-in"), Rules(entries="chapters")])
def test_going_back_to_earlier_rules_gives_the_earlier_cut(book, detour):
    before = contents(book)
    recut(book, detour)
    assert contents(book) != before
    recut(book, FIRST)
    assert (contents(book), names(book)) == (before, FIRMS)


def test_a_section_that_is_cut_anew_passes_on_its_tags_and_corrections_and_returns_to_review(book, historian):
    old, unchanged = section(), section(heading="Chairman")
    save_revision(old, historian, tagged(CORRECTED), 0)
    save_revision(unchanged, historian, tagged("A. Borg."), 0)
    recut(book, FINER)
    new = section()
    assert (new.tagged, new.state, new.reason) == (tagged("[1000|amount] pounds in shares."), State.QUEUED, "returned")
    assert new.first_reading.text == "100 pounds in shares."
    assert section(heading="Debentures").text == "15 pounds."
    assert Revision.objects.get(section=old).tagged.text == tagged(CORRECTED).text
    assert set(Section.objects.filter(predecessors=old)) == {new, section(heading="Debentures")}
    assert (section(heading="Chairman"), section(heading="Chairman").state) == (unchanged, State.VERIFIED)


def test_a_tagged_section_is_held_back_rather_than_lose_its_tags(book, historian, admin, client_of):
    save_revision(section(), historian, tagged(CORRECTED), 0)
    recut(book, Rules(openers=("Registered",), other_headings=("Share capital", "Chairman")))
    assert (section().state, section().type.key, section(1).type) == (State.VERIFIED, "capital", None)
    assert f"/review/{section().pk}/" in client_of(admin).get(f"/projects/{book.project_id}/setup/").text


def test_a_section_with_a_draft_waits_until_that_is_saved(book, historian):
    old = section()
    keep_draft(old, historian, tagged(CORRECTED), 0, None)
    recut(book, FINER)
    assert (Draft.objects.get().section, book.held) == (section(), [old.pk])
    save_revision(old, historian, tagged(CORRECTED), 0)
    recut(book, FINER)
    assert (section().text, book.held) == ("1000 pounds in shares.", [])


@pytest.mark.parametrize("state", [State.FLAGGED, State.EXCLUDED])
def test_a_flag_or_an_exclusion_passes_on_with_its_note(book, historian, state):
    save_revision(section(), historian, tagged(section().text), 0, state=state, note="Torn page")
    recut(book, FINER)
    assert (section().text, section().state, section().revision.note) == ("100 pounds in shares.", state, "Torn page")


def test_an_audit_outlives_its_section(book):
    suggestion = Suggestion.objects.create(section=section(), model="capital-1", data="{}")
    Audit.objects.create(section=section(), suggestion=suggestion, right=True)
    recut(book, FINER)
    assert list(Audit.objects.values_list("suggestion__model", "right")) == [("capital-1", True)]


def test_boundaries_that_a_person_set_stand(book, historian):
    split_section(section(), historian, section().text.index("in shares"), None)
    merge_sections(section(1, "Chairman"), historian, after=True)
    by_hand = list(Section.objects.filter(cut_by_hand=True))
    recut(book, FINER)
    assert len(by_hand) == 3
    assert list(Section.objects.filter(cut_by_hand=True)) == by_hand
    assert list(Section.objects.filter(heading="Debentures").order_by("page").values_list("page", flat=True)) == [
        1,
        2,
        3,
        4,
    ]
    assert not Section.objects.filter(page=1, heading="Telephone").exists()


def test_a_fixed_name_and_a_company_link_stand_even_where_the_rules_miss_the_entry(book):
    issue_numbers(book.project)
    holm, wend, tellow, *_ = book.entries.all()
    rename_entry(wend, "Wendt Brewery Ltd")
    Match.objects.create(project=book.project, earlier=holm, later=tellow, state=Match.State.CONFIRMED)
    recut(book, NO_COMPANIES)
    assert names(book) == ["Holm Mills Ltd", "Wendt Brewery Ltd", "Tellow Docks Ltd"]
    assert [section(firm).entry for firm in range(3)] == [holm, wend, tellow]
    recut(book, FINER)
    assert names(book) == ["Holm Mills Ltd", "Wendt Brewery Ltd", *FIRMS[2:]]
    assert section(2).entry.company_id == tellow.company_id is not None


def test_sections_stay_with_the_company_that_a_person_gave_them_to(book):
    join_previous(section(1).entry)
    start_entry(section(3), "Lohe Lime Ltd")
    recut(book, FINER)
    assert names(book) == ["Holm Mills Ltd", "Tellow Docks Ltd", "Lohe Quarry Ltd", "Lohe Lime Ltd", "Dorla Gas Ltd"]
    owners = [section(firm, "Debentures").entry.name for firm in (1, 3)]
    assert owners == ["Holm Mills Ltd", "Lohe Lime Ltd"]


def test_an_entry_that_a_person_started_is_not_doubled_when_the_rules_find_it(book):
    recut(book, NO_COMPANIES)
    started = start_entry(section(4, "Registered"), "Dorla Gasworks")
    recut(book, FIRST)
    assert names(book) == [*FIRMS[:4], "Dorla Gasworks"]
    assert section(4).entry == started


def test_a_cut_that_broke_off_is_finished_by_the_next(project, book):
    Section.objects.filter(page__gte=3).update(retired=True)
    recut(book, FIRST)
    assert len(contents(book)) == REGISTER.count("\n")


def test_a_correction_passes_to_its_own_words_and_not_to_others_that_read_the_same(project, book, historian):
    twice = upload(project, "Holm Ltd\nRegistered: 1901.\nShare capital: 500 pounds. Debentures: 500 pounds.")
    corrected = tagged("[800|amount] pounds. Debentures: 500 pounds. Redeemable.")
    save_revision(twice.sections.get(type__key="capital"), historian, corrected, 0)
    recut(twice, FINER)
    assert [text for *_, text in contents(twice)] == ["1901.", "800 pounds.", "500 pounds. Redeemable."]


def test_where_a_person_found_nothing_to_tag_no_round_may_tag_and_accept_after_a_new_cut(book, historian):
    save_revision(section(), historian, tagged(section().text), 0)
    recut(book, FINER)
    assert (section().text, section().state) == ("100 pounds in shares.", State.QUEUED)
    assert section() not in open_sections(section().type)


def test_an_excluded_scrap_that_joins_a_verified_section_does_not_quietly_exclude_it(book, historian):
    recut(book, FINER)
    save_revision(section(), historian, tagged("[100|amount] pounds in shares."), 0)
    save_revision(section(heading="Debentures"), historian, tagged("15 pounds."), 0, state=State.EXCLUDED, note="Scrap")
    recut(book, FIRST)
    assert section().tagged == tagged("[100|amount] pounds in shares. Debentures: 15 pounds.")
    assert (section().state, section().revision.note) == (State.FLAGGED, "Scrap")


def test_a_short_corrected_passage_follows_a_boundary_that_moves(project, book, historian):
    text = "Holm Ltd\nRegistered: 1901.\nShare capital: 500 pounds. Debentures: 7O.\nChairman: A. Berg, of Holm."
    moving = upload(project, text)
    save_revision(moving.sections.get(type__key="capital"), historian, tagged("500 pounds. Debentures: 70."), 0)
    recut(moving, replace(FIRST, other_headings=("Debentures",), inner_headings=("Chairman",)))
    assert contents(moving)[-1][-1] == "70. Chairman: A. Berg, of Holm."


def test_text_that_a_person_typed_into_an_empty_section_is_held_back_rather_than_lost(project, book, historian):
    torn = upload(project, "Holm Ltd\nRegistered: 1901.\nShare capital: 500 pounds.\nChairman:")
    save_revision(torn.sections.get(heading="Chairman"), historian, tagged("A. Berg."), 0)
    recut(torn, replace(FIRST, other_headings=(), inner_headings=("Chairman",)))
    assert [torn.sections.get(pk=pk).text for pk in torn.held] == ["A. Berg."]
