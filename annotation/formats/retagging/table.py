"""Known values: a spreadsheet with a row per record or per value, or the JSON of CCKS 2019."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from annotation.formats.notes import Notes
from annotation.formats.section_table import column_key, field_of, without_point
from annotation.formats.source import Source
from annotation.formats.spreadsheet import read_table
from annotation.presets import Label

KEYS = ("id", "company", "year", "page")
CODE_COLUMNS = frozenset({"code", "stock code", "证券代码"})
BLANKS = frozenset({"", "-", "–", "—", "?", "n/a", "na", "nan", "null", "none", "#n/a"})
EXPONENT = re.compile(r"\d([.,]\d+)?[eE]\+\d\d?")  # how spreadsheets write a long number to CSV


class Fact(NamedTuple):
    label: str
    value: str


class KnownRow(NamedTuple):
    place: str  # in the table
    keys: dict[str, str]  # which section: id, company, code, year, page, file
    facts: tuple[Fact, ...]
    is_record: bool = True  # False where the table does not say what belongs together


class Columns:
    """Which label a column stands for: the one with that id or title. Without labels, each column is one."""

    def __init__(self, labels: Sequence[Label], chosen: Mapping[str, str], notes: Notes) -> None:
        self.open = not labels
        self.chosen, self.notes = chosen, notes
        names = ((name, label) for label in labels for name in (*re.split(r"[()]", label.title), label.title, label.id))
        self.labels = {column_key(name): label.merged_into or label.id for name, label in names if column_key(name)}

    def facts(self, cells: Mapping[str, object]) -> tuple[Fact, ...]:
        facts = []
        for column, cell in cells.items():
            value = "" if cell is None else str(cell).strip()
            if value.casefold() in BLANKS or not column:
                continue
            if EXPONENT.fullmatch(value):
                value = format(Decimal(value.replace(",", ".")), "f")
            label = self.chosen.get(column, column if self.open else self.labels.get(column_key(column)))
            if label:
                facts.append(Fact(label, value))
            else:
                self.notes.add("Values left out because their column is not a label", column)
                self.notes.unmapped[column] = None
        return tuple(facts)


def read_known(
    path: Path, name: str, labels: Sequence[Label], notes: Notes, chosen: Mapping[str, str] | None = None
) -> list[KnownRow]:
    """`chosen` maps columns to labels where their names do not tell."""
    source, columns = Source(path, name, notes), Columns(labels, chosen or {}, notes)
    read = _ccks if source.name.lower().endswith((".json", ".jsonl")) else _spreadsheet
    return [row for row in read(source, columns) if row.facts]


def _key_of(column: str) -> str | None:
    if column_key(column) in CODE_COLUMNS:
        return "code"
    return field if (field := field_of(column)) in KEYS else None


def _is_header(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1 and any(_key_of(cell) in ("id", "company", "code") for cell in cells)


def _spreadsheet(source: Source, columns: Columns) -> Iterator[KnownRow]:
    rows = read_table(source, _is_header, "a column “id” or “company”, and a column for each label")
    header = next(rows)
    if twice := next((column for column in header if column and header.count(column) > 1), None):
        raise source.error(f"two columns are named “{twice}”. Give each record a row of its own")
    key_of = {column: key for column in header if (key := _key_of(column))}
    named = {column_key(column): column for column in header}
    records: dict[object, KnownRow] = {}
    above: dict[str, str] = {}
    for row in rows:
        cells = dict(zip(header, row, strict=True))
        keys = {key: without_point(cell) for column, key in key_of.items() if (cell := cells.pop(column).strip())}
        # People name a company once and leave the cells under it empty.
        keys = above = keys if keys.keys() & {"id", "company", "code"} else above | keys
        if not {"label", "value"} <= named.keys():
            yield KnownRow(source.place, keys, columns.facts(cells))
            continue
        facts = columns.facts({cells[named["label"]].strip(): cells[named["value"]]})
        if record := cells.get(named.get("record", ""), "").strip():
            known = records.get((*keys.items(), record), KnownRow(source.place, keys, ()))
            records[*keys.items(), record] = known._replace(facts=known.facts + facts)
        else:
            yield KnownRow(source.place, keys, facts, is_record=False)
    yield from records.values()


def _ccks(source: Source, columns: Columns) -> Iterator[KnownRow]:
    """`{file name: {证券代码, 证券简称, 人事变动: [records]}}`."""
    for _, notices in source.json_objects():
        for file, notice in notices.items():
            source.position = file
            if not isinstance(notice, dict):
                raise source.error("expected CCKS 2019 JSON, with an object for each file name")
            keys = {key: str(cell) for column, cell in notice.items() if cell and (key := _key_of(column))}
            for records in (cell for cell in notice.values() if isinstance(cell, list)):
                for record in source.convert(records, list[dict[str, str | int | float | None]]):
                    yield KnownRow(source.place, keys | {"file": file}, columns.facts(record))
