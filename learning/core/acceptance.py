"""When the machine's word is enough."""

from collections.abc import Iterable
from typing import Literal

from annotation.presets import TagSet
from annotation.records.results import Failure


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
