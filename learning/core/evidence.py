"""Predictions for verified sections, made by a model that had not learned from them, and what they show."""

from collections.abc import Sequence
from math import sqrt

from msgspec import Struct

from annotation.text import TaggedText
from learning.core.metrics import Pair, link_score, span_score

CLEAR_LOSS = 0.03  # of F1
CLEAR_DEVIATIONS = 2.0


class Evidence(Struct, frozen=True):
    truth: TaggedText
    guess: TaggedText  # with the lattice's own probabilities, not calibrated ones
    learned_from: int  # how many verified sections the guessing model had

    def speaks_for(self, verified: int) -> bool:
        """Whether the guessing model was enough like one with this many verified sections."""
        return 2 * self.learned_from >= verified


def clearly_worse(new: Sequence[Evidence], old: Sequence[Evidence]) -> bool:
    """Whether the new guesses lose three points of F1 on the same sections, and by more than chance explains."""
    before = {item.truth.text: item.guess for item in old}
    shared = [item for item in new if item.truth.text in before]
    losses = [_errors((item.truth, item.guess)) - _errors((item.truth, before[item.truth.text])) for item in shared]
    truths = [(item.truth, item.truth) for item in shared]
    size = span_score(truths).right + link_score(truths).right
    return sum(losses) > max(CLEAR_LOSS * 2 * size, CLEAR_DEVIATIONS * sqrt(sum(loss**2 for loss in losses)))


def _errors(pair: Pair) -> int:
    return len(span_score([pair]).mistakes) + len(link_score([pair]).mistakes)
