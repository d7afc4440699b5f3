"""How far two people's tags on the same sections agree.

The figure for tags and links is the pairwise F-measure, twice the shared over the sum of both people's. It needs no
count of the tags that neither made, which chance-corrected figures do. Cohen's kappa is given too, over words.
"""

from collections import Counter
from collections.abc import Hashable
from itertools import combinations
from typing import NamedTuple

from annotation.text import Span, TaggedText
from annotation.text.edit import carry, follow
from annotation.text.tokens import tokenize


class Tag(NamedTuple):
    """All that a tag gives a dataset. Two readings of a digit make two different tags."""

    place: tuple[int, int] | None  # in the text that both readings are compared on
    label: str
    printed: str
    typed: str | None
    uncertain: bool


class Reading:
    """One person's tags, in a form that can be compared with another's who has corrected the text."""

    def __init__(self, tagged: TaggedText, common_text: str) -> None:
        moved = follow(tagged.text, common_text)
        self.tags = [Tag(moved(s.start, s.end), s.label, tagged.printed(s), s.typed, s.uncertain) for s in tagged.spans]
        self.records = [
            (frozenset(self.tags[index] for index in record.spans), frozenset(record.attributes.items()))
            for record in tagged.records or ()
        ]
        # A record of one tag and no attributes says no more than the tag.
        self.telling = {(tags, attributes) for tags, attributes in self.records if len(tags) > 1 or attributes}

    @property
    def links(self) -> set[frozenset[Tag]]:
        return {frozenset(link) for tags, _ in self.records for link in combinations(tags, 2)}


def identical(one: TaggedText, other: TaggedText) -> bool:
    first, second = Reading(one, other.text), Reading(other, other.text)
    return first.tags == second.tags and first.telling == second.telling


class Overlap(NamedTuple):
    shared: int = 0
    made: int = 0  # by both people together

    def plus(self, one: set[Hashable], other: set[Hashable]) -> "Overlap":
        return Overlap(self.shared + len(one & other), self.made + len(one) + len(other))

    @property
    def unshared(self) -> int:
        return self.made - 2 * self.shared

    @property
    def share(self) -> float | None:
        return 2 * self.shared / self.made if self.made else None


class Agreement:
    def __init__(self) -> None:
        self.sections = self.identical = 0
        self.tags = self.links = Overlap()
        self.labels: dict[str, Overlap] = {}
        self.words: Counter[tuple[str, str]] = Counter()

    def add(self, one: TaggedText, other: TaggedText) -> None:
        first, second = Reading(one, other.text), Reading(other, other.text)
        self.sections += 1
        self.identical += identical(one, other)
        self.tags = self.tags.plus({*first.tags}, {*second.tags})
        self.links = self.links.plus({*first.links}, {*second.links})
        for label in {tag.label for tag in first.tags + second.tags}:
            ones, others = ([tag for tag in reading.tags if tag.label == label] for reading in (first, second))
            self.labels[label] = self.labels.get(label, Overlap()).plus({*ones}, {*others})
        at_first, at_second = _labels_by_offset(carry(one, other.text).spans), _labels_by_offset(other.spans)
        self.words.update((at_first.get(start, ""), at_second.get(start, "")) for start, _ in tokenize(other.text))

    @property
    def kappa(self) -> float | None:
        total = self.words.total()
        ones, others = Counter[str](), Counter[str]()
        for (one, other), count in self.words.items():
            ones[one] += count
            others[other] += count
        by_chance = sum(ones[label] * others[label] for label in ones)
        same = sum(self.words[label, label] for label in ones)
        return (same * total - by_chance) / (total**2 - by_chance) if total**2 > by_chance else None


def _labels_by_offset(spans: tuple[Span, ...]) -> dict[int, str]:
    return {offset: span.label for span in spans for offset in range(span.start, span.end)}
