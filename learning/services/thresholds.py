"""The threshold that is in force, and what other thresholds would do."""

from collections import Counter
from itertools import pairwise

from django.db.models import Count, Q

from annotation.models import SectionType, State
from annotation.records.results import Failure
from annotation.services.audits import audits_in
from learning.core.acceptance import status_of, tightened

SCORED = [State.QUEUED, State.WAITING, State.ACCEPTED]
BINS = 20  # of the histogram

Spread = list[tuple[float, bool, int]]  # a least confidence, whether a check fails, and the number of such sections


def threshold_in_force(section_type: SectionType) -> float:
    """The type's threshold for accepting, raised by failed audits."""
    done = audits_in(section_type).filter(right__isnull=False).order_by("revision")
    results = list(done.values_list("revision", "right"))
    failure = max((revision for revision, right in results if not right), default=None)
    since = section_type.sections.filter(state=State.VERIFIED, revision__gt=failure).count() if failure else 0
    return tightened(section_type.accept_at, [bool(right) for _, right in results], since)


def spread_of(section_type: SectionType) -> Spread:
    """The scored sections, in ranges of confidence that cross neither a bin's edge nor a threshold."""
    thresholds = section_type.queue_below, threshold_in_force(section_type)
    edges = sorted({*(step / BINS for step in range(BINS)), *thresholds, 2})
    spread = []
    for low, high in pairwise(edges):
        # A query for each, since the index counts a range ten times as fast as the database forms groups.
        within = section_type.sections.filter(state__in=SCORED, confidence__gte=low, confidence__lt=high)
        counts = within.aggregate(all=Count("pk"), sound=Count("pk", filter=Q(failed="")))
        spread += [(low, False, counts["sound"]), (low, True, counts["all"] - counts["sound"])]
    return [part for part in spread if part[2]]


def preview(section_type: SectionType, spread: Spread, *, may_accept: bool) -> Counter[str]:
    """The scored sections by the state that this type's thresholds, saved or not, would give them."""
    states: Counter[str] = Counter()
    accept_at = threshold_in_force(section_type)
    for confidence, fails, count in spread:
        failures = [Failure("", "", "")] * fails
        state = status_of(
            confidence, section_type.tagset, may_accept=may_accept, failures=failures, accept_at=accept_at
        )
        states[state] += count
    return states
