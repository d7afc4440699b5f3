"""Records as tables: one for each record shape, or all in one. Every row says where it comes from."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from annotation.presets.schema import Label, TagSet, tells_of_personnel
from annotation.records.results import Cell, Interpretation, Row
from annotation.text import SectionData

Value = str | int | Decimal | None
REVIEWED = ("verified", "accepted")
NUMERIC = ("amount", "count", "duration")
AROUND = 40  # characters of the passage on either side of a record
LONGEST_PASSAGE = 1000
LONGEST_NAME = 22  # leaves room for a suffix within Stata's 32 characters


class Column(Struct, frozen=True):
    name: str
    description: str
    type: Literal["string", "integer", "number"] = "string"


class Table(Struct, frozen=True):
    name: str
    title: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()


class Sourced(Struct, frozen=True):
    """A section with its meaning, and with all that a citation needs."""

    section: SectionData
    meaning: Interpretation
    model: str = ""  # the version that tagged it, where no person has
    author: str = ""
    document: str = ""
    company_id: int | None = None
    link: str = ""

    def record_id(self, place: int) -> str:
        # With letters, since a spreadsheet takes "17-2" for a date.
        return f"s{self.section.id}r{place + 1}"


COMPANY_ID = Column("company_id", "The company's permanent number, the same in every edition", "integer")
LEADING = (
    Column("company", "The company's name as printed"),
    COMPANY_ID,
    Column("edition", "The year of the edition", "integer"),
    Column("page", "The printed number of the page on which the section begins"),
    Column("section", "The section type"),
    Column("heading", "The section's heading as printed, which tells the auditors from the board"),
    Column("shape", "The kind of record"),
)
ISSUER = (Column("stock_code", "The issuer's stock code"), Column("short_name", "The issuer's short name"))
TRAILING = (
    Column("inferred", "The columns whose value is not printed as such, but follows from context or period"),
    Column("flags", "Failed checks and other cautions; the codebook lists them"),
    Column("status", "verified by a person, accepted from the machine, or another status, which is unreviewed"),
    Column("confidence", "The machine's probability that the whole section is right; empty for a person's", "number"),
    Column("model", "The version of the model whose tags these are"),
    Column("author", "The person whose tags these are"),
    Column("note", "A person's note on the record"),
    Column("passage", "The words that the record was read from"),
    Column("document", "The title of the book"),
    Column("record_id", "s, the section's number, r, and the record's place in the section"),
    Column("scan", "The section beside its scan, in the workbench"),
)
FLAGS = {
    "unreviewed": "Neither verified by a person nor accepted from the machine",
    "unlinked": "The tag belongs to no record",
    "typed:FIELD": "A person typed the value, which overrules the printed one",
    "uncertain:FIELD": "A person doubts the value",
    "also:AMOUNT": "The same amount, as printed in a second currency",
    "failed:CHECK": "The check fails",
    "so-printed:CHECK": "The check fails, and a person has confirmed that the book prints it so",
}
VALUE_NOTES = {
    "amount": "exact, in the currency beside it",
    "date": "as precise as printed: 1949, 1951-03 or 1947-03-28",
    "duration": "in years",
    "currency": "as a code of the project's list",
}


class Names:
    """Hands out column and table names that are distinct, and legal in every format."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)

    def claim(self, wanted: str, suffixes: Sequence[str] = ("",), longest: int = LONGEST_NAME) -> str:
        letters = unicodedata.normalize("NFKD", wanted.lower()).encode("ascii", "ignore").decode()
        stem = re.sub("[^a-z0-9]+", "_", letters).strip("_")
        stem = (stem if stem[:1].isalpha() else f"field_{stem}".rstrip("_"))[:longest]
        name, number = stem, 1
        while any(name + suffix in self.taken for suffix in suffixes):
            number += 1
            name = f"{stem[: longest - 3]}_{number}"
        self.taken.update(name + suffix for suffix in suffixes)
        return name


class RecordTable:
    """The columns for some labels and attributes, and the rows under them."""

    def __init__(self, labels: Iterable[Label], attributes: Iterable[str]) -> None:
        names = Names(column.name for column in LEADING + ISSUER + TRAILING)
        self.places: dict[str, tuple[int, str, str]] = {}  # label → its first column, its name and its kind
        self.attributes: dict[str, int] = {}
        columns = list(LEADING)
        for label in labels:
            if label.id not in self.places:
                name = names.claim(label.id, ("", "_printed", "_currency", "_year"))
                self.places[label.id] = (len(columns), name, label.kind)
                columns += _columns_of(label, name)
        for attribute in dict.fromkeys(attributes):
            self.attributes[attribute] = len(columns)
            columns.append(Column(names.claim(f"which_{attribute}"), f"“{attribute}”, where a person has marked it"))
        self.issuer: dict[str, int] = {}
        for column in ISSUER if tells_of_personnel(self.places) else ():
            self.issuer[column.name] = len(columns)
            columns.append(column)
        self.columns = (*columns, *TRAILING)
        self.width = len(columns)

    def row(self, item: Sourced, place: int) -> list[Value]:
        section, row = item.section, item.meaning.rows[place]
        page = None if section.page in (None, "") else str(section.page)
        values: list[Value] = [section.company, item.company_id, section.year, page, section.type, section.heading]
        values.append(row.shape)
        values += [None] * (self.width - len(values))
        inferred = []
        for cell in row.cells:
            if cell.label in self.places:
                first, name, kind = self.places[cell.label]
                _fill(values, first, kind, cell)
                inferred += [name] * cell.inferred + [f"{name}_currency"] * cell.currency_inferred
        record = None if row.record is None or not section.tagged.records else section.tagged.records[row.record]
        for attribute, choice in record.attributes.items() if record else ():
            if attribute in self.attributes:
                values[self.attributes[attribute]] = choice
        for name, column in self.issuer.items():
            values[column] = str(section.extra.get(name) or "")
        confidence = section.tagged.confidence
        return [
            *values,
            "; ".join(dict.fromkeys(inferred)),
            "; ".join(flags_of(item, row)),
            section.status,
            None if confidence is None else Decimal(int(confidence * 10_000)).scaleb(-4),  # never rounded up to 0.9
            item.model,
            item.author,
            record.note if record else "",
            _passage(section, row),
            item.document,
            item.record_id(place),
            item.link,
        ]


def _columns_of(label: Label, name: str) -> list[Column]:
    title = label.title or label.id
    note = VALUE_NOTES.get(label.kind, "as read")
    columns = [
        Column(f"{name}_printed", f"{title}, as printed"),
        Column(name, f"{title}, {note}", "number" if label.kind in NUMERIC else "string"),
    ]
    if label.kind == "amount":
        columns.append(Column(f"{name}_currency", f"The currency of {name}"))
    if label.kind == "date":
        columns.append(Column(f"{name}_year", f"The year of {name}", "integer"))
    return columns


def _fill(values: list[Value], first: int, kind: str, cell: Cell) -> None:
    if values[first] is not None:
        if kind == "text" and cell.printed != values[first]:  # two given names, or two posts
            values[first : first + 2] = f"{values[first]}; {cell.printed}", f"{values[first + 1]}; {cell.value}"
        return
    values[first] = cell.printed
    values[first + 1] = Decimal(cell.value) if cell.value and kind in NUMERIC else cell.value
    if kind == "amount":
        values[first + 2] = cell.currency
    elif kind == "date" and cell.value:
        values[first + 2] = int(cell.value[:4])


def flags_of(item: Sourced, row: Row) -> list[str]:
    flags = [] if item.section.status in REVIEWED else ["unreviewed"]
    if row.record is None:
        flags.append("unlinked")
    own = set()
    for cell in row.cells:
        if cell.span is not None:
            own.add(cell.span)
            span = item.section.tagged.spans[cell.span]
            flags += [f"typed:{cell.label}"] * bool(span.typed) + [f"uncertain:{cell.label}"] * span.uncertain
            flags += [f"also:{cell.also}"] * bool(cell.also)
    for found in item.meaning.failures:
        if not own.isdisjoint(found.spans):
            flags.append(f"{'so-printed' if found.dismissed else 'failed'}:{found.check}")
    return list(dict.fromkeys(flags))


def extent(section: SectionData, row: Row) -> tuple[int, int]:
    spans = [section.tagged.spans[cell.span] for cell in row.cells if cell.span is not None]
    return min(span.start for span in spans), max(span.end for span in spans)


def _passage(section: SectionData, row: Row) -> str:
    text = section.tagged.text
    start, end = extent(section, row)
    left = 0 if start <= AROUND else text.find(" ", start - AROUND, start) + 1 or start - AROUND
    right = len(text) if end + AROUND >= len(text) else max(text.rfind(" ", end, end + AROUND), end)
    right = min(right, left + LONGEST_PASSAGE)
    return "… " * (left > 0) + " ".join(text[left:right].split()) + " …" * (right < len(text))


def live_labels(tagset: TagSet) -> list[Label]:
    """The labels that rows can hold, the date that the edition lends to the present capital among them."""
    labels = [label for label in tagset.labels if not label.merged_into]
    ids = {label.id for label in labels}
    if "last-amount" in ids and "last-date" not in ids:
        labels.append(Label("last-date", "date", "Date of the present capital"))
    return labels


def table_of(tagsets: Iterable[TagSet]) -> RecordTable:
    tagsets = list(tagsets)
    return RecordTable(
        (label for tagset in tagsets for label in live_labels(tagset)),
        (name for tagset in tagsets for shape in tagset.shapes for name in shape.attributes),
    )


def records_table(tagsets: Iterable[TagSet], items: Iterable[Sourced]) -> tuple[list[str], Iterator[list[Value]]]:
    """The header and the rows of one table that holds the records of every type."""
    table = table_of(tagsets)
    rows = (table.row(item, place) for item in items for place in range(len(item.meaning.rows)))
    return [column.name for column in table.columns], rows
