"""A dataset as an Excel workbook.

openpyxl makes the workbook with empty sheets, and the rows are put into its XML here: the libraries take several
microseconds for a cell, and a dataset has tens of millions.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from annotation.formats.datasets.spool import Spool, as_text, fits_a_double
from annotation.records.tables import Value

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
LONGEST_TEXT = 32_767
WIDE = ("company", "name", "passage", "description")
ROW_NUMBER = "\0"  # stands for it in a cell's address, until the row is written
# What XML cannot hold is written as _x001B_, and text that looks like that is guarded likewise.
ESCAPED = re.compile("[&<>\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


class Styles(NamedTuple):
    bold: int
    whole: int  # with separators of thousands


def write_workbook(archive: ZipFile, folder: Path, spools: Sequence[Spool], datasheet: str) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    first = workbook.create_sheet("datasheet")
    first.column_dimensions["A"].width = 120
    bold, whole = WriteOnlyCell(first), WriteOnlyCell(first)
    bold.font, whole.number_format = Font(name="Calibri", size=11, bold=True), "#,##0"
    styles = Styles(bold.style_id, whole.style_id)
    contents: list[Iterable[Sequence[str]]] = [
        [[_text("A", line.lstrip("# "), styles.bold * line.startswith("#"))] for line in datasheet.splitlines()]
    ]
    for spool in spools:
        names = {get_column_letter(place): column.name for place, column in enumerate(spool.table.columns, 1)}
        header = [_text(letter, name, styles.bold) for letter, name in names.items()]
        rows = spool.rows([partial(_cell, letter, styles) for letter in names])
        # A table that is longer than a sheet goes on in the next.
        for part, _ in enumerate(range(0, spool.count or 1, SHEET_ROWS), 1):
            sheet = workbook.create_sheet(spool.table.name + (f" {part}" if part > 1 else ""))
            sheet.freeze_panes = "A2"
            for letter, name in names.items():
                sheet.column_dimensions[letter].width = 40 if name in WIDE else 19
            contents.append(chain([header], islice(rows, SHEET_ROWS)))
    workbook.save(empty := BytesIO())
    filling = {sheet.path.lstrip("/"): rows for sheet, rows in zip(workbook.worksheets, contents, strict=True)}
    with ZipFile(empty) as parts:
        for name in parts.namelist():
            if name not in filling:
                archive.writestr(name, parts.read(name))
                continue
            # By way of a file, whose size tells whether it needs ZIP64, which some programs do not read.
            with (path := folder / "sheet.xml").open("w", encoding="utf-8", newline="") as stream:
                stream.writelines(_filled(parts.read(name).decode(), filling[name]))
            archive.write(path, name)
            path.unlink()


def _filled(sheet: str, rows: Iterable[Sequence[str]]) -> Iterator[str]:
    head, tail = re.split("<sheetData ?/>|<sheetData></sheetData>", sheet)
    yield f"{head}<sheetData>"
    for number, cells in enumerate(rows, 1):
        yield f'<row r="{ROW_NUMBER}">{"".join(cells)}</row>'.replace(ROW_NUMBER, str(number))
    yield f"</sheetData>{tail}"


def _cell(letter: str, styles: Styles, value: Value) -> str:
    if value is None:
        return ""
    if isinstance(value, str) or (isinstance(value, Decimal) and not fits_a_double(value)):
        return _text(letter, as_text(value))
    style = f' s="{styles.whole}"' * (isinstance(value, Decimal) and value == int(value))
    return f'<c r="{letter}{ROW_NUMBER}"{style}><v>{as_text(value)}</v></c>'


def _text(letter: str, text: str, style_id: int = 0) -> str:
    """A cell that is never a formula, whatever it begins with."""
    text = ESCAPED.sub(_escape, text[:LONGEST_TEXT])
    style, space = f' s="{style_id}"' if style_id else "", ' xml:space="preserve"' * (text != text.strip())
    return f'<c r="{letter}{ROW_NUMBER}"{style} t="inlineStr"><is><t{space}>{text}</t></is></c>'


def _escape(found: re.Match[str]) -> str:
    return ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"
