"""Stata's .dta, format 118 (Stata 14 and later).

The libraries that write it take a whole data frame in memory. The format is a header and rows of fixed width, so this
streams them instead.
"""

import struct
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from annotation.formats.datasets.spool import Spool, as_text
from annotation.records.tables import Value

LONG, DOUBLE, STRL = 65528, 65526, 32768  # other type codes are the width of a string
MISSING = {LONG: 2_147_483_621, DOUBLE: 2.0**1023}
WIDEST = 244  # longer text is stored once, outside the rows
RESERVED = {"byte", "double", "float", "if", "in", "int", "long", "using", "with"}


def write_stata(path: Path, spool: Spool) -> None:
    types = _types(spool)
    with path.open("wb") as stream:
        label = spool.table.title[:80].encode()
        stream.write(b"<stata_dta><header><release>118</release><byteorder>LSF</byteorder>")
        stream.write(b"<K>%b</K><N>%b</N>" % (struct.pack("<H", len(types)), struct.pack("<Q", spool.count)))
        stream.write(b"<label>%b%b</label><timestamp>\0</timestamp></header>" % (struct.pack("<H", len(label)), label))
        offsets = [0]
        for name, chunks in _parts(spool, types):
            offsets.append(stream.tell())
            stream.write(b"<%b>" % name)
            stream.writelines(chunks)
            stream.write(b"</%b>" % name)
        offsets.append(stream.tell())
        stream.write(b"</stata_dta>")
        offsets.append(stream.tell())
        stream.seek(offsets[1] + len(b"<map>"))
        stream.write(struct.pack("<14Q", *offsets))


def _types(spool: Spool) -> list[int]:
    """A column with a number that a double would round is written as text."""
    numeric = {"integer": LONG, "number": DOUBLE}
    return [
        numeric[column.type]
        if column.type in numeric and place not in spool.too_long
        else STRL
        if width > WIDEST
        else width
        for place, (column, width) in enumerate(zip(spool.table.columns, spool.widths, strict=True))
    ]


def _cell(code: int, value: Value) -> Any:
    if code in MISSING:
        return MISSING[code] if value is None else float(value) if code == DOUBLE else value
    return as_text(value).replace("\0", " ").encode()


def _parts(spool: Spool, types: list[int]) -> list[tuple[bytes, Iterator[bytes] | list[bytes]]]:
    columns, spellings = spool.table.columns, [partial(_cell, code) for code in types]
    formats = [
        "%12.0g"
        if code == LONG
        else f"%20.{min(spool.decimals[place], 6)}f"
        if code == DOUBLE
        else f"%-{min(code, 40)}s"
        for place, code in enumerate(types)
    ]
    return [
        (b"map", [bytes(8 * 14)]),
        (b"variable_types", [struct.pack("<H", code) for code in types]),
        (
            b"varnames",
            [(column.name + "_" * (column.name in RESERVED)).encode().ljust(129, b"\0") for column in columns],
        ),
        (b"sortlist", [bytes(2 * (len(columns) + 1))]),
        (b"formats", [shown.encode().ljust(57, b"\0") for shown in formats]),
        (b"value_label_names", [bytes(129 * len(columns))]),
        (b"variable_labels", [column.description[:80].encode().ljust(321, b"\0") for column in columns]),
        (b"characteristics", []),
        (b"data", _rows(spool.rows(spellings), types)),
        (b"strls", _long_strings(spool.rows(spellings), types) if STRL in types else []),
        (b"value_labels", []),
    ]


def _rows(rows: Iterator[Sequence[Any]], types: list[int]) -> Iterator[bytes]:
    layout = struct.Struct("<" + "".join({LONG: "i", DOUBLE: "d", STRL: "Q"}.get(code, f"{code}s") for code in types))
    outside = [place for place, code in enumerate(types) if code == STRL]
    for number, row in enumerate(rows, 1):
        cells = list(row)
        for place in outside:
            cells[place] = number << 16 | place + 1 if row[place] else 0
        yield layout.pack(*cells)


def _long_strings(rows: Iterator[Sequence[Any]], types: list[int]) -> Iterator[bytes]:
    outside = [place for place, code in enumerate(types) if code == STRL]
    for number, row in enumerate(rows, 1):
        for place in outside:
            if text := row[place]:
                yield b"GSO" + struct.pack("<IQBI", place + 1, number, 130, len(text) + 1) + text + b"\0"
