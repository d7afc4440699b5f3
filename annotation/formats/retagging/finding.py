"""Where a known value stands in a text: in the same words, or printed otherwise with an equal value."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from annotation.records import Context, read_typed, read_value
from annotation.records.currencies import indexed
from annotation.records.words import fold
from annotation.text.tokens import tokenize

LONGEST = {"amount": 7, "date": 7, "count": 4, "duration": 4, "currency": 7}  # tokens
INITIAL = re.compile(r"\b[A-Z]\.$")  # "M." and "C.F.A." keep their last stop; that of "fr." may end the sentence
NEAR_ENOUGH = 85  # of 100, for words that the OCR damaged


class Place(NamedTuple):
    start: int
    end: int
    fit: int = 0  # 0: the same words; 1: an equal value; 2: a finer date; 3: doubtful

    def overlaps(self, other: "Place") -> bool:
        return self.start < other.end and other.start < self.end

    def inside(self, other: "Place") -> bool:
        return other.start <= self.start and self.end <= other.end and self[:2] != other[:2]


SAME, EQUAL, FINER, DOUBTFUL = range(4)


class Finder:
    def __init__(self, text: str, context: Context) -> None:
        self.text, self.context = text, context
        self.tokens = tokenize(text)
        self._mentions: dict[tuple[str, bool], dict[Place, set[str]]] = {}

    def find(self, value: str, kind: str) -> list[Place]:
        places = list(self._same_words(value, kind))
        if kind == "text":
            return places or self._nearly(value)
        wanted = read_typed(value, kind, self.context.language, self.context.currencies)
        mentions = self._mentions_of(kind, spelt=kind == "currency")
        equal = self._equal(mentions, wanted, kind)
        if not places and not equal and wanted:
            mentions = self._mentions_of(kind, spelt=True)  # slower, and seldom needed
            equal = self._equal(mentions, wanted, kind)
        # "5" is not found in "5 millions", nor "francs" in "nouveaux francs".
        whole = [place for place in places if not any(place.inside(mention) for mention in mentions)]
        whole += [p for p in equal if not any(p.overlaps(w) for w in whole) and not any(map(p.inside, mentions))]
        return sorted(whole or {place._replace(fit=DOUBTFUL) for place in places + equal})

    @cached_property
    def _folded(self) -> tuple[str, dict[int, int], dict[int, int]]:
        """The text's letters and digits, and the offsets in the text of the tokens that start and end in them."""
        words = [(word, start, end) for start, end in self.tokens if (word := fold(self.text[start:end]))]
        cuts = list(accumulate((len(word) for word, _, _ in words), initial=0))
        starts = {cut: start for cut, (_, start, _) in zip(cuts, words, strict=False)}
        ends = {cut: end for cut, (_, _, end) in zip(cuts[1:], words, strict=True)}
        return "".join(word for word, _, _ in words), starts, ends

    def _same_words(self, value: str, kind: str) -> Iterator[Place]:
        """Whole tokens that differ at most in case, accents, spacing and punctuation."""
        folded, starts, ends = self._folded
        wanted = fold(value)
        letters = [at for at, character in enumerate(value) if fold(character)]
        at = folded.find(wanted) if letters else -1
        while at >= 0:
            if at in starts and at + len(wanted) in ends:
                start, end = starts[at], ends[at + len(wanted)]
                before, after = value[: letters[0]], value[letters[-1] + 1 :]
                start -= len(before) * self.text.endswith(before, 0, start)
                end += len(after) * self.text.startswith(after, end)
                if self.text[start:end].split() == value.split():
                    yield Place(start, end, SAME)
                elif kind == "text" or not any(map(str.isdigit, value)):  # "2,5" is not "25"
                    yield Place(start, end, EQUAL)
            at = folded.find(wanted, at + 1)

    def _nearly(self, value: str) -> list[Place]:
        from rapidfuzz.fuzz import partial_ratio_alignment

        match = partial_ratio_alignment(value, self.text, score_cutoff=NEAR_ENOUGH) if len(value) > 4 else None
        touched = [t for t in self.tokens if t[0] < match.dest_end and match.dest_start < t[1]] if match else []
        return [Place(touched[0][0], touched[-1][1], DOUBTFUL)] if touched else []

    @staticmethod
    def _equal(mentions: dict[Place, set[str]], wanted: str | None, kind: str) -> list[Place]:
        places = [place for place, values in mentions.items() if wanted in values]
        if kind == "date" and wanted:
            finer = (place for place, values in mentions.items() if min(values).startswith(f"{wanted}-"))
            places += [place._replace(fit=FINER) for place in finer]
        return places

    def _mentions_of(self, kind: str, spelt: bool) -> dict[Place, set[str]]:
        """Each run of tokens that reads as a value of this kind, and has no word to spare."""
        if (kind, spelt) not in self._mentions:
            found: dict[Place, set[str]] = {}
            by_value: dict[frozenset[str], list[Place]] = defaultdict(list)
            for start, end in sorted(self._runs(kind, spelt), key=lambda run: run[1] - run[0]):
                values = self._read(self.text[start:end], kind)
                if not values:
                    continue
                if kind == "currency" and INITIAL.search(self.text, start, end + 1):
                    end += 1
                place = Place(start, end, EQUAL)
                alike = by_value[frozenset(values)]
                # The unit is part of "99 ans" and "fr. CFA", but not of an amount.
                shorter = sum(other.inside(place) for other in alike)
                if kind == "currency" or shorter <= (kind == "duration"):
                    alike.append(place)
                    found[place] = values
            self._mentions[kind, spelt] = found
        return self._mentions[kind, spelt]

    def _runs(self, kind: str, spelt: bool) -> Iterator[tuple[int, int]]:
        text, tokens = self.text, self.tokens
        figures = list(accumulate((text[start].isdigit() for start, _ in tokens), initial=0))
        words = [bool(fold(text[start:end])) for start, end in tokens]
        for first, (start, _) in enumerate(tokens):
            longest = LONGEST[kind] * (2 if self.context.language == "zh" else 1)
            if words[first] and (spelt or kind == "date" or text[start].isdigit()):
                for last in range(first, min(first + longest, len(tokens))):
                    if words[last] and (spelt or figures[last + 1] > figures[first]):
                        yield start, tokens[last][1]

    def _read(self, printed: str, kind: str) -> set[str]:
        context = self.context
        if kind == "currency":  # "fr" stands for several units
            naming = indexed(context.currencies).named(printed)
            return {unit.code for unit in naming.units} if naming else set()
        value = read_value(printed, kind, context.language, context.year, context.currencies)
        return {value} if value else set()
