"""From lines as a source gives them to lines in reading order, with their roles."""

from itertools import groupby

from msgspec.structs import replace

from annotation.reading.columns import find_columns
from annotation.reading.furniture import mark_furniture, mark_plain_furniture
from annotation.reading.geometry import Placed, place, rows_of
from annotation.reading.page import Line, Page, enclosing
from annotation.reading.sizes import type_size


def arrange(page: Page, *, in_order: bool = False) -> Page:
    """Settle roles, the printed page number and reading order.

    `in_order` says that the source states an order. It is kept unless it jumps to and fro between columns.
    """
    if not any(line.box for line in page.lines):
        return replace(page, number=mark_plain_furniture(page.lines))
    for line in page.lines:
        if line.size is None and line.box:
            heights = sorted(word.box[3] - word.box[1] for word in line.words if word.box)
            line.size = type_size(line, heights[len(heights) * 3 // 4] if heights else line.box[3] - line.box[1])
    pieces = place(page.lines)
    number = mark_furniture(pieces, page.height)
    body = [piece for piece in pieces if piece.role in ("body", "table")]
    columns = find_columns(body)
    column_of = {piece: n for n, column in enumerate(columns) for piece in column}
    visits = [list(run) for _, run in groupby(body, key=column_of.__getitem__)]
    if in_order and len(visits) <= len(columns) + 1:
        columns = visits
    else:
        columns = [[piece for row in rows_of(column) for piece in row] for column in columns]
    margins = [piece for row in rows_of([piece for piece in pieces if piece not in column_of]) for piece in row]
    above = [piece for piece in margins if piece.middle < page.height / 2]
    lines = _lines(above, 0)
    for n, column in enumerate(columns):
        lines += _lines(column, n)
    lines += _lines([piece for piece in margins if piece not in above], max(len(columns) - 1, 0))
    return replace(page, lines=lines, number=page.number or number)


def _lines(pieces: list[Placed], column: int) -> list[Line]:
    """Put the pieces of a line together again where they stayed neighbours."""
    lines = []
    for _, group in groupby(pieces, key=lambda piece: (id(piece.line), piece.role)):
        run = list(group)
        line = run[0].line
        words = [word for piece in run for word in piece.words]
        box = line.box if len(words) == len(line.words) else enclosing(word.box for word in words)
        lines.append(replace(line, words=words, box=box, role=run[0].role, column=column))
    return lines
