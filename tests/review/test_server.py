"""The correction screen's server side, through HTTP."""

from datetime import timedelta

import msgspec
import pytest
from django.utils import timezone

from annotation.models import Draft, Entry, Lease, Section, State
from annotation.services.restructure import split_section
from annotation.text import WordBox, tagged
from learning.services.rounds import run_round
from tests.factories import make_section, suggested_section, verified_section
from tests.review.desk import tags

MARKUP = "Capital [500|last-amount] fr."


@pytest.fixture
def ask(client_of, historian):
    def post(path, content=None, user=historian):
        encoded = msgspec.json.encode(content or {})
        return client_of(user).post(f"/review/{path}", encoded, content_type="application/json")

    return post


def work(markup, **more):
    return {"tagged": tagged(markup), **more}


def fix(ask, section, action, **more):
    as_stored = {"tagged": section.tagged, "based_on": section.version}
    return ask(f"{section.pk}/fix/", {"work": as_stored, "action": action, **more})


def next_id(ask, user, query=""):
    sheet = ask(f"next/{query}", user=user).json()["sheet"]
    return sheet and sheet["id"]


def test_colleagues_get_different_sections_until_a_lease_expires_and_that_refuses_no_save(
    project, historian, colleague, ask
):
    first, second = suggested_section(project, MARKUP), suggested_section(project, MARKUP)
    assert (next_id(ask, historian), next_id(ask, colleague)) == (first.pk, second.pk)
    Lease.objects.filter(section=first).update(expires=timezone.now() - timedelta(seconds=1))
    assert next_id(ask, colleague) == first.pk
    assert ask("leases/", {"sections": [first.pk]}).json() == [first.pk]
    assert ask(f"{first.pk}/save/", work(MARKUP)).status_code == 200


def test_the_queue_can_be_narrowed_to_a_type_and_a_skipped_section_goes_to_others(project, historian, colleague, ask):
    capital, board = suggested_section(project, MARKUP), suggested_section(project, "M. Roy", type="board")
    assert next_id(ask, historian, f"?type={board.type_id}") == board.pk
    ask(f"{capital.pk}/skip/", {"work": work("Capital [500|chg-amount] fr.")})
    assert (next_id(ask, historian), next_id(ask, colleague)) == (board.pk, capital.pk)
    assert tags(Draft.objects.get().tagged) == [("500", "chg-amount")]


@pytest.mark.parametrize("usual", ["unsure", "doubtful"])
def test_an_audit_looks_like_any_other_section(project, ask, usual):
    plain, audited = suggested_section(project, MARKUP), suggested_section(project, MARKUP, state=State.ACCEPTED)
    Section.objects.filter(pk=plain.pk).update(reason=usual)
    Section.objects.filter(pk=audited.pk).update(rank=1, reason="audit", confidence=0.99)
    one, other = (ask(f"{section.pk}/open/").json() for section in (plain, audited))
    assert {name for name in one if one[name] != other[name]} == {"id", "suggestion", "entry"}


def test_a_draft_that_arrives_after_its_save_is_dropped_and_a_stale_save_becomes_one(project, colleague, ask):
    section = suggested_section(project, MARKUP)
    for action in ("save", "save", "draft"):
        assert ask(f"{section.pk}/{action}/", work(MARKUP)).status_code == 200
    assert (section.revisions.count(), Draft.objects.count()) == (1, 0)
    assert ask(f"{section.pk}/save/", work("Capital [500|ini-amount] fr."), colleague).status_code == 409
    assert tags(Draft.objects.get(user=colleague).tagged) == [("500", "ini-amount")]


@pytest.mark.parametrize(
    "content",
    [
        {"tagged": {"text": "ab", "spans": [{"start": 1, "end": 9, "label": "currency"}]}},
        {"tagged": {"text": "ab", "records": [{"spans": [3]}]}},
        work("[5|no-such-label]"),
        work(MARKUP, based_on=-1),
        work(MARKUP, state="accepted"),
        [],
    ],
)
def test_malformed_work_is_refused_with_a_cause(project, ask, content):
    section = suggested_section(project, MARKUP)
    for action in ("save", "draft", "check"):
        answer = ask(f"{section.pk}/{action}/", content)
        assert (answer.status_code, bool(answer.json()["error"])) == (400, True)


def test_viewers_only_read_and_outsiders_find_nothing(project, viewer, outsider, ask, client_of):
    section = suggested_section(project, MARKUP)
    changing = ["save", "draft", "skip", "restore", "source", "fix", "redecode"]
    assert {ask(f"{section.pk}/{action}/", user=viewer).status_code for action in changing} == {403}
    every = [*changing, "discard", "open", "check", "guide", "similar", "history", "compare"]
    assert {ask(f"{section.pk}/{action}/", user=outsider).status_code for action in every} == {404}
    assert client_of(outsider).get(f"/review/?project={project.pk}").status_code == 404
    ask("leases/", {"sections": [section.pk]}, outsider)
    assert next_id(ask, viewer) is None
    assert not Lease.objects.exists()


def test_work_left_in_a_browser_is_not_saved_under_the_next_persons_name(project, historian, colleague, client_of):
    section = suggested_section(project, MARKUP)
    left_by = {"X-Review-Owner": client_of(historian).get("/review/").context["start"]["owner"]}
    for user, status in ((colleague, 403), (historian, 200)):
        sent = msgspec.json.encode(work(MARKUP))
        answer = client_of(user).post(f"/review/{section.pk}/save/", sent, "application/json", headers=left_by)
        assert answer.status_code == status


def test_a_sections_text_stays_text(project, historian, ask, client_of):
    text = "</script><img src=x> [5|last-amount]"
    section = verified_section(project, text, historian, company="<img src=y>")
    other = suggested_section(project, text)
    pages = [client_of(historian).get(f"/review/{section.pk}/").text, ask(f"{section.pk}/history/").json()]
    pages += [
        ask(f"{other.pk}/{name}/", {"work": work(text), "selection": [9, 20]}).json() for name in ("similar", "source")
    ]
    assert not any("<img src=x" in page or "<img src=y" in page for page in pages)
    assert all("img src=x" in page for page in pages)


def test_similar_sections_are_verified_ones_with_like_wording_whatever_their_figures(project, historian, ask):
    verified_section(project, "Divisé en 4.000 actions de 100 fr.", historian, company="Shares")
    verified_section(project, "Ramené en 1934 à 700.000 fr.", historian, company="Reduction")
    section = suggested_section(project, "Ramené en 1951 à 4.000 fr.", company="Unverified")
    listed = ask(f"{section.pk}/similar/", {"work": {"tagged": section.tagged}}).json()
    assert listed.index("Reduction") < listed.index("Shares")
    assert "Unverified" not in listed


def test_the_real_model_keeps_a_persons_tag_and_stays_off_what_they_cleared(project, ask):
    text = "Porté en 1949 à 72.800.000 fr. et en 1951 à 90.000.000 fr."
    section = make_section(project, text)
    assert ask(f"{section.pk}/redecode/", work(text)).json() is None
    run_round(section.type)
    chosen = work(text.replace("1949", "[1949|ini-date]"), cleared=[[37, 41]])
    spans = ask(f"{section.pk}/redecode/", chosen).json()["spans"]
    found = {text[span["start"] : span["end"]]: span["label"] for span in spans}
    assert (found["1949"], "1951" in found, "90.000.000" in found) == ("ini-date", False, True)


def test_merging_brings_back_a_false_heading_with_tags_records_and_boxes(project, historian, ask):
    first = verified_section(project, "{[1949|chg-date] à [70|chg-amount]}", historian)
    box = WordBox(0, 2, 0, 10, 10, 30, 20)
    second = verified_section(project, "[90|chg-amount] fr.", historian, entry=first.entry, heading="Puis", boxes=[box])
    merged = Section.objects.get(pk=fix(ask, second, "merge-before").json()[0])
    assert (merged.text, merged.state) == ("1949 à 70 Puis 90 fr.", "queued")
    assert [printed for printed, _ in tags(merged.tagged)] == ["1949", "70", "90"]
    assert [(box.start, box.end) for box in merged.boxes] == [(15, 17)]
    assert [first.revisions.count(), second.revisions.count()] == [1, 1]
    assert ask(f"{first.pk}/open/").json()["successors"][0][0] == merged.pk
    assert ask(f"{first.pk}/save/", work("1949 à 70", based_on=1)).status_code == 409


def test_a_refused_split_changes_nothing_and_a_new_type_leaves_foreign_tags_behind(project, ask):
    section = suggested_section(project, "Capital [15 millions|last-amount] fr.")
    assert "cut a tag in two" in fix(ask, section, "split", selection=[11, 19], edited=True).json()["error"]
    assert not section.revisions.exists()
    retyped = Section.objects.get(pk=fix(ask, section, "retype", type=project.types.get(key="board").pk).json()[0])
    assert (retyped.type.key, retyped.text, retyped.tagged.spans) == ("board", section.text, ())
    assert fix(ask, section, "retype").status_code == 409


def test_a_companys_name_and_boundaries_can_be_fixed(project, ask):
    first = suggested_section(project, MARKUP, company="Forgcs")
    second, third = (suggested_section(project, MARKUP, entry=first.entry) for _ in range(2))
    Entry.objects.filter(sections=None).delete()

    def owners():
        return list(Section.objects.order_by("position").values_list("entry__name", flat=True))

    fix(ask, first, "rename", name=" Forges ")
    fix(ask, second, "start", name="Mines")
    assert owners() == ["Forges", "Mines", "Mines"]
    fix(ask, second, "to-before")
    assert owners() == ["Forges", "Forges", "Mines"]
    fix(ask, third, "no-company")
    assert owners() == ["Forges"] * 3
    assert fix(ask, third, "to-after").status_code == 400


def test_the_screen_dates_the_first_capital_as_the_export_will(project, historian, ask):
    founding = verified_section(project, "Créée en {[1920|ini-startdate]}", historian, type="constitution")
    markup = "{[A l'origine|ini-date] [500.000|ini-amount] [fr.|currency]}"
    section = suggested_section(project, markup, entry=founding.entry)
    (row,) = ask(f"{section.pk}/open/").json()["stored"]["rows"]
    assert [cell["value"] for cell in row["cells"]] == ["1920", "500000", "old-franc"]


def test_a_draft_stays_on_the_home_page_when_a_colleague_splits_its_section(
    project, historian, colleague, ask, client_of
):
    section = suggested_section(project, MARKUP)
    ask(f"{section.pk}/skip/", {"work": work("Capital [500|chg-amount] fr.")})
    split_section(section, colleague, len("Capital "), None)
    assert f'href="/review/{section.pk}/"' in client_of(historian).get("/").text
    assert ask(f"{section.pk}/open/").json()["draft"]["view"]["tagged"]["spans"][0]["label"] == "chg-amount"
