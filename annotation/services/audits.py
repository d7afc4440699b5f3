"""Spot checks of what the machine accepted."""

from django.db.models import Count, Q, QuerySet

from annotation.models import Audit, Revision, SectionType, State
from annotation.models.planning import Unindexed
from annotation.records.checks import holds_true
from annotation.signals import round_due
from annotation.text import TaggedText


def findings(tagged: TaggedText) -> object:
    """What would reach a dataset. Mending the OCR between two tags changes nothing of it; mending a digit does."""
    fields = [(span.label, tagged.printed(span), span.typed) for span in tagged.spans]
    # Marking a figure as authorised, only resolved or another company's takes it out of the panel.
    records = {(frozenset(record.spans), holds_true(record)) for record in tagged.records or ()}
    return fields, {(spans, holds) for spans, holds in records if len(spans) > 1 or not holds}


def close_audits(revision: Revision) -> None:
    """Judge an audited suggestion by people's latest word, which may undo a hasty Enter. A flag decides nothing."""
    if revision.state not in (State.VERIFIED, State.EXCLUDED):
        return
    section_type = revision.section.type
    for audit in Audit.objects.filter(section=revision.section).select_related("suggestion"):
        suggested = revision.section.relabelled(audit.suggestion.tagged)
        audit.right = revision.state == State.VERIFIED and findings(suggested) == findings(revision.section.tagged)
        audit.revision = audit.revision or revision  # its place among the audits and corrections
        audit.save()
        if section_type and not audit.right:
            # Acceptance tightens in a round, and should not wait for further corrections to start one.
            round_due.send(SectionType, section_type=section_type)


def audits_in(section_type: SectionType) -> QuerySet[Audit]:
    return Audit.objects.alias(type=Unindexed("section__type")).filter(type=section_type.pk)  # far fewer than sections


def tally(audits: QuerySet[Audit]) -> tuple[int, int]:
    """How many of these audits are done, and how many of those found a mistake."""
    counts = audits.aggregate(done=Count("pk", filter=Q(right__isnull=False)), wrong=Count("pk", filter=Q(right=False)))
    return counts["done"], counts["wrong"]
