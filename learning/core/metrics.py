"""How right a tagging is.

A tag is right when its label and both ends are. A link is a pair of differently labelled tags in one record, so a date
shared by two records scores like one record with two amounts.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from msgspec import Struct

from annotation.presets import TagSet
from annotation.text import Record, TaggedText

Tag = tuple[int, int, str]
Pair = tuple[TaggedText, TaggedText]  # the truth, then the guess


class Mistake(Struct, frozen=True):
    section: int  # the pair's place among those scored
    start: int
    end: int
    missed: bool  # otherwise it was suggested and is wrong


class Score(Struct):
    right: int = 0
    wrong: int = 0
    missed: int = 0
    mistakes: list[Mistake] = []

    @property
    def precision(self) -> float | None:
        return self.right / (self.right + self.wrong) if self.right + self.wrong else None

    @property
    def recall(self) -> float | None:
        return self.right / (self.right + self.missed) if self.right + self.missed else None

    @property
    def f1(self) -> float | None:
        total = 2 * self.right + self.wrong + self.missed
        return 2 * self.right / total if total else None

    def add(self, section: int, truth: set[tuple[Tag, ...]], guess: set[tuple[Tag, ...]]) -> None:
        self.right += len(truth & guess)
        self.wrong += len(guess - truth)
        self.missed += len(truth - guess)
        self.mistakes += [Mistake(section, tags[0][0], tags[-1][1], tags in truth) for tags in sorted(truth ^ guess)]


def tags_of(section: TaggedText) -> list[Tag]:
    return [(span.start, span.end, span.label) for span in section.spans]


def members_of(section: TaggedText, record: Record) -> tuple[Tag, ...]:
    return tuple((span.start, span.end, span.label) for span in map(section.spans.__getitem__, sorted(record.spans)))


def links_of(section: TaggedText) -> set[tuple[Tag, ...]]:
    pairs = (pair for record in section.records or () for pair in combinations(members_of(section, record), 2))
    return {(one, other) for one, other in pairs if one[2] != other[2]}


def entirely_right(truth: TaggedText, guess: TaggedText) -> bool:
    return tags_of(truth) == tags_of(guess) and (truth.records is None or links_of(truth) == links_of(guess))


def span_score(pairs: Iterable[Pair]) -> Score:
    score = Score()
    for number, (truth, guess) in enumerate(pairs):
        score.add(number, {(tag,) for tag in tags_of(truth)}, {(tag,) for tag in tags_of(guess)})
    return score


def link_score(pairs: Iterable[Pair]) -> Score:
    score = Score()
    for number, (truth, guess) in enumerate(pairs):
        if truth.records is not None:
            score.add(number, links_of(truth), links_of(guess))
    return score


def scores_by_label(pairs: Iterable[Pair]) -> dict[str, Score]:
    scores: dict[str, Score] = defaultdict(Score)
    for number, (truth, guess) in enumerate(pairs):
        true, guessed = tags_of(truth), tags_of(guess)
        for label in {tag[2] for tag in true + guessed}:
            scores[label].add(number, {(t,) for t in true if t[2] == label}, {(t,) for t in guessed if t[2] == label})
    return dict(sorted(scores.items()))


def scores_by_shape(pairs: Iterable[Pair], tagset: TagSet) -> dict[str, Score]:
    """Whole records, by the id of their record shape: empty for those that fit none."""
    scores: dict[str, Score] = defaultdict(Score)
    for number, (truth, guess) in enumerate(pairs):
        if truth.records is not None:
            true, guessed = _by_shape(truth, tagset), _by_shape(guess, tagset)
            for shape in true.keys() | guessed.keys():
                scores[shape].add(number, true[shape], guessed[shape])
    return dict(sorted(scores.items()))


def _by_shape(section: TaggedText, tagset: TagSet) -> dict[str, set[tuple[Tag, ...]]]:
    records = defaultdict(set)
    for record in section.records or ():
        tags = members_of(section, record)
        labels = {tag[2] for tag in tags}
        best = max(tagset.shapes, key=lambda s: (len(labels & {*s.labels}), -len(s.labels)), default=None)
        records[best.id if best and labels & {*best.labels} else ""].add(tags)
    return records


def summary(pairs: Sequence[Pair], accept_at: float = 0.9) -> dict[str, float | int | None]:
    """The headline scores, in per cent, and how many of the sections that reach the threshold are entirely right."""
    spans = span_score(pairs)
    shares = {
        "precision": spans.precision,
        "recall": spans.recall,
        "span_f1": spans.f1,
        "link_f1": link_score(pairs).f1,
    }
    confident = [entirely_right(truth, guess) for truth, guess in pairs if (guess.confidence or 0) >= accept_at]
    return {
        "sections": len(pairs),
        **{name: None if share is None else round(100 * share, 2) for name, share in shares.items()},
        "accepted": len(confident),
        "accepted_right": sum(confident),
    }
