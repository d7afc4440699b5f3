"""Parquet, with amounts as exact decimals."""

from decimal import Decimal
from functools import partial
from pathlib import Path

import msgspec

from annotation.formats.datasets.spool import Spool, as_text
from annotation.records.tables import Value

MOST_DECIMALS = 12  # beside the 24 digits that an amount may have


def write_parquet(path: Path, spool: Spool) -> None:
    from arro3 import io
    from arro3.core import DataType, Field, Schema

    fields = []
    for place, column in enumerate(spool.table.columns):
        if column.type == "number":
            kind = DataType.decimal128(38, min(spool.decimals[place], MOST_DECIMALS))
        else:
            kind = DataType.int64() if column.type == "integer" else DataType.string()
        fields.append(Field(column.name, kind, metadata={"description": column.description}))
    # arro3 streams only from a file that it reads itself.
    lines = path.with_suffix(".ndjson")
    spellings = [partial(_member, msgspec.json.encode(column.name)) for column in spool.table.columns]
    with lines.open("wb") as stream:
        stream.writelines(b"{%b}\n" % b",".join(filter(None, row)) for row in spool.rows(spellings))
    io.write_parquet(io.read_json(lines, Schema(fields)), path, compression="snappy", max_row_group_size=50_000)
    lines.unlink()


def _member(name: bytes, value: Value) -> bytes:
    if value is None:
        return b""
    return name + b":" + msgspec.json.encode(as_text(value) if isinstance(value, Decimal) else value)
