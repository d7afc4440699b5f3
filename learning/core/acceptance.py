"""When the machine's word is enough."""

from collections.abc import Iterable, Sequence
from typing import Literal

from annotation.presets import TagSet
from annotation.records.results import Failure

CORRECTIONS_PER_FAILURE = 50


def status_of(
    confidence: float | None,
    tagset: TagSet,
    *,
    may_accept: bool,
    failures: Iterable[Failure] = (),
    accept_at: float | None = None,
) -> Literal["queued", "waiting", "accepted"]:
    """The state of a scored section. `accept_at` replaces the type's threshold where audits have tightened it."""
    if confidence is None or confidence < tagset.queue_below:
        return "queued"
    sure = confidence >= (tagset.accept_at if accept_at is None else accept_at)
    return "accepted" if sure and may_accept and all(failure.dismissed for failure in failures) else "waiting"


def tightened(accept_at: float, audits: Sequence[bool], corrections_since_failure: int = 0) -> float:
    """The threshold after these audits, oldest first; true stands for one that found the section right.

    Each failure halves the doubt that is allowed: 0.9, 0.95, 0.975. Passed audits undo it at the rate that the
    threshold promises, nine for one at 0.9. So do corrections, or a threshold that nothing reaches would stay for ever.
    """
    halvings = 0.0
    for right in audits:
        halvings = max(halvings - (1 - accept_at) / max(accept_at, 0.5), 0) if right else min(halvings + 1, 6)
    halvings = max(halvings - corrections_since_failure / CORRECTIONS_PER_FAILURE, 0)
    return max(accept_at, round(1 - (1 - accept_at) / 2**halvings, 4))
