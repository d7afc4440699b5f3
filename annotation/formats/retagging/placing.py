"""Choosing among the places where known values stand, and saying which choices a person should check."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotation.formats.retagging.finding import DOUBTFUL, Finder, Place
from annotation.formats.retagging.table import Fact, KnownRow
from annotation.records import Context
from annotation.text import Record, Span, TaggedText

# Costs are in characters of distance between the values of one row.
CLAUSE_END = re.compile(r"[;；。]|\.\s+[A-ZÀ-Ý]")
CLAUSE_COST = 40
FIT_COST = (0, 15, 30, 60)
SHARING_COST = 50  # of a tag that another row has already: one date may govern two amounts
BESIDE = 12  # a currency, or 先生, this near to another value of its row needs no second look
MOST_TRIED = 30  # places of a row's rarest value


class Doubt(NamedTuple):
    label: str
    value: str
    verdict: str

    def __str__(self) -> str:
        return f"{self.label} “{self.value}”: {self.verdict}"


class Retagged(NamedTuple):
    tagged: TaggedText
    doubts: tuple[Doubt, ...]


Choice = dict[int, Place]  # for one row: the fact's index → its place


class Placer:
    def __init__(self, text: str, rows: Sequence[KnownRow], kinds: Mapping[str, str], context: Context) -> None:
        self.text, self.rows, self.kinds = text, rows, kinds
        finder = Finder(text, context)
        facts = {fact for row in rows for fact in row.facts}
        self.places = {fact: finder.find(fact.value, kinds.get(fact.label, "text")) for fact in facts}
        self.tags: dict[tuple[int, int], str] = {}
        self.taken = bytearray(len(text))
        self.chosen: dict[int, Choice] = {}

    def place_all(self) -> None:
        """The rows with the least choice go first, and narrow the choice of the rest."""
        for number in sorted(range(len(self.rows)), key=self._freedom):
            facts = self.rows[number].facts
            self.chosen[number] = choice = self._best(number)
            for at, place in choice.items():
                self.tags[place.start, place.end] = facts[at].label
                self.taken[place.start : place.end] = b"\1" * (place.end - place.start)

    def _freedom(self, number: int) -> tuple[bool, int, int]:
        facts = self.rows[number].facts
        counts = [len(self.places[fact]) for fact in facts if self.places[fact] and not self._is_currency(fact)]
        return not counts, min(counts, default=0), -len(counts)

    def _is_currency(self, fact: Fact) -> bool:
        return self.kinds.get(fact.label) == "currency"

    def _is_free(self, place: Place) -> bool:
        return self.taken.find(1, place.start, place.end) < 0

    def _options(self, fact: Fact) -> list[tuple[int, Place]]:
        return [
            (FIT_COST[place.fit] + (0 if free else SHARING_COST), place)
            for place in self.places[fact]
            if (free := self._is_free(place)) or self.tags.get(place[:2]) == fact.label
        ]

    def _distance(self, one: Place, other: Place) -> int:
        start, end = min(one.end, other.end), max(one.start, other.start)
        return end - start + CLAUSE_COST * len(CLAUSE_END.findall(self.text, start, end + 1))

    def _best(self, number: int) -> Choice:
        """Try each place of the row's rarest value, and gather the others around it."""
        facts = self.rows[number].facts
        options = {at: found for at, fact in enumerate(facts) if (found := self._options(fact))}
        order = sorted(options, key=lambda at: (self._is_currency(facts[at]), len(options[at])))
        if not order:
            return {}
        tried = []
        for cost, anchor in options[order[0]][:MOST_TRIED]:
            choice = {order[0]: anchor}
            for at in order[1:]:
                near = [
                    (extra + min(self._distance(place, mate) for mate in choice.values()), place)
                    for extra, place in options[at]
                    if not any(place.overlaps(mate) for mate in choice.values())
                ]
                if near:
                    extra, choice[at] = min(near)
                    cost += extra
            if self._is_currency(facts[order[0]]):
                cost += min((self._distance(anchor, amount) for amount in self._amounts()), default=0)
            tried.append((-len(choice), cost, self._out_of_order(number, anchor), anchor, choice))
        return min(tried, key=lambda attempt: attempt[:4])[-1]

    def _amounts(self) -> list[Place]:
        return [Place(*place) for place, label in self.tags.items() if self.kinds.get(label) == "amount"]

    def _out_of_order(self, number: int, place: Place) -> int:
        """Tables are mostly keyed in the order of the text, which settles a tie."""
        return sum(
            (other < number) != (min(choice.values()) < place) for other, choice in self.chosen.items() if choice
        )

    def doubts(self) -> list[Doubt]:
        found = []
        for number, row in enumerate(self.rows):
            choice = self.chosen[number]
            for at, fact in enumerate(row.facts):
                if at not in choice:
                    found.append(Doubt(*fact, "not found"))
                elif choice[at].fit == DOUBTFUL:
                    found.append(Doubt(*fact, "found only roughly"))
                elif not self._is_settled(row, choice, at):
                    found.append(Doubt(*fact, "found more than once"))
        return list(dict.fromkeys(found))

    def _is_settled(self, row: KnownRow, choice: Choice, at: int) -> bool:
        """Printed once; a mere unit beside its value; or tagged in each place, and a record tells them apart."""
        fact, place = row.facts[at], choice[at]
        others = [other for other in self.places[fact] if other != place]
        if not others:
            return True
        if self._is_currency(fact) or (self.kinds.get(fact.label, "text") == "text" and len(fact.value) <= 2):
            mates = [mate for mate in choice.values() if mate != place] or self._amounts()
            return any(self._distance(place, mate) <= BESIDE for mate in mates)
        if any(map(self._is_free, others)):
            return False
        alike = all(self.tags.get(other[:2], fact.label) == fact.label for other in others)
        return alike or self._anchored(row) or all(self._anchored_at(other) for other in others)

    def _anchored(self, row: KnownRow) -> bool:
        return any(len(self.places[fact]) == 1 for fact in row.facts)

    def _anchored_at(self, place: Place) -> bool:
        owners = (self.rows[n] for n, choice in self.chosen.items() if any(map(place.overlaps, choice.values())))
        return all(map(self._anchored, owners))


def retag(text: str, rows: Sequence[KnownRow], kinds: Mapping[str, str], context: Context) -> Retagged:
    """Tag the rows' values in the text. A doubtful value gets its likeliest place, for a person to confirm."""
    placer = Placer(text, rows, kinds, context)
    placer.place_all()
    index = {place: at for at, place in enumerate(sorted(placer.tags))}
    spans = tuple(Span(*place, placer.tags[place]) for place in index)
    groups = {
        tuple(sorted(index[place.start, place.end] for place in choice.values()))
        for number, choice in placer.chosen.items()
        if choice and rows[number].is_record
    }
    records = tuple(map(Record, sorted(groups))) if any(row.is_record for row in rows) else None
    return Retagged(TaggedText(text, spans, records), tuple(placer.doubts()))
