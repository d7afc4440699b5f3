"""A table's rows on disk, so that every writer can stream them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

import msgspec

from annotation.records.tables import Table, Value

EXACT_DIGITS = 15  # Excel and Stata hold numbers as doubles


def fits_a_double(number: Decimal) -> bool:
    return len(number.normalize().as_tuple().digits) <= EXACT_DIGITS


class Spool:
    def __init__(self, table: Table, folder: Path) -> None:
        self.table = table
        self.path = folder / f"{table.name}.rows"
        self.stream = self.path.open("wb")
        self.count = 0
        self.numbers = [place for place, column in enumerate(table.columns) if column.type == "number"]
        self.decimals = dict.fromkeys(self.numbers, 0)  # the most that each column of numbers holds
        self.too_long: set[int] = set()  # columns with a number that a double would round

    def add(self, row: Sequence[Value]) -> None:
        for place in self.numbers:
            if isinstance(number := row[place], Decimal):
                self.decimals[place] = max(self.decimals[place], -int(number.as_tuple().exponent))
                if not fits_a_double(number):
                    self.too_long.add(place)
        self.stream.write(msgspec.json.encode([None if value == "" else value for value in row]) + b"\n")
        self.count += 1

    def close(self) -> None:
        self.stream.close()

    def __iter__(self) -> Iterator[list[Value]]:
        with self.path.open("rb") as stream:
            for line in stream:
                row = msgspec.json.decode(line)
                for place in self.numbers:
                    if row[place] is not None:
                        row[place] = Decimal(row[place])
                yield row
