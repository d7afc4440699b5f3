"""How long training goes on, and how far it has come."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from random import Random
from time import monotonic
from typing import Self, TypeVar

from learning.engines import Progress

logger = logging.getLogger(__name__)

Step = TypeVar("Step")

FEWEST_PASSES = 3  # over the whole of training, however slow the machine


@dataclass(frozen=True)
class Schedule:
    """The stretch `start:end` of a training that runs from 0 to 1 in `seconds` at most."""

    seconds: float
    random: Random
    progress: Progress
    start: float = 0.0
    end: float = 1.0
    portion: float = 1.0  # of the passes over tagged text, that fall to this stretch

    @property
    def share(self) -> float:
        return self.end - self.start

    def split(self, share: float) -> tuple[Self, Self]:
        middle = self.start + share * self.share
        return replace(self, end=middle), replace(self, start=middle)

    def run(
        self, steps_of_pass: Callable[[], Sequence[Step]], passes: float, *, tagged: bool = True
    ) -> Iterator[tuple[Step, float]]:
        """Each step, with how far through this stretch it comes.

        Only where the passes would overrun the time does the clock set the pace, so that the learning rate still
        comes down in the end. Untagged text need not be read to its end.
        """
        passes, fewest = (passes * self.portion, FEWEST_PASSES * self.portion) if tagged else (passes, 1e-9)
        began, reported = monotonic(), (-1, -1)
        for number in count():
            steps = steps_of_pass()
            if not steps:
                return
            for index, step in enumerate(steps):
                made = number + index / len(steps)
                # A slow first few steps, as kernels are prepared, must not decide anything.
                by_clock = ((monotonic() - began) / (self.seconds * self.share) - 0.05) / 0.95
                place = max(made / passes, min(by_clock, made / fewest))
                percent = round(100 * (self.start + min(place, 1) * self.share))
                # A report is a write to the database, and the moment at which a cancellation is noticed.
                if reported != (reported := (percent, int(monotonic()))):
                    self.progress(percent, 100)
                if place >= 1:
                    if made < passes:
                        logger.warning("To end in time, this stage made %.1f of its %.1f passes.", made, passes)
                    return
                yield step, place
