"""What the tags of a section mean."""

from dataclasses import dataclass

from msgspec import Struct

from annotation.records.currencies import Currency


class Context(Struct, frozen=True):
    """What is known about a section from outside its text."""

    language: str = ""
    year: int | None = None  # of the edition
    founded: str | None = None  # the company's founding date, where another section gives it
    doubtful: tuple[tuple[int, int], ...] = ()  # character ranges that the OCR was unsure of
    heading: str = ""  # may state a scale: "Chiffre d'affaires (en millions de NF)"
    currencies: tuple[Currency, ...] = ()  # the project's own list; empty for the default one


class Cell(Struct, frozen=True, omit_defaults=True, gc=False):
    """One field of a record."""

    label: str
    printed: str  # empty where the value is inferred from outside the text
    value: str | None
    span: int | None = None  # index into the section's spans
    inferred: bool = False
    currency: str = ""  # of an amount
    currency_inferred: bool = False
    also: str = ""  # the same amount, as printed in a second currency


class Row(Struct, frozen=True, omit_defaults=True):
    shape: str  # the id of the record shape that fits best; empty where none does
    cells: tuple[Cell, ...]
    record: int | None = None  # index into the section's records; None for a tag in no record

    def cell(self, label: str) -> Cell | None:
        return next((cell for cell in self.cells if cell.label == label), None)


class Failure(Struct, frozen=True, omit_defaults=True):
    """A failed check, an unreadable value or a doubtful digit."""

    check: str  # which kind, such as "unreadable" or "shares-times-par"
    key: str  # names this one failure, and survives edits elsewhere in the section
    message: str  # in English; `gettext(MESSAGES[check]) % params` gives it in the reader's language
    spans: tuple[int, ...] = ()
    dismissed: bool = False  # a person passed it as "so printed"
    params: dict[str, str] = {}


@dataclass
class Interpretation:
    values: tuple[str | None, ...]  # one per span; a date that is only inferred is in the rows, where it is marked
    rows: tuple[Row, ...]  # a record that holds two amounts of one label gives two rows
    failures: tuple[Failure, ...]
