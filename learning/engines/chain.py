"""A linear-chain CRF over numbered features, scored by NumPy."""

import tempfile
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def keys_of(template: int, *parts: np.ndarray) -> np.ndarray:
    """A 64-bit name for each combination of values, the same on every machine."""
    keys = np.full(parts[0].shape, (template + 1) * 0xD6E8FEB86659FD93 % 2**64, np.uint64)
    for part in parts:
        keys ^= part.view(np.uint64) if part.dtype == np.int64 else part.astype(np.uint64, copy=False)
        keys *= MULTIPLIER
        keys ^= keys >> np.uint64(29)
    return keys


class Group(NamedTuple):
    """Features that come together. Item `t` has those in `keys[:, pick[t]]`, for each pick, or else `keys[:, t]`.

    Picks let the weights of a word's features be summed once, however often the word occurs.
    """

    keys: np.ndarray
    picks: Sequence[np.ndarray] = ()
    value: float = 1.0  # a smaller value makes the group's weights dearer


class Chain:
    """Weights by feature and state. `keys` is sorted."""

    def __init__(self, keys: np.ndarray, weights: np.ndarray, transitions: np.ndarray) -> None:
        # Half precision halves the files, of which every round keeps one.
        self.keys, self.weights, self.transitions = keys, weights.astype(np.float16), transitions
        # Keys are spread evenly, so their leading bits say where to look: several times faster than bisection.
        bits = (8 * len(keys) + 1).bit_length()
        self._shift = np.uint64(64 - bits)
        self._nearby = keys.searchsorted(np.arange(2**bits, dtype=np.uint64) << self._shift).astype(np.int32)
        self._keys = np.append(keys, np.uint64(2**64 - 1))
        self._weights = np.vstack([self.weights, np.zeros(len(transitions))], dtype=np.float32)

    def scores(self, groups: Sequence[Group], size: int) -> np.ndarray:
        total = np.zeros((size, len(self.transitions)), np.float32)
        for group in groups:
            summed = np.zeros((group.keys.shape[1], total.shape[1]), np.float32) if group.picks else total
            for keys in group.keys:
                summed += self._weights.take(self._rows(keys), axis=0)
            for pick in group.picks:
                total += summed.take(pick, axis=0)
        return total

    def _rows(self, keys: np.ndarray) -> np.ndarray:
        rows = self._nearby.take((keys >> self._shift).view(np.int64))
        found = self._keys.take(rows)
        short = np.flatnonzero(found < keys)
        rows[short] = self.keys.searchsorted(keys[short])
        found[short] = self._keys[rows[short]]
        return np.where(found == keys, rows, len(self.keys))

    def save(self, path: Path) -> None:
        np.savez(path, keys=self.keys, weights=self.weights, transitions=self.transitions)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(arrays["keys"], arrays["weights"], arrays["transitions"])


def number_features(groups: Sequence[Group]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct keys, each item's features as places among them (an item a column), and each key's value."""
    keys, places = np.unique(np.concatenate([group.keys.ravel() for group in groups]), return_inverse=True)
    values, rows = np.empty(len(keys)), []
    ends = np.cumsum([group.keys.size for group in groups])
    for group, own in zip(groups, np.split(places.astype(np.int32), ends[:-1]), strict=True):
        values[own] = group.value
        table = own.reshape(group.keys.shape)
        rows += [table[:, pick] for pick in group.picks] or [table]
    return keys, np.vstack(rows), values


def fit_chain(groups: Sequence[Group], states: np.ndarray, bounds: np.ndarray, size: int, penalty: float) -> Chain:
    """Train by maximum likelihood, with crfsuite."""
    import pycrfsuite

    keys, numbers, _ = number_features(groups)
    # crfsuite cannot give back the weights of features with odd names, so it gets numbers.
    names = np.array([b"%d" % number for number in range(len(keys))], object)[numbers.T]
    settings = {"c2": penalty, "max_iterations": 40, "feature.possible_transitions": True}
    trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
    for first, end in pairwise(bounds.tolist()):
        if first < end:
            trainer.append(names[first:end].tolist(), list(map(str, states[first:end].tolist())))
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "model")
        trainer.train(path)
        tagger = pycrfsuite.Tagger()
        with tagger.open(path):
            learned = tagger.info()
    weights, transitions = np.zeros((len(keys), size), np.float32), np.zeros((size, size), np.float32)
    for table, entries in (weights, learned.state_features), (transitions, learned.transitions):
        for (row, column), weight in entries.items():
            table[int(row), int(column)] = weight
    # crfsuite knows only the states that it has seen. Left at zero, the others would be as likely as any.
    unseen = np.bincount(states, minlength=size) == 0
    transitions[:, unseen], weights[:, unseen] = -12, -1
    return Chain(keys, weights, transitions)
