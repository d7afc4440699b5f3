"""Tables as CSV: standard, or for Excel in the French and German manner."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from io import StringIO
from itertools import islice
from pathlib import Path

from annotation.formats.datasets.spool import Spool, as_text, fits_a_double
from annotation.formats.spreadsheet import csv_cell
from annotation.records.dates import ANY_MONTH
from annotation.records.tables import Value
from annotation.records.words import fold

BOM = "\ufeff"  # by which Excel knows UTF-8
AT_A_TIME = 500  # rows
# Text that Excel would turn into another number or into a date: "17.500", "1951-03", "12/13".
LOOKS_NUMERIC = re.compile(r"\d+(?:[ .,/-]+\d+)+\.?|0\d+|\d{16,}")
MONTH_AND_YEAR = re.compile(r"([^\W\d]{3,9}) \d{4}")  # would gain a first day that the book does not print
FULL_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def encoded(header: Sequence[str], rows: Iterable[Sequence[Value]], for_excel: bool) -> Iterator[bytes]:
    """Standard CSV, or with semicolons and decimal commas, a piece at a time."""
    spell = _continental if for_excel else csv_cell
    return _pieces(header, ([cell if cell is None else spell(cell) for cell in row] for row in rows), for_excel)


def write_table(path: Path, spool: Spool, for_excel: bool = False) -> None:
    header = [column.name for column in spool.table.columns]
    with path.open("wb") as stream:
        stream.writelines(
            _pieces(header, spool.rows([_continental if for_excel else csv_cell] * len(header)), for_excel)
        )


def _pieces(header: Sequence[str], rows: Iterator[Sequence[object]], for_excel: bool) -> Iterator[bytes]:
    yield BOM.encode() * for_excel
    lot: list[Sequence[object]] = [header]
    while lot:
        csv.writer(stream := StringIO(newline=""), delimiter=";" if for_excel else ",").writerows(lot)
        yield stream.getvalue().encode()
        lot = list(islice(rows, AT_A_TIME))


def _continental(value: Value) -> object:
    if isinstance(value, Decimal):
        return ("" if fits_a_double(value) else "'") + as_text(value).replace(".", ",")
    return "'" + value if isinstance(value, str) and _would_be_altered(value) else csv_cell(value)


def _would_be_altered(text: str) -> bool:
    if not text.rstrip(".")[-1:].isdigit():
        return False
    if month := MONTH_AND_YEAR.fullmatch(text):
        return fold(month[1]) in ANY_MONTH
    return bool(LOOKS_NUMERIC.fullmatch(text)) and not FULL_DATE.fullmatch(text)
