from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace

from annotation.models import Audit, Draft, Job, Lease, Revision, Section, SectionType, State, Suggestion
from annotation.services.revisions import StaleRevision, save_revision
from annotation.services.suggestions import Verdict, place_audits, publish
from annotation.services.tagsets import merge_label
from annotation.text import InputError, Record, tagged
from tests.factories import make_section, suggested_section, verified_section

RAISED = "Porté {en [1951|chg-date] à [640.000|chg-amount] [fr|currency]}."


def rescore(section, state=State.WAITING):
    publish(section.type, "capital-2", [Verdict(section.pk, tagged(section.text), state, 0, "unsure")])
    return Section.objects.get(pk=section.pk)


def audited(project):
    SectionType.objects.update(audit_share=1)
    return suggested_section(project, RAISED, state=State.ACCEPTED, confidence=0.95)


def test_of_two_saves_from_one_version_the_second_is_refused(project, historian, colleague):
    section = make_section(project, RAISED)
    save_revision(section, historian, tagged(RAISED), 0)
    with pytest.raises(StaleRevision):
        save_revision(section, colleague, tagged(section.text), 0)
    assert Section.objects.get().tagged == tagged(RAISED)


def test_a_round_never_makes_a_save_stale_nor_touches_a_persons_tags(project, historian):
    section = suggested_section(project, RAISED)
    rescore(section)
    save_revision(section, historian, tagged(RAISED), 0)
    after = rescore(section)
    assert (after.state, after.tagged) == (State.VERIFIED, tagged(RAISED))


def test_an_unknown_label_is_refused(project, historian):
    with pytest.raises(InputError, match="no label “colour”"):
        save_revision(make_section(project, "rouge"), historian, tagged("[rouge|colour]"), 0)


def test_work_outlives_its_author(project, historian):
    verified_section(project, RAISED, historian)
    historian.delete()
    revision = Revision.objects.get()
    assert (revision.author_name, revision.tagged) == ("hugo", tagged(RAISED))


def test_every_third_correction_asks_for_a_round(project, historian):
    asked = []
    for _ in range(3):
        verified_section(project, RAISED, historian)
        asked.append(Job.objects.filter(queue="rounds").count())
    assert asked == [0, 0, 1]


@pytest.mark.parametrize(("minutes", "state"), [(5, State.QUEUED), (-5, State.WAITING)])
def test_a_round_passes_over_a_section_only_while_it_is_leased(project, historian, minutes, state):
    section = suggested_section(project, RAISED)
    Lease.objects.create(section=section, user=historian, expires=timezone.now() + timedelta(minutes=minutes))
    assert rescore(section).state == state


def test_superseded_suggestions_go_unless_a_draft_pins_them(project, historian):
    pinned, free = suggested_section(project, RAISED), suggested_section(project, RAISED)
    Draft.objects.create(section=pinned, user=historian, based_on=0, suggestion=pinned.suggestion, data="{}")
    rescore(pinned), rescore(free)
    assert [Suggestion.objects.filter(section=section).count() for section in (pinned, free)] == [2, 1]


def test_an_audit_freezes_its_suggestion_and_joins_the_queue(project):
    section = audited(project)
    place_audits(section.type)
    after = rescore(section, State.QUEUED)
    assert (after.state, after.suggestion_id, after.reason) == (State.ACCEPTED, section.suggestion_id, "audit")
    assert after.rank is not None


@pytest.mark.parametrize(
    ("markup", "right"),
    [
        (RAISED, True),
        (RAISED.replace("Porté", "Portée"), True),
        (RAISED.replace("640", "840"), False),
        (RAISED.replace("chg-amount", "ini-amount"), False),
        ("Porté {en [1951|chg-date]} à {[640.000|chg-amount] [fr|currency]}.", False),
    ],
)
def test_an_audit_is_judged_by_what_would_reach_a_dataset(project, historian, markup, right):
    save_revision(audited(project), historian, tagged(markup), 0)
    assert Audit.objects.get().right is right


@pytest.mark.parametrize(("level", "right"), [("issued", True), ("authorised", False)])
def test_an_audit_fails_if_the_figure_proves_not_to_be_the_issued_capital(project, historian, level, right):
    marked = replace(tagged(RAISED), records=(Record((0, 1, 2), {"capital": level}),))
    save_revision(audited(project), historian, marked, 0)
    assert Audit.objects.get().right is right


def test_an_audit_passed_in_haste_fails_when_the_person_goes_back_and_mends_it(project, historian):
    section = audited(project)
    save_revision(section, historian, tagged(RAISED), 0)
    save_revision(section, historian, tagged(RAISED.replace("640", "840")), 1)
    assert Audit.objects.get().right is False


def test_a_section_that_someone_has_begun_to_correct_is_not_accepted(project, historian):
    begun, other = suggested_section(project, RAISED), suggested_section(project, RAISED)
    Draft.objects.create(section=begun, user=historian, based_on=0, data="{}")
    begun, other = rescore(begun, State.ACCEPTED), rescore(other, State.ACCEPTED)
    assert (begun.state, begun.rank is None, other.state) == (State.WAITING, False, State.ACCEPTED)


def test_labels_merged_while_an_audit_is_on_screen_do_not_fail_it(project, historian):
    section = audited(project)
    merge_label(section.type, "chg-amount", "ini-amount")
    save_revision(section, historian, tagged(RAISED), 0)
    assert Audit.objects.get().right is True
