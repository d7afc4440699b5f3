"""The CRF's features. Nothing here knows a section type."""

from typing import NamedTuple, Self

import numpy as np

from learning.core.batch import Batch, Neighbours
from learning.engines.chain import Group, keys_of
from learning.engines.words import CLOSE, COMMA, CUE, FIGURE, OPEN, STOP, Words

LARGEST_TABLE = 2_000_000


class Column(NamedTuple):
    """Token `t` has the value `names[number[t]]`. With few names, weights are looked up by name instead of by token."""

    number: np.ndarray
    names: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> Self:
        names, number = np.unique(values, return_inverse=True)
        return cls(number, names)

    @classmethod
    def counting(cls, counts: np.ndarray, most: int) -> Self:
        return cls(counts.clip(0, most), np.arange(most + 1))

    def at(self, places: np.ndarray) -> "Column":
        return Column(self.number.take(places), self.names)

    def __and__(self, other: "Column") -> "Column":
        """The two values together."""
        pairs, size = self.number * len(other.names) + other.number, len(self.names) * len(other.names)
        if size > LARGEST_TABLE:
            found, pairs = np.unique(pairs, return_inverse=True)
        elif size * 16 < len(pairs):
            found = np.arange(size)
        else:
            present, numbers = np.zeros(size, bool), np.empty(size, np.intp)
            present[pairs] = True
            found = np.flatnonzero(present)
            numbers[found] = np.arange(len(found))
            pairs = numbers.take(pairs)
        own, theirs = np.divmod(found, len(other.names))
        return Column(pairs, keys_of(0, self.names[own], other.names[theirs]))


def token_features(batch: Batch, words: Words, word: np.ndarray) -> list[Group]:
    near = Neighbours(batch.bounds)
    # One more word stands for what lies beyond the section's edge. Place -1, for "none", finds it too.
    edge = len(words.sort)
    w = Words(*(np.append(column, np.uint64(0)) for column in words))
    at = {offset: near.shift(word, offset, edge) for offset in range(-3, 4)}
    padded, role = np.append(word, edge), w.role[word]
    gist, sort, family = Column.of(w.gist), Column.of(w.sort), Column.of(w.family)
    g = {offset: gist.at(at[offset]) for offset in range(-2, 3)}
    own = family.at(word)
    gists, sorts, families = gist.at(padded), sort.at(padded), family.at(padded)
    groups: list[Group] = []

    def of_word(columns: list[np.ndarray], *picks: np.ndarray, value: float = 1.0) -> None:
        keys = [keys_of(100 * len(groups) + number, column) for number, column in enumerate(columns)]
        groups.append(Group(np.array(keys), picks, value))

    def add(column: Column, value: float = 1.0) -> None:
        of_word([column.names], column.number, value=value)

    def chain_of(nearest: np.ndarray, count: int) -> list[np.ndarray]:
        """The words at the nearest marked place, at the nearest from there, and so on."""
        places, onward = [nearest], np.append(nearest, -1)
        while len(places) < count:
            places.append(onward.take(places[-1]))
        return [padded.take(place) for place in places]

    # The word and its neighbours.
    habits = [keys_of(0, w.left, w.family), keys_of(0, w.right, w.family), keys_of(0, w.left, w.right, w.family)]
    spelling = [w.folded, w.shape, w.spacing, w.prefix2, w.prefix4, w.suffix2, w.suffix3]
    of_word([np.zeros_like(w.sort), w.gist, w.sort, w.family, *spelling, *habits], word)
    for side in -1, 1:
        of_word([w.gist, w.sort, w.spacing, w.folded, w.prefix4], at[side])
        of_word([w.gist, w.folded, w.family], at[2 * side])
        of_word([w.gist], at[3 * side])
        add(g[0] & g[side])
        add(g[side] & g[2 * side] & own)
    add(family.at(at[-1]) & family.at(at[1]) & own)
    folded = Column.of(w.folded)
    add(folded.at(at[-1]) & folded.at(word))
    add(folded.at(word) & folded.at(at[1]))

    # Cue words: those that are common in the project's text, however far away.
    left, right = chain_of(near.previous(role == CUE), 4), chain_of(near.following(role == CUE), 3)
    of_word([w.gist], *left)
    of_word([w.gist], *right, value=0.5)
    add(gist.at(left[0]) & own)
    add(gist.at(right[0]) & own)

    # The figures before, and what introduces them.
    figure = role == FIGURE
    last = near.previous(figure)
    introduced = families & Column(np.append(g[-1].number, gist.number[edge]), gist.names)
    add(Column.counting(near.count_before(figure), 6) & own)
    add(sorts.at(last) & own)
    add(introduced.at(last) & own)

    # The place in the section, and between signs.
    add(Column.counting(np.frexp(near.before)[1].astype(np.intp), 12))
    add(Column.counting(near.before, 3) & gist.at(np.where(near.before < 3, word, edge)), 1.5)
    add(Column.counting((near.previous(role == OPEN) > near.previous(role == CLOSE)).astype(np.intp), 1) & own)
    add(Column.counting(near.count_before(role == COMMA), 4) & own)
    add(gists.at(near.previous(role >= STOP)) & gists.at(near.following(role >= STOP)) & own)

    return groups
