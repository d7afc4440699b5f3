"""Publishing a round's results."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.models import Audit, Draft, Lease, Revision, Section, SectionType, State, Suggestion
from annotation.models.sections import as_json
from annotation.records.results import Failure
from annotation.services.audits import audits_in, findings
from annotation.services.bulk import insert, reserve, update
from annotation.services.sections import summary
from annotation.services.turns import in_turns
from annotation.text import TaggedText

WAITING_RANK = 1e7  # added to the rank of sections between the thresholds, which are offered once the queue is empty
AUDIT_EVERY = 6  # places in the queue


class Verdict(NamedTuple):
    section_id: int
    tagged: TaggedText | None  # None where there is no model yet, and the section only gets its place in the queue
    state: str
    place: float  # in the order of review
    reason: str
    failures: Sequence[Failure] = ()


def open_sections(section_type: SectionType) -> QuerySet[Section]:
    """What a round may rescore: sections that no person has tagged, and no audit has frozen."""
    audited = Audit.objects.filter(section=OuterRef("pk"), right=None)
    return section_type.sections.filter(~Exists(audited), revision=None)


def publish(section_type: SectionType, model: str, verdicts: Sequence[Verdict]) -> None:
    """Store one short batch of a round, passing over sections that people have changed or opened meanwhile."""
    # Encoded before the transaction, which holds SQLite's one write lock.
    encoded = {verdict.section_id: as_json(verdict.tagged) for verdict in verdicts if verdict.tagged}
    with transaction.atomic():
        leased = Lease.objects.filter(section=OuterRef("pk"), expires__gt=timezone.now())
        free = open_sections(section_type).filter(~Exists(leased), pk__in=[verdict.section_id for verdict in verdicts])
        if not model:
            free = free.filter(suggestion=None)  # with nothing to put in their place, imported suggestions stay
        before = dict(free.select_for_update().values_list("pk", "state"))
        drafted = set(Draft.objects.filter(section__in=list(before)).values_list("section", flat=True))
        verdicts = [
            unaccepted(verdict) if verdict.section_id in drafted else verdict
            for verdict in verdicts
            if verdict.section_id in before
        ]
        scored = [pk for pk in encoded if pk in before]
        suggestions = dict(zip(scored, reserve(Suggestion, len(scored)), strict=True))
        insert(Suggestion, "id section model data", ((own, pk, model, encoded[pk]) for pk, own in suggestions.items()))
        rows = [
            (suggestions.get(verdict.section_id), *standing_of(verdict), verdict.section_id) for verdict in verdicts
        ]
        update(Section, "suggestion state rank reason confidence labels failed", rows)
        Audit.objects.bulk_create(
            Audit(section_id=verdict.section_id, suggestion_id=suggestions[verdict.section_id])
            for verdict in verdicts
            if verdict.state == State.ACCEPTED != before[verdict.section_id]
            and random.random() < section_type.audit_share
        )
        prune(list(before))


def unaccepted(verdict: Verdict) -> Verdict:
    """Someone who has begun to correct a section has found fault with it, however sure the machine is."""
    return verdict._replace(state=State.WAITING) if verdict.state == State.ACCEPTED else verdict


def standing_of(verdict: Verdict) -> tuple[object, ...]:
    ranks: dict[str, float] = {State.QUEUED: verdict.place, State.WAITING: verdict.place + WAITING_RANK}
    rank, copied = ranks.get(verdict.state), summary(verdict.tagged or TaggedText(""), verdict.failures)
    reason = "" if rank is None else verdict.reason
    return verdict.state, rank, reason, copied["confidence"], copied["labels"], copied["failed"]


def prune(section_ids: list[int]) -> None:
    """Remove these sections' superseded suggestions, unless someone's work or an audit cites them."""
    unused = Suggestion.objects.filter(section_id__in=section_ids)
    for citing in (Section.with_retired, Revision.objects, Draft.objects, Audit.objects):
        unused = unused.filter(~Exists(citing.filter(suggestion=OuterRef("pk"))))
    # Nothing refers to these rows, so Django's collector, which would load each one to make sure, is not needed.
    unused._raw_delete(unused.db)


def withdraw_acceptance(section_type: SectionType, below: float) -> None:
    """Send back, at once, what a raised threshold no longer accepts. A round would pass over the leased sections."""
    _withdraw(section_type.sections.filter(confidence__lt=below))


def passed_over(section_type: SectionType) -> QuerySet[Section]:
    """Accepted sections whose tags a round may not replace, since an audit has frozen them or someone has them open."""
    audited = Audit.objects.filter(right=None).values("section")
    leased = Lease.objects.filter(expires__gt=timezone.now()).values("section")
    return section_type.sections.filter(Q(pk__in=audited) | Q(pk__in=leased), state=State.ACCEPTED)


def reconsider(section_type: SectionType, verdicts: Sequence[Verdict]) -> None:
    """Such a section stays accepted only while the model in use would accept the same figures."""
    kept = section_type.sections.select_related("suggestion").in_bulk([verdict.section_id for verdict in verdicts])
    doubted = [
        verdict.section_id
        for verdict in verdicts
        if verdict.tagged
        and (section := kept.get(verdict.section_id))
        and (verdict.state != State.ACCEPTED or findings(verdict.tagged) != findings(section.tagged))
    ]
    _withdraw(section_type.sections.filter(pk__in=doubted))


def _withdraw(sections: QuerySet[Section]) -> None:
    doubted = sections.filter(state=State.ACCEPTED)
    doubted.filter(rank=None).update(state=State.WAITING, rank=F("confidence") + WAITING_RANK, reason="unsure")
    doubted.update(state=State.WAITING)  # those with an open audit keep their place


def place_audits(section_type: SectionType) -> None:
    """Slip the open audits into the queue, a few places apart, where they look like any other section."""
    audits = audits_in(section_type)
    # Rounds come every few corrections, so the count goes on from the last audit instead of starting afresh.
    last = audits.aggregate(last=Max("revision"))["last"] or 0
    since = Revision.objects.filter(section__type=section_type, pk__gt=last)[:AUDIT_EVERY].count()
    unplaced = audits.filter(right=None, section__revision=None, section__retired=False)
    waiting = list(unplaced.values_list("section_id", flat=True))
    random.shuffle(waiting)
    for batch in in_turns(enumerate(waiting, 1)):
        with transaction.atomic():
            still = set(
                Section.objects.filter(pk__in=[pk for _, pk in batch], revision=None)
                .select_for_update()
                .values_list("pk", flat=True)
            )
            rows = [(number * (AUDIT_EVERY - 1) - since - 0.5, "audit", pk) for number, pk in batch if pk in still]
            update(Section, "rank reason", rows)
