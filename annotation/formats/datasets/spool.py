"""A table's rows on disk, so that every writer can stream them.

Most cells repeat one above them. So rows are kept in lots, column by column, each value once, and a writer spells a
value once for the whole lot.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, count
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from annotation.records.tables import Table, Value

T = TypeVar("T")
EXACT_DIGITS = 15  # Excel and Stata hold numbers as doubles
LOT = 5000  # rows


def fits_a_double(number: Decimal) -> bool:
    return len(number.normalize().as_tuple().digits) <= EXACT_DIGITS


def as_text(value: Value) -> str:
    return "" if value is None else f"{value:f}" if isinstance(value, Decimal) else str(value)


class Spool:
    def __init__(self, table: Table, folder: Path) -> None:
        self.table = table
        self.path = folder / f"{table.name}.rows"
        self.stream = self.path.open("wb")
        self.waiting: list[Sequence[Value]] = []
        # These are complete once the spool is closed.
        self.count = 0
        self.decimals = [0] * len(table.columns)  # the most that each column holds
        self.widths = [1] * len(table.columns)  # likewise, in bytes of text
        self.too_long: set[int] = set()  # columns with a number that a double would round

    def add(self, rows: Iterable[Sequence[Value]]) -> None:
        self.waiting += rows
        if len(self.waiting) >= LOT:
            self._write_lot()

    def close(self) -> None:
        if self.waiting:
            self._write_lot()
        self.stream.close()

    def _write_lot(self) -> None:
        rows, self.waiting = self.waiting, []
        lot = [self._coded(place, cells) for place, cells in enumerate(zip(*rows, strict=True))]
        self.stream.write(msgspec.json.encode(lot) + b"\n")
        self.count += len(rows)

    def _coded(self, place: int, cells: Sequence[Value]) -> tuple[list[Any], list[int]]:
        """A column's distinct values, and for each cell its place among them."""
        kind = self.table.columns[place].type
        known: dict[Any, int] = defaultdict(count().__next__)
        # Numbers as text, since 1.0 and 1 are equal but are not written alike.
        codes = list(map(known.__getitem__, msgspec.to_builtins(cells) if kind == "number" else cells))
        values = [None if value == "" else value for value in known]
        texts: Iterable[str] = filter(None, values) if kind == "string" else ()
        if kind == "number":
            numbers = list(map(Decimal, filter(None, values)))
            self.decimals[place] = max([self.decimals[place], *(-int(each.as_tuple().exponent) for each in numbers)])
            if not all(map(fits_a_double, numbers)):
                self.too_long.add(place)
            texts = map(as_text, numbers)
        self.widths[place] = max([self.widths[place], *map(len, map(str.encode, texts))])
        return values, codes

    def rows(self, spellings: Sequence[Callable[[Value], T]]) -> Iterator[tuple[T, ...]]:
        """Each row, with every cell as its column's function spells it. An empty cell is None to them."""
        with self.path.open("rb") as stream:
            yield from chain.from_iterable(zip(*self._spelt(line, spellings), strict=True) for line in stream)

    def _spelt(self, line: bytes, spellings: Sequence[Callable[[Value], T]]) -> Iterator[Iterator[T]]:
        for column, spell, (values, codes) in zip(
            self.table.columns, spellings, msgspec.json.decode(line), strict=True
        ):
            if column.type == "number":
                values = [value and Decimal(value) for value in values]
            yield map(list(map(spell, values)).__getitem__, codes)
