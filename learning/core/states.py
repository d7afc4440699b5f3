"""Between tags and the lattice's states: 0 is outside, `2k + 1` begins a tag of label `k`, `2k + 2` goes on with it.

A state for beginning is what keeps two touching tags of one label apart.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotation.text import Span, TaggedText
from learning.core.batch import Batch
from learning.core.lattice import Lattice


class Found(NamedTuple):
    """The tags of a batch. Section `i` has the tags `bounds[i]:bounds[i + 1]`, each over the tokens `first:end`."""

    first: np.ndarray
    end: np.ndarray
    label: np.ndarray
    bounds: np.ndarray


def locate(batch: Batch, spans: Sequence[Sequence[Span]], labels: Sequence[str]) -> Found:
    """Find each section's tags among its tokens. A tag that ends inside a token takes the whole token."""
    number = {label: index for index, label in enumerate(labels)}
    rows = [
        (*batch.covering(section, span.start, span.end), number.get(span.label, -1))
        for section, own in enumerate(spans)
        for span in own
    ]
    first, end, label = np.array(rows, np.intp).reshape(-1, 3).T
    return Found(first, end, label, np.cumsum([0, *map(len, spans)]))


def states_of(batch: Batch, sections: Sequence[TaggedText], labels: Sequence[str]) -> np.ndarray:
    states = np.zeros(len(batch.word), np.intp)
    found = locate(batch, [section.spans for section in sections], labels)
    for first, end, label in zip(found.first.tolist(), found.end.tolist(), found.label.tolist(), strict=True):
        if first < end:
            states[first:end] = 2 * label + 2
            states[first] -= 1
    return states


def allowed_moves(size: int) -> np.ndarray:
    """By `[from, to]`: a tag can only go on from a state of its own label."""
    state = np.arange(size)
    return (state == 0) | (state % 2 == 1) | ((state[:, None] + 1) // 2 == (state + 1) // 2)


def constrain(scores: np.ndarray, batch: Batch, fixed: Found, cleared: Sequence[tuple[int, int]]) -> None:
    """Leave a single section only the paths that keep the fixed tags and put none on the cleared characters."""
    for start, stop in cleared:
        scores[slice(*batch.covering(0, start, stop)), 1:] = -np.inf
    for first, end, label in zip(fixed.first, fixed.end, fixed.label, strict=True):
        if first < end:
            scores[end : end + 1, 2::2] = -np.inf
            scores[first:end] = -np.inf
            # To the model, a label that it has never seen is outside.
            scores[first, max(2 * label + 1, 0)] = scores[first + 1 : end, 2 * label + 2] = 0


def decode(scores: np.ndarray, transitions: np.ndarray, batch: Batch) -> tuple[Found, np.ndarray, np.ndarray]:
    """The best tags, the probability of each, and the probability of each section's tagging as a whole."""
    opening = np.zeros(len(scores) + 1, bool)
    opening[batch.bounds] = True
    scores[opening[:-1], 2::2] = -np.inf
    lattice = Lattice(scores, np.where(allowed_moves(len(transitions)), transitions, -np.inf), batch.bounds)

    first = np.flatnonzero(lattice.path % 2)
    stops = np.flatnonzero(np.append((lattice.path == 0) | (lattice.path % 2 == 1), True))
    end = stops[stops.searchsorted(first, "right")]
    label = lattice.path[first] // 2
    chance = lattice.stretch(first, end)
    could_go_on = ~opening[end]
    chance[could_go_on] *= (1 - lattice.chance_of(end[could_go_on], 2 * label[could_go_on] + 2)).clip(0)
    return Found(first, end, label, first.searchsorted(batch.bounds)), chance, lattice.whole()
