"""Tables as people keep them: CSV with any separator, and XLSX."""

import csv
import datetime
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import TextIO

from annotation.formats.bundle import ZIP_FAULTS
from annotation.formats.source import LONGEST_VALUE, Source

MAY_COMPUTE = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
NUMBER = re.compile(r"-\d+([.,]\d+)?")
SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # rows: a title and remarks may stand above it
LARGEST_WORKBOOK = 1 << 30  # bytes, unpacked

Rows = Iterator[tuple[int, list[str]]]
IsHeader = Callable[[list[str]], bool]

csv.field_size_limit(LONGEST_VALUE)


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table in which no cell becomes a formula. Open files with `newline=""`."""
    csv.writer(stream).writerows(map(csv_cell, row) for row in chain([header], rows))


def csv_cell(cell: object) -> object:
    if isinstance(cell, str):
        return "'" + cell if MAY_COMPUTE.match(cell) and not NUMBER.fullmatch(cell) else cell
    return format(cell, "f") if isinstance(cell, Decimal) else cell


def is_workbook(source: Source) -> bool:
    if not zipfile.is_zipfile(source.path):
        return False
    try:
        with zipfile.ZipFile(source.path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except ZIP_FAULTS:
        return False


def read_table(source: Source, is_header: IsHeader, wanted: str) -> Iterator[list[str]]:
    """The header, then each row that is not empty, at the header's width. `wanted` describes the header."""
    header: list[str] = []
    for number, cells in (_workbook_rows if is_workbook(source) else _csv_rows)(source, is_header):
        source.position = f"row {number}"
        while cells and not cells[-1].strip():
            cells.pop()
        if not header:
            header = [cell.strip() for cell in cells]
            yield header
        elif len(cells) > len(header):
            raise source.error(
                "this row has more cells than the header. Name every column, and quote cells that hold the separator"
            )
        elif cells and [cell.strip() for cell in cells] != header:
            yield cells + [""] * (len(header) - len(cells))
    if not header:
        source.position = ""
        raise source.error(f"no header row was found. The table needs {wanted}")


def _from_header(rows: Rows, is_header: IsHeader) -> Rows:
    for number, cells in islice(rows, HEADER_WITHIN):
        if is_header(cells):
            yield number, cells
            yield from rows
            return


def _csv_rows(source: Source, is_header: IsHeader) -> Rows:
    with source.open_text() as stream:

        def width(separator: str) -> int:
            stream.seek(0)
            header = next(_from_header(enumerate(csv.reader(stream, delimiter=separator)), is_header), (0, []))
            return len(header[1])

        number = 0
        try:
            separator = max(SEPARATORS, key=width)
            # A table of one column has no separator, and its commas are text.
            separator = separator if width(separator) > 1 else "\x1f"
            stream.seek(0)
            rows = enumerate(csv.reader(stream, delimiter=separator, strict=True), 1)
            for number, cells in _from_header(rows, is_header):
                yield number, [cell[1:] if cell[:1] == "'" and csv_cell(cell[1:]) == cell else cell for cell in cells]
        except csv.Error as error:
            source.position = f"row {number + 1}"
            raise source.error(f"the quotation marks do not pair up ({error}). Save the table again as CSV") from None


def _workbook_rows(source: Source, is_header: IsHeader) -> Rows:
    """The rows of the first sheet that has the header."""
    from openpyxl import load_workbook

    with zipfile.ZipFile(source.path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK:
            raise source.error(f"the workbook unpacks to over {LARGEST_WORKBOOK >> 30} GB. Save it as CSV")
    found = False
    with source.path.open("rb") as stream:
        try:
            for sheet in load_workbook(stream, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs state a wrong size
                cells = ([_cell_text(cell) for cell in row] for row in sheet.iter_rows())
                rows = _from_header(enumerate(cells, 1), is_header)
                if header := next(rows, None):
                    if found:
                        source.notes.add("Sheets left out, since only the first table is read", sheet.title)
                        continue
                    found = True
                    yield header
                    yield from rows
        except Exception as error:  # openpyxl has no error type of its own for a damaged file
            raise source.error("the workbook is damaged. Open it and save it again") from error


def _cell_text(cell: object) -> str:
    value = getattr(cell, "value", None)
    if isinstance(value, datetime.datetime):
        # A month typed into a spreadsheet is stored as its first day; only the cell's format tells.
        shows_day = "d" in re.sub(r"\[.*?\]", "", getattr(cell, "number_format", "d").lower())
        return value.date().isoformat() if shows_day else f"{value:%Y-%m}"
    if isinstance(value, float):
        return format(Decimal(repr(value)).normalize(), "f")
    return "" if value is None else str(value).replace("_x000D_", "\r")
