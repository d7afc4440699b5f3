import pytest
from msgspec.structs import replace

from annotation.models import Audit, Job, Section, State
from annotation.services import queue
from annotation.services.jobs import run_pending
from annotation.services.restructure import split_section
from annotation.services.revisions import save_revision
from annotation.text import TaggedText, tagged
from learning.core.linking import MinimumDistance
from learning.core.model import Model
from learning.services import rounds, training
from learning.services.requests import request_round
from learning.services.steering import roll_back
from learning.services.versions import model_in_use, version_in_use
from tests.factories import make_section, verified_section


def fresh(section):
    return Section.objects.get(pk=section.pk)


def test_a_round_learns_from_verified_sections_and_keeps_its_model_counts_and_scores(trained):
    section = make_section(trained.project, "Ventes en 1951 : 420.000 fr.", type="sales")
    kept = trained.round()
    found = fresh(section).tagged
    assert [(span.label, found.printed(span)) for span in found.spans] == [("year", "1951"), ("sales", "420.000")]
    assert [record.spans for record in found.records] == [(0, 1)]
    assert (kept.outcome, kept.version.identifier) == ("unchanged", "sales-1")
    assert kept.counts == {"verified": 30, "accepted": 11}
    assert kept.version.scores["span_f1"] == 100


def test_a_round_with_no_labels_says_why_and_queues_everything(sales):
    sales.add(3)
    assert sales.round().outcome == "untrained"
    assert sales.states() == {"queued"}


def test_the_starter_suggests_but_accepts_nothing(project):
    kind = project.types.get(key="capital")
    kind.accept_at = kind.queue_below = 0
    section = make_section(project, "2.000.000 de fr., divisé en 4.000 actions de 500 fr.")
    assert rounds.run_round(kind).outcome == "starter"
    assert fresh(section).state == State.WAITING
    assert fresh(section).tagged.spans[0].label == "last-amount"


def test_a_doubtful_digit_keeps_a_sure_section_from_acceptance(trained):
    smudged = make_section(trained.project, "Ventes en 1945 : 420.000 fr.", type="sales")
    Section.objects.filter(pk=smudged.pk).update(doubtful=[[17, 24]])
    trained.round()
    assert fresh(smudged).confidence >= 0.9
    assert fresh(smudged).state == "waiting"


def test_a_round_starts_by_itself_after_a_few_corrections(sales):
    sales.change(round_every=3)
    sales.verify(2)
    assert not Job.objects.exists()
    sales.verify(1)
    run_pending()
    assert sales.type.rounds.get().version.trained_on == 3


def test_a_round_leaves_leased_sections_and_peoples_work_alone(sales, historian):
    [mine, *_], [leased, free] = sales.verify(5), sales.add(2)
    queue.lease(historian, leased.pk)
    sales.round()
    assert fresh(leased).suggestion is None
    assert fresh(free).suggestion.model == "sales-1"
    assert (fresh(mine).version, fresh(free).version, fresh(mine).suggestion) == (1, 0, None)


def test_a_round_that_breaks_off_leaves_the_previous_model_in_use(trained, monkeypatch):
    trained.verify(1)
    monkeypatch.setattr(Model, "save", lambda *_: 1 / 0)
    request_round(trained.type)
    run_pending()
    assert Job.objects.last().state == "failed"
    assert version_in_use(trained.type).number == 1


def test_a_clearly_worse_model_does_not_replace_the_old(trained, monkeypatch):
    def misled(section_type, verified, unlabelled, **choices):
        swap = {"year": "sales", "sales": "year"}
        wrong = {
            pk: replace(item, spans=tuple(replace(span, label=swap[span.label]) for span in item.spans))
            for pk, item in verified.items()
        }
        model = real(section_type, wrong, unlabelled)
        model.evidence = model.evidence_on(list(verified.values()))
        return model

    real = training.train_on
    monkeypatch.setattr(training, "train_on", misled)
    trained.verify(1)
    kept = trained.round()
    assert (kept.outcome, kept.version.number, trained.type.versions.count()) == ("worse", 1, 2)


def test_a_retired_label_is_no_longer_suggested(trained):
    year, amount = trained.type.labels
    trained.change(labels=[year | {"retired": True}, amount])
    trained.round()
    assert set(trained.type.sections.filter(revision=None).values_list("labels", flat=True)) == {"|sales|"}


def test_a_large_round_gives_way_to_the_next(sales, monkeypatch):
    monkeypatch.setattr(rounds, "AT_A_TIME", 2)
    sales.verify(3), sales.add(6)
    request_round(sales.type)
    assert rounds.run_round(sales.type).counts["new"] == 4
    run_pending()
    assert "new" not in sales.states()


@pytest.fixture
def audited(sales):
    sales.change(audit_share=1)
    sales.verify(30), sales.add(12)
    sales.round()
    return sales


def test_audits_come_a_few_places_apart_however_often_rounds_run(audited, historian):
    audited.add(10)
    audited.change(accept_at=1, queue_below=1)
    reasons = []
    for _ in range(8):
        audited.round()
        section = Section.objects.get(pk=queue.take_next(historian, [audited.type]))
        reasons.append(section.reason)
        save_revision(section, historian, section.tagged, 0, state="verified" if reasons[-1] == "audit" else "flagged")
    assert [place for place, reason in enumerate(reasons) if reason == "audit"] == [0, 6]


def test_a_failed_audit_tightens_acceptance_and_a_passed_one_does_not(audited, historian):
    passed, failed = (audit.section for audit in Audit.objects.all()[:2])
    save_revision(passed, historian, passed.tagged, 0)
    assert audited.round().accept_at == 0.9
    save_revision(failed, historian, TaggedText(failed.text), 0)
    run_pending()
    assert audited.type.rounds.last().accept_at == 0.95
    assert not audited.type.sections.filter(state="accepted", confidence__lt=0.95).exists()


@pytest.mark.parametrize("kept_by", ["an audit", "a lease"])
def test_a_section_that_rounds_pass_over_loses_its_acceptance_with_the_rest(sales, historian, kept_by):
    sales.change(audit_share=kept_by == "an audit")
    sales.verify(3)
    early = sales.round().version
    sales.verify(27)
    [section] = sales.add(1)
    sales.round()
    if kept_by == "a lease":
        queue.lease(historian, section.pk)
    sales.round()
    before = fresh(section)
    roll_back(early)
    run_pending()
    after = fresh(section)
    assert (before.state, after.state, after.suggestion) == ("accepted", "waiting", before.suggestion)
    assert after.rank is not None


def test_audits_that_end_in_a_split_count_as_failures_and_rounds_go_on(audited, historian):
    for audit in Audit.objects.all()[:2]:
        split_section(audit.section, historian, len("Ventes "), None)
    assert audited.round().accept_at == 0.975


def test_accepted_sections_are_learned_from_only_when_asked(trained):
    assert len(model_in_use(trained.type).facts.learned) == 30
    trained.change(train_on_accepted=True)
    trained.round()
    assert len(model_in_use(trained.type).facts.learned) == 40


def test_flagged_work_is_not_learned_from(sales, historian):
    verified_section(sales.project, sales.line(), historian, type="sales")
    markup = sales.line()
    save_revision(make_section(sales.project, markup, type="sales"), historian, tagged(markup), 0, state="flagged")
    assert sales.round().version.trained_on == 1


def test_an_admin_can_choose_the_other_linker(trained):
    trained.change(linker="minimum-distance")
    assert trained.round().outcome == "trained"
    assert isinstance(model_in_use(trained.type).tagger.linker, MinimumDistance)
