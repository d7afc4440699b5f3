"""The exchanges' table of departures: a row for each leaver, with name, posts, dates, reason, and 是 or 否."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from learning.engines.personnel.posts import HEAD, Range

TABLE = re.compile(r"(?m)^(?:序 ?号\s)?姓 ?名\s(?=.*[离辞] ?[任职])(?=.*职 ?务).*+(?:\n(?=.*\d)[^。\n]*+$)+")
ROW = re.compile(
    r"\n(?:\d+\s)?(?P<name>(?:[A-Za-z.-]{1,20} ){0,4}[A-Za-z]{1,20}|[^\s\d、]{1,12}(?: \w)?)\s(?P<rest>.*)"
)
# On the row without its spaces, since a narrow cell breaks its text anywhere.
REASON = re.compile(r".*(?:\d[月日]|之日止?|\d[-/.]\d++)(?P<why>.{2,40}?)[是否]")


class Row(NamedTuple):
    name: Range
    rest: Range


def tables_in(printed: str) -> Iterator[tuple[Range, list[Row]]]:
    for table in TABLE.finditer(printed):
        rows = ROW.finditer(printed, *table.span())
        named = (row for row in rows if not re.search(HEAD, row["name"]))
        yield table.span(), [Row(row.span("name"), row.span("rest")) for row in named]
