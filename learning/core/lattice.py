"""One batched decoder for every chain model: the best path, and the probability of any stretch of it.

Sequences are laid out step by step, longest first, so that a step of all of them is one NumPy call.
A score of minus infinity forbids a state, which is how a person's choices constrain the path.
"""

from itertools import pairwise

import numpy as np

# A state this far below the best is as good as impossible. Lower scores would underflow single precision.
FLOOR = -25.0
TINY = 1e-30


class Lattice:
    """Decodes `scores[item, state]` and `transitions[from, to]`; sequence `i` is `bounds[i]:bounds[i + 1]`."""

    def __init__(self, scores: np.ndarray, transitions: np.ndarray, bounds: np.ndarray) -> None:
        self.bounds = bounds
        lengths = np.diff(bounds)
        rank = np.empty_like(lengths)
        rank[np.argsort(-lengths, kind="stable")] = np.arange(len(lengths))
        step = np.arange(len(scores)) - np.repeat(bounds[:-1], lengths)
        edges = np.append(0, np.bincount(step).cumsum())
        self._steps = list(pairwise(edges.tolist()))
        self._column = edges[step] + np.repeat(rank, lengths)
        order = np.empty_like(self._column)
        order[self._column] = np.arange(len(scores))

        packed = np.ascontiguousarray(scores.take(order, axis=0).T, np.float32)
        packed -= packed.max(axis=0)
        np.maximum(packed, FLOOR, out=packed, where=packed > -np.inf)
        transitions = (transitions - transitions.max()).astype(np.float32)
        self._moves = np.exp(transitions)
        forward, self._backward, self._ahead = self._sum_paths(np.exp(packed))
        self.path = self._best_path(packed, transitions)[self._column]

        forward *= self._backward
        self._marginal = forward[self.path, self._column] / forward.sum(axis=0)[self._column]
        later = np.flatnonzero(step)
        given_previous = self._marginal.astype(np.float64)
        given_previous[later] = self.chance_of(later, self.path[later])
        self._total = np.append(0, np.log(given_previous.clip(TINY, 1)).cumsum())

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

    def _sum_paths(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Forward and backward sums, rescaled at each step, and the backward sums with an item's own weight."""
        forward, backward = weights.copy(), np.ones_like(weights)
        arriving = np.ascontiguousarray(self._moves.T)
        for (previous, _), (first, end) in pairwise(self._steps):
            here = arriving @ forward[:, previous : previous + end - first]
            here *= weights[:, first:end]
            np.divide(here, here.sum(axis=0), out=forward[:, first:end])
        for (first, end), (previous, _) in pairwise(reversed(self._steps)):
            here = weights[:, first:end]
            here *= backward[:, first:end]
            here /= here.sum(axis=0)
            backward[:, previous : previous + end - first] = self._moves @ here
        return forward, backward, weights

    def _best_path(self, best: np.ndarray, transitions: np.ndarray) -> np.ndarray:
        """Viterbi. It keeps no back-pointers: finding the one that is needed on the way back is much cheaper."""
        for (previous, _), (first, end) in pairwise(self._steps):
            best[:, first:end] += (transitions[:, :, None] + best[:, None, previous : previous + end - first]).max(0)
        path = np.empty(best.shape[1], np.intp)
        chosen = path[:0]
        for first, end in reversed(self._steps):
            best[:, first : first + len(chosen)] += transitions[:, chosen]
            chosen = path[first:end] = best[:, first:end].argmax(axis=0)
        return path
