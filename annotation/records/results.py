"""What the tags of a section mean."""

from msgspec import Struct


class Context(Struct, frozen=True):
    """What is known about a section from outside its text."""

    language: str = ""
    year: int | None = None  # of the edition
    founded: str | None = None  # the company's founding date, where another section gives it
    doubtful: tuple[tuple[int, int], ...] = ()  # character ranges that the OCR was unsure of


class Cell(Struct, frozen=True, omit_defaults=True):
    """One field of a record."""

    label: str
    printed: str  # empty where the value is inferred from outside the text
    value: str | None
    span: int | None = None  # index into the section's spans
    inferred: bool = False


class Row(Struct, frozen=True, omit_defaults=True):
    shape: str  # the id of the record shape that fits best; empty where none does
    cells: tuple[Cell, ...]
    record: int | None = None  # index into the section's records; None for a tag in no record


class Failure(Struct, frozen=True, omit_defaults=True):
    """A failed check, an unreadable value or a doubtful digit."""

    check: str  # which kind, such as "unreadable" or "shares-times-par"
    key: str  # names this one failure, and survives edits elsewhere in the section
    message: str
    spans: tuple[int, ...] = ()
    dismissed: bool = False  # a person passed it as "so printed"


class Interpretation(Struct, frozen=True):
    values: tuple[str | None, ...]  # one per span
    rows: tuple[Row, ...]
    failures: tuple[Failure, ...]
