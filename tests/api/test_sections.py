import pytest

from annotation.models import Section, State
from annotation.services.suggestions import place_audits
from tests.factories import make_section, suggested_section, verified_section

CHANGE = "Porté {en [1949|chg-date] à [500|chg-amount]} fr."
DATE, AMOUNT = {"start": 9, "end": 13, "label": "chg-date"}, {"start": 16, "end": 19, "label": "chg-amount"}
WORK = {"based_on": 0, "spans": [DATE, AMOUNT], "records": [{"spans": [0, 1]}]}


@pytest.fixture
def hugo(api_of, historian):
    return api_of(historian)


def ids(page):
    return [each["id"] for each in page["results"]]


def test_sections_are_filtered_and_come_in_pages(api, admin, project):
    done = verified_section(project, CHANGE, admin, company="Forges Müller")
    rest = [make_section(project, "Capital 800 fr.").pk for _ in range(3)]
    sections = f"GET projects/{project.pk}/sections/"
    (found,) = api(f"{sections}?q=muller&type=capital&state=verified")["results"]
    assert (found["id"], found["spans"], found["values"]) == (done.pk, [DATE, AMOUNT], ["1949", "500"])
    first = api(f"{sections}?state=new&page_size=2")
    assert (first["count"], ids(first)) == (3, rest[:2])
    assert ids(api(f"GET {first['next'].partition('/api/')[2]}")) == rest[2:]
    assert "status" in api(f"{sections}?status=verified", status=400)["detail"]
    assert "type" in api(f"{sections}?type=capitol", status=400)["fields"]


def test_the_first_capital_is_dated_by_the_founding_as_in_a_dataset(api, admin, project):
    capital = verified_section(project, "{[A l'origine|ini-date], [500|ini-amount]} fr.", admin)
    verified_section(project, "{Fondée en [1912|ini-startdate]}.", admin, type="constitution", entry=capital.entry)
    (listed,) = api(f"GET projects/{project.pk}/sections/?type=capital")["results"]
    for found in (listed, api(f"GET sections/{capital.pk}/")):
        date = found["rows"][0]["cells"][0]
        assert (date["label"], date["value"], date["inferred"]) == ("ini-date", "1912", True)


def test_a_list_takes_no_more_queries_for_being_longer(api, admin, project, django_assert_max_num_queries):
    for _ in range(25):
        verified_section(project, "{[A l'origine|ini-date], [500|ini-amount]} fr.", admin)
    with django_assert_max_num_queries(20):
        assert api(f"GET projects/{project.pk}/sections/")["count"] == 25


def test_two_people_get_different_sections_and_a_skipped_one_comes_back_on_request(hugo, api_of, colleague, project):
    first, second = (suggested_section(project, CHANGE).pk for _ in range(2))
    take = f"POST projects/{project.pk}/queue/next/?type=capital"
    assert [person(take)["section"]["id"] for person in (hugo, api_of(colleague))] == [first, second]
    hugo(f"POST sections/{first}/skip/")
    assert hugo(take) == {"section": None}
    hugo("DELETE skips/")
    assert ids(hugo(f"GET projects/{project.pk}/queue/")) == [first]


def test_a_stale_save_is_refused_and_kept_as_a_draft(hugo, api_of, colleague, project):
    at, clara = f"sections/{make_section(project, CHANGE).pk}/", api_of(colleague)
    hugo(f"POST {at}save/", WORK | {"corrected_text": "Capital porté en 1949 à 5000 fr."}, status=201)
    clara(f"POST {at}save/", {"based_on": 0, "spans": [AMOUNT]}, status=409)
    section, draft = clara(f"GET {at}"), clara(f"GET {at}draft/")
    assert (section["state"], section["version"], section["values"]) == ("verified", 1, ["1949", "5000"])
    assert (draft["text"][16:19], draft["spans"]) == ("500", [AMOUNT])
    clara(f"DELETE {at}draft/")
    clara(f"GET {at}draft/", status=404)


def test_checks_and_drafts_change_no_section(hugo, project):
    at = f"sections/{make_section(project, CHANGE).pk}/"
    assert hugo(f"POST {at}check/", {"spans": [AMOUNT]})["values"] == ["500"]
    hugo(f"PUT {at}draft/", WORK)
    assert "ends after the text" in hugo(f"POST {at}save/", WORK | {"text": "short"}, status=400)["detail"]
    assert "no label" in hugo(f"POST {at}check/", {"spans": [DATE | {"label": "x"}]}, status=400)["detail"]
    assert hugo(f"GET {at}")["spans"] == []


def test_an_earlier_revision_is_restored_as_a_new_one(hugo, historian, project):
    at = f"sections/{verified_section(project, CHANGE, historian).pk}/"
    hugo(f"POST {at}save/", {"based_on": 1, "spans": [], "state": "flagged", "note": "illisible"})
    hugo(f"POST {at}restore/", {"based_on": 1, "version": 1}, status=409)
    hugo(f"POST {at}restore/", {"based_on": 2, "version": 1})
    history = [(each["state"], len(each["spans"])) for each in hugo(f"GET {at}history/")["results"]]
    assert history == [("verified", 2), ("flagged", 0), ("verified", 2)]


def test_split_merge_and_retype_make_successors(hugo, historian, project):
    whole = verified_section(project, CHANGE + " Durée 99 ans.", historian)
    hugo(f"POST sections/{whole.pk}/split/", {"based_on": 0, "at": 24}, status=409)
    first, second = hugo(f"POST sections/{whole.pk}/split/", {"based_on": 1, "at": 24})["sections"]
    assert (first["spans"], second["text"], second["type"]) == ([DATE, AMOUNT], "Durée 99 ans.", "capital")
    assert hugo(f"GET sections/{whole.pk}/")["successors"] == [first["id"], second["id"]]
    hugo(f"POST sections/{whole.pk}/save/", WORK | {"based_on": 1}, status=409)
    change = {"based_on": second["version"], "type": "constitution"}
    assert hugo(f"POST sections/{second['id']}/retype/", change)["sections"][0]["type"] == "constitution"
    (merged,) = hugo(f"POST sections/{first['id']}/merge/", {"based_on": first["version"]})["sections"]
    assert (merged["text"], merged["spans"]) == (whole.text, [DATE, AMOUNT])


def test_entries_are_renamed_started_and_joined(hugo, project):
    first = make_section(project, CHANGE, company="Forqes")
    second = make_section(project, "Capital 800 fr.", entry=first.entry)
    assert hugo(f"PATCH entries/{first.entry_id}/", {"name": "Forges"})["name_as_read"] == "Forqes"
    started = hugo(f"POST sections/{second.pk}/start-entry/", {"based_on": 0, "name": "Mines"})
    assert ids(hugo(f"GET entries/{started['id']}/sections/")) == [second.pk]
    hugo(f"POST entries/{started['id']}/join-previous/")
    assert hugo(f"GET sections/{second.pk}/")["company"] == "Forges"


def test_a_second_reader_stays_blind_and_a_difference_is_settled(hugo, api_of, colleague, project, capital):
    project.types.update(double_share=1)
    at, clara = f"sections/{make_section(project, CHANGE).pk}/", api_of(colleague)
    hugo(f"POST {at}save/", WORK)
    listed = clara(f"GET projects/{project.pk}/sections/")["results"][0]
    assert (clara(f"GET {at}")["spans"], listed["spans"], clara(f"GET {at}history/")["results"]) == ([], [], [])
    clara(f"POST {at}save/", {"based_on": 1, "spans": [AMOUNT]})
    (pair,) = hugo(f"GET projects/{project.pk}/differences/")["results"]
    assert [each["author_name"] for each in pair["readings"]] == ["hugo", "clara"]
    assert hugo(f"GET types/{capital.pk}/agreement/")["labels"] == {"chg-amount": 1, "chg-date": 0}
    hugo(f"POST {at}settle/", {"based_on": pair["version"], "keep": 1})
    assert (Section.objects.get().state, clara(f"GET {at}")["spans"]) == ("verified", [DATE, AMOUNT])


def test_an_audit_looks_like_any_review_until_it_is_done(hugo, project, capital):
    project.types.update(audit_share=1)
    audited = suggested_section(project, CHANGE, state=State.ACCEPTED, confidence=0.99)
    place_audits(capital)
    task = hugo(f"POST projects/{project.pk}/queue/next/")["section"]
    assert task["id"] == audited.pk
    assert task.keys().isdisjoint({"state", "confidence", "reason"})
    assert hugo(f"GET types/{capital.pk}/audits/")["results"] == []
    hugo(f"POST sections/{audited.pk}/save/", {"based_on": 0, "spans": [AMOUNT]})
    done = {"section_id": audited.pk, "model": "capital-1", "right": False}
    assert hugo(f"GET types/{capital.pk}/audits/")["results"] == [done]
