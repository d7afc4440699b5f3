"""Joining tags into records, by the two methods of Swaileh et al. (2020), section 5.2.

The paper puts its `link` tag on the words between a record's tags. Here a second, small CRF puts it on each gap
as a whole. So records may touch, and sections whose links are unknown still teach the tags.
"""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple, Self

import msgspec
import numpy as np

from annotation.text import Span, TaggedText
from learning.core.batch import Batch, Neighbours
from learning.core.lattice import Lattice
from learning.core.states import Found, locate
from learning.engines.chain import Chain, Group, fit_chain, keys_of
from learning.engines.words import SEMICOLON, STOP, Lexicon, describe

# What a tag does: begin a record, go on with the last one, begin one that shares tags with the last one, join none.
BEGIN, LINK, SHARE, ALONE = range(4)

PENALTY = 0.5
# The penalty that links best leaves a little doubt on every gap, which would add up and hide the one real doubt.
SHARPNESS = 2

LinkerName = Literal["link-tag", "minimum-distance", "succession"]


class Links(NamedTuple):
    """The records of a batch. Section `i` has the records `bounds[i]:bounds[i + 1]`."""

    groups: list[tuple[int, ...]]  # places among the section's tags
    chances: np.ndarray
    bounds: np.ndarray
    wholes: np.ndarray  # for each section, the probability of all its records, given its tags


class LinkTag:
    """Learns from the words in the gap before each tag, and from the labels around it."""

    def __init__(self, lexicon: Lexicon, chain: Chain, shareable: Sequence[int]) -> None:
        self.lexicon, self.chain, self.shareable = lexicon, chain, shareable

    @classmethod
    def fit(cls, sections: Sequence[TaggedText], labels: Sequence[str], lexicon: Lexicon) -> Self:
        batch = Batch([section.text for section in sections])
        found = locate(batch, [section.spans for section in sections], labels)
        moves = np.array([move for section in sections for move in moves_of(section)], np.intp)
        chain = fit_chain(_gap_features(batch, found, lexicon), moves, found.bounds, 4, PENALTY)
        chain = Chain(chain.keys, SHARPNESS * chain.weights, SHARPNESS * chain.transitions)
        shareable = {
            labels.index(section.spans[index].label)
            for section in sections
            for one, other in pairwise(sorted(section.records or (), key=lambda record: sorted(record.spans)))
            for index in {*one.spans} & {*other.spans}
        }
        return cls(lexicon, chain, sorted(shareable))

    def link(self, batch: Batch, found: Found, chances: np.ndarray) -> Links:
        if not len(found.label):
            return Links([], chances, found.bounds, np.ones(len(batch.texts)))
        scores = self.chain.scores(_gap_features(batch, found, self.lexicon), len(found.label))
        near = Neighbours(found.bounds)
        scores[near.before == 0, LINK : SHARE + 1] = -np.inf
        lattice = Lattice(scores, self.chain.transitions, found.bounds)
        moves = lattice.path
        member = np.flatnonzero(moves != ALONE)
        opens = (moves != LINK) | (near.previous(moves != ALONE) < 0)
        cuts = np.append(np.flatnonzero(opens[member]), len(member))
        first, last = member[cuts[:-1]], member[cuts[1:] - 1]
        # A record is right if its tags are, and if it ends where it should.
        sure = lattice.stretch(first, last + 1) * np.minimum.reduceat(chances[member], cuts[:-1])
        inner = near.after[last] > 0
        sure[inner] *= (1 - lattice.chance_of(last[inner] + 1, np.full(inner.sum(), LINK))).clip(0)
        places = near.before[member].tolist()
        groups = [tuple(places[start:end]) for start, end in pairwise(cuts.tolist())]
        for number in np.flatnonzero((moves[first] == SHARE) & (near.previous(moves != ALONE)[first] >= 0)):
            labels = found.label[first[number] - near.before[first[number]] :]
            one, other = groups[number - 1 : number + 1]
            groups[number - 1 : number + 1] = self._borrow(one, other, labels), self._borrow(other, one, labels)
        return Links(groups, sure, first.searchsorted(found.bounds), lattice.whole())

    def save(self, folder: Path) -> None:
        self.chain.save(folder / "links.npz")
        self.lexicon.save(folder / "lexicon.json")
        (folder / "shareable.json").write_bytes(msgspec.json.encode(self.shareable))

    @classmethod
    def load(cls, folder: Path) -> Self:
        shareable = msgspec.json.decode((folder / "shareable.json").read_bytes(), type=list[int])
        return cls(Lexicon.load(folder / "lexicon.json"), Chain.load(folder / "links.npz"), shareable)

    def _borrow(self, record: tuple[int, ...], lender: tuple[int, ...], labels: np.ndarray) -> tuple[int, ...]:
        lacking = set(self.shareable) - {labels[index] for index in record}
        return tuple(sorted([*record, *(index for index in lender if labels[index] in lacking)]))


class MinimumDistance:
    """Joins the closest tags first, as long as they fit one record shape and no label comes twice."""

    def __init__(self, shapes: Sequence[Sequence[int]]) -> None:
        self.shapes = [frozenset(shape) for shape in shapes]

    @classmethod
    def fit(cls, shapes: Sequence[Sequence[str]], labels: Sequence[str]) -> Self:
        return cls(sorted({tuple(at for at, label in enumerate(labels) if label in shape) for shape in shapes}))

    def save(self, folder: Path) -> None:
        (folder / "shapes.json").write_bytes(msgspec.json.encode([sorted(shape) for shape in self.shapes]))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(msgspec.json.decode((folder / "shapes.json").read_bytes(), type=list[list[int]]))

    def link(self, batch: Batch, found: Found, chances: np.ndarray) -> Links:
        labels, gaps = found.label.tolist(), (found.first - np.roll(found.end, 1)).tolist()
        sections = list(pairwise(found.bounds.tolist()))
        joined = [self._join(labels[first:end], gaps[first:end]) for first, end in sections]
        sure = [chances[first:][run].min() for (first, _), runs in zip(sections, joined, strict=True) for run in runs]
        groups = [tuple(run) for runs in joined for run in runs]
        return Links(groups, np.array(sure), np.cumsum([0, *map(len, joined)]), np.ones(len(sections)))

    def _join(self, labels: list[int], gaps: list[int]) -> list[range]:
        other_end = list(range(len(labels)))  # kept true at both ends of each run
        cuts = set(range(len(labels) + 1))
        for right in sorted(range(1, len(labels)), key=gaps.__getitem__):
            first, last = other_end[right - 1], other_end[right]
            joined = set(labels[first : last + 1])
            if len(joined) == last + 1 - first and any(joined <= shape for shape in self.shapes):
                other_end[first], other_end[last] = last, first
                cuts.remove(right)
        runs = (range(first, end) for first, end in pairwise(sorted(cuts)))
        return [run for run in runs if any(labels[run[0]] in shape for shape in self.shapes)]


class Succession:
    """Personnel changes, whose records cross and lie paragraphs apart, so that no tag on the gaps can express them."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = labels

    def save(self, folder: Path) -> None:
        (folder / "labels.json").write_bytes(msgspec.json.encode(self.labels))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(msgspec.json.decode((folder / "labels.json").read_bytes(), type=list[str]))

    def link(self, batch: Batch, found: Found, chances: np.ndarray) -> Links:
        from learning.engines.personnel.joining import join_tags

        labels = [self.labels[label] if label >= 0 else "" for label in found.label]
        spans = list(map(Span, batch.start[found.first].tolist(), batch.end[found.end - 1].tolist(), labels))
        groups, sure, bounds, wholes = [], [], [0], []
        for text, (first, end) in zip(batch.texts, pairwise(found.bounds.tolist()), strict=True):
            records, whole = join_tags(text, spans[first:end])
            groups += records
            sure += [whole * chances[first:].take(record).min() for record in records]
            bounds.append(len(groups))
            wholes.append(whole)
        return Links(groups, np.array(sure), np.array(bounds), np.array(wholes))


Linker = LinkTag | MinimumDistance | Succession
LINKERS: dict[str, type[Linker]] = {"link-tag": LinkTag, "minimum-distance": MinimumDistance, "succession": Succession}


def moves_of(section: TaggedText) -> list[int]:
    """What each tag does, in the terms that the link tag is learned in."""
    records = sorted(sorted(record.spans) for record in section.records or ())
    homes: list[list[list[int]]] = [[] for _ in section.spans]
    for record in records:
        for index in record:
            homes[index].append(record)
    moves: list[int] = []
    current: list[int] = []
    for own in homes:
        if not own:
            moves.append(ALONE)
        elif current in own:
            moves.append(LINK)
        else:
            moves.append(SHARE if {*current} & {*own[0]} else BEGIN)
            current = own[0]
    return moves


def _gap_features(batch: Batch, found: Found, lexicon: Lexicon) -> list[Group]:
    words, word = describe(batch, lexicon)
    gist, role = np.append(words.gist[word], np.uint64(0)), words.role[word]
    near = Neighbours(found.bounds)
    label = {offset: near.shift(found.label, offset, -2) for offset in range(-2, 3)}
    start = np.where(near.before > 0, near.shift(found.end, -1), found.first)
    length = (found.first - start).clip(0)
    size = np.where(length < 4, length, np.frexp(length)[1] + 1)
    head = [np.where(length > step, gist.take(start + step, mode="clip"), 0) for step in range(3)]
    tail = [np.where(length > step, gist.take(found.first - 1 - step, mode="clip"), 0) for step in range(3)]
    total = np.append(0, ((role == STOP) | (role == SEMICOLON)).cumsum())
    stops = (total[found.first] - total[np.minimum(start + 1, found.first)]).clip(0, 2)
    parts = [
        (label[0],),
        (label[-1],),
        (label[-1], label[0]),
        (label[-2], label[-1], label[0]),
        (label[-1], label[0], label[1]),
        (size,),
        (size, label[0]),
        (size, label[-1]),
        (size, label[-1], label[0]),
        (stops,),
        (stops, label[0]),
        (head[0],),
        (head[1],),
        (tail[0],),
        (tail[1],),
        (tail[2],),
        (head[0], head[1]),
        (tail[0], tail[1]),
        (tail[0], label[0]),
        (head[0], label[-1]),
        (tail[0], label[-1], label[0]),
        (np.sign(length - near.shift(length, 1, 99)), label[0]),
        (np.sign(length - near.shift(length, -1, 99)), label[-1]),
    ]
    return [Group(np.array([keys_of(number, *part) for number, part in enumerate(parts)]))]
