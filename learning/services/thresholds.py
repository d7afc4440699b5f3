"""The threshold that is in force, and what other thresholds would do."""

from collections import Counter

from django.db.models import BooleanField, Count, ExpressionWrapper, F, Q
from django.db.models.functions import Floor

from annotation.models import Audit, SectionType, State
from annotation.records.results import Failure
from learning.core.acceptance import status_of, tightened

SCORED = [State.QUEUED, State.WAITING, State.ACCEPTED]
STEPS = 10_000  # as fine as a tightened threshold

Spread = list[tuple[float, bool, int]]  # a confidence, whether a check fails, and the number of such sections


def threshold_in_force(section_type: SectionType) -> float:
    """The type's threshold for accepting, raised by failed audits."""
    done = Audit.objects.filter(section__type=section_type, right__isnull=False).order_by("revision")
    results = list(done.values_list("revision", "right"))
    failure = max((revision for revision, right in results if not right), default=None)
    since = section_type.sections.filter(state=State.VERIFIED, revision__gt=failure).count() if failure else 0
    return tightened(section_type.accept_at, [bool(right) for _, right in results], since)


def spread_of(section_type: SectionType) -> Spread:
    groups = section_type.sections.filter(state__in=SCORED, confidence__isnull=False).values_list(
        Floor(F("confidence") * STEPS + 1e-6), ExpressionWrapper(~Q(failed=""), BooleanField())
    )
    return [(step / STEPS, fails, count) for step, fails, count in groups.annotate(Count("pk"))]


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
