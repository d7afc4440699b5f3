"""One batched decoder for every chain model: the best path, and the probability of any stretch of it.

Sequences are laid out step by step, longest first, so that a step of all of them is one NumPy call.
A score of minus infinity forbids a state, which is how a person's choices constrain the path.
"""

from itertools import pairwise

import numpy as np

# A state this far below the best is as good as impossible. Lower scores would underflow single precision.
FLOOR = -25.0
TINY = 1e-30


class Layout:
    """Item `t` stands in column `column[t]`, and column `c` holds item `order[c]`."""

    def __init__(self, bounds: np.ndarray) -> None:
        lengths = np.diff(bounds)
        rank = np.empty_like(lengths)
        rank[np.argsort(-lengths, kind="stable")] = np.arange(len(lengths))
        step = np.arange(bounds[-1]) - np.repeat(bounds[:-1], lengths)
        edges = np.append(0, np.bincount(step).cumsum())
        self.column = edges[step] + np.repeat(rank, lengths)
        self.order = np.empty_like(self.column)
        self.order[self.column] = np.arange(bounds[-1])
        self.later = np.flatnonzero(step)  # the items that follow another
        self.steps = [slice(first, end) for first, end in pairwise(edges.tolist())]
        # Each step after the first, behind the columns that lead to it.
        self.moves = [(slice(a.start, a.start + b.stop - b.start), b) for a, b in pairwise(self.steps)]

    def sum_paths(self, weights: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Forward and backward sums by state and column, and each column's scale. Their product is the marginal.

        The scales of a sequence multiply to the sum over its paths. `weights` becomes the backward sums with a
        column's own weight.
        """
        forward, backward = weights.copy(), np.ones_like(weights)
        ones, arriving = np.ones(len(moves), weights.dtype), np.ascontiguousarray(moves.T)
        scales = ones @ weights
        forward[:, self.steps[0]] /= scales[self.steps[0]]
        for before, step in self.moves:
            here = arriving @ forward[:, before]
            here *= weights[:, step]
            np.divide(here, np.dot(ones, here, out=scales[step]), out=forward[:, step])
        weights /= scales
        for before, step in reversed(self.moves):
            here = weights[:, step]
            here *= backward[:, step]
            backward[:, before] = moves @ here
        return forward, backward, scales


class Lattice:
    """Decodes `scores[item, state]` and `transitions[from, to]`; sequence `i` is `bounds[i]:bounds[i + 1]`."""

    def __init__(self, scores: np.ndarray, transitions: np.ndarray, bounds: np.ndarray) -> None:
        self.bounds = bounds
        layout = Layout(bounds)
        self._column = layout.column
        packed = np.ascontiguousarray(scores.take(layout.order, axis=0).T, np.float32)
        packed -= packed.max(axis=0)
        np.maximum(packed, FLOOR, out=packed, where=packed > -np.inf)
        transitions = (transitions - transitions.max()).astype(np.float32)
        np.maximum(transitions, FLOOR, out=transitions, where=transitions > -np.inf)
        self._moves, self._ahead = np.exp(transitions), np.exp(packed)
        forward, self._backward, _ = layout.sum_paths(self._ahead, self._moves)
        self.path = _best_path(packed, transitions, layout)[self._column]

        self._marginal = forward[self.path, self._column] * self._backward[self.path, self._column]
        given_previous = self._marginal.astype(np.float64)
        given_previous[layout.later] = self.chance_of(layout.later, self.path[layout.later])
        self._total = np.append(0, np.log(np.fmax(given_previous, TINY).clip(max=1)).cumsum())

    def chance_of(self, items: np.ndarray, states: np.ndarray) -> np.ndarray:
        """The probability of each state at each item, given the best path up to the item before."""
        before = self.path[items - 1]
        through = self._moves[before, states] * self._ahead[states, self._column[items]]
        return through / self._backward[before, self._column[items - 1]].clip(TINY)

    def stretch(self, first: np.ndarray, end: np.ndarray) -> np.ndarray:
        """The probability that the best path is right all the way over each range `first:end`."""
        return self._marginal[first].clip(0, 1) * np.exp(self._total[end] - self._total[first + 1])

    def whole(self) -> np.ndarray:
        """The probability of each sequence's best path."""
        return np.exp(np.diff(self._total[self.bounds]))


def _best_path(best: np.ndarray, transitions: np.ndarray, layout: Layout) -> np.ndarray:
    """Viterbi. It keeps no back-pointers: finding the one that is needed on the way back is much cheaper."""
    # Half the states, those inside a tag, can be reached from two others only.
    few = np.isfinite(transitions).sum(axis=0) <= 2
    wide, narrow = np.flatnonzero(~few), np.flatnonzero(few)
    sources = np.argsort(-transitions[:, narrow], axis=0)[:2]
    into_wide, into_narrow = transitions[:, wide, None].copy(), transitions[sources, narrow][:, :, None]
    for before, step in layout.moves:
        reached = best[:, before]
        best[wide, step] += (into_wide + reached[:, None]).max(0)
        best[narrow, step] += (into_narrow + reached[sources]).max(0)
    path = np.empty(best.shape[1], np.intp)
    chosen = path[:0]
    for step in reversed(layout.steps):
        best[:, step.start : step.start + len(chosen)] += transitions[:, chosen]
        chosen = path[step] = best[:, step].argmax(axis=0)
    return path
