"""Tables for Excel: as CSV in the French and German manner, and as a workbook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from annotation.formats.datasets.spool import Spool, fits_a_double
from annotation.formats.spreadsheet import write_csv
from annotation.records.dates import ANY_MONTH
from annotation.records.tables import Table, Value
from annotation.records.words import fold

BOM = "\ufeff"
SHEET_ROWS = 1_048_575  # Excel's limit, less the header
# Text that Excel would turn into another number or into a date: "17.500", "1951-03", "12/13".
LOOKS_NUMERIC = re.compile(r"\d+(?:[ .,/-]+\d+)+\.?|0\d+|\d{16,}")
MONTH_AND_YEAR = re.compile(r"([^\W\d]{3,9}) \d{4}")  # would gain a first day that the book does not print
FULL_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def write_rows(stream: TextIO, rows: Iterable[Sequence[Value]], for_excel: bool) -> None:
    """Standard CSV, or with semicolons and decimal commas. Excel also needs the file to begin with `BOM`."""
    lines: Iterator[Sequence[Any]] = (
        ([_continental(value) for value in row] for row in rows) if for_excel else iter(rows)
    )
    write_csv(stream, next(lines), lines, ";" if for_excel else ",")


def _continental(value: Value) -> Value:
    if isinstance(value, Decimal):
        return ("" if fits_a_double(value) else "'") + f"{value:f}".replace(".", ",")
    return "'" + value if isinstance(value, str) and _would_be_altered(value) else value


def _would_be_altered(text: str) -> bool:
    if not text.rstrip(".")[-1:].isdigit():
        return False
    if month := MONTH_AND_YEAR.fullmatch(text):
        return fold(month[1]) in ANY_MONTH
    return bool(LOOKS_NUMERIC.fullmatch(text)) and not FULL_DATE.fullmatch(text)


def write_workbook(path: Path, spools: Sequence[Spool], datasheet: str) -> None:
    from xlsxwriter import Workbook

    # ZIP64 is used only by a workbook that needs it.
    with Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": path.parent}) as workbook:
        bold, whole = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "#,##0"})
        sheet = workbook.add_worksheet("datasheet")
        sheet.set_column(0, 0, 120)
        for number, line in enumerate(datasheet.splitlines()):
            sheet.write_string(number, 0, line.lstrip("# "), bold if line.startswith("#") else None)
        for name, table, rows in _sheets(spools):
            sheet = workbook.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for place, column in enumerate(table.columns):
                sheet.set_column(
                    place, place, 40 if column.name in ("company", "name", "passage", "description") else 19
                )
                sheet.write_string(0, place, column.name, bold)
            for number, row in enumerate(rows, 1):
                for place, value in enumerate(row):
                    if value is None:
                        continue
                    # Never `write`, which makes a formula of "=…"; and XlsxWriter takes "<r>…</r>" for its own markup.
                    if isinstance(value, str):
                        sheet.write_string(number, place, value + " " * value.endswith("</r>"))
                    elif isinstance(value, int):
                        sheet.write_number(number, place, value)
                    elif fits_a_double(value):
                        sheet.write_number(number, place, value, whole if value == int(value) else None)
                    else:
                        sheet.write_string(number, place, f"{value:f}")


def _sheets(spools: Sequence[Spool]) -> Iterator[tuple[str, Table, Iterator[list[Value]]]]:
    """A table that is longer than a sheet goes on in the next."""
    for spool in spools:
        rows = iter(spool)
        for part, _ in enumerate(range(0, spool.count or 1, SHEET_ROWS), 1):
            yield spool.table.name + (f" {part}" if part > 1 else ""), spool.table, islice(rows, SHEET_ROWS)
