"""A PDF page's own text, born digital or an old OCR layer, as lines, words and tables."""

import re
from itertools import pairwise
from statistics import median

import pypdfium2 as pdfium

from annotation.reading.page import Box, Line, Page, Role, Table, Word
from annotation.reading.pdf_text_glyphs import Glyph, read_glyphs, turned
from annotation.reading.pdf_text_lines import bounds, lines_of, words_of
from annotation.reading.tables import Cell, Grid, find_grids

_MARGIN = 0.12  # share of the page at each edge
# One amount, since the break leaves its groups of three or its two decimals incomplete.
_BROKEN_FIGURE = re.compile(r"(?=.*[,.]|.*\n[,.])-?\d{1,3}(\n?,\n?\d\n?\d\n?\d)*(\n?\.\n?\d\n?\d)?\n?%?")


def text_page(page: pdfium.PdfPage, scale: float) -> Page:
    """Read the page, with `scale` units to the point. Lines come in the file's order; a table's row is one line.

    A page whose text lies on its side is turned upright in memory, so render it after this call.
    """
    glyphs = read_glyphs(page)
    turns = max(glyphs, key=lambda turns: len(glyphs[turns]), default=page.get_rotation() // 90)
    if turns * 90 != page.get_rotation():
        page.set_rotation(turns * 90)
        glyphs = read_glyphs(page)  # PDFium reorders runs that stand side by side as the page is shown
    width, height = page.get_size()
    result = Page([], round(width * scale), round(height * scale))
    if turns not in glyphs:
        return result

    prose = glyphs.pop(turns)
    placed: list[tuple[int, Line]] = []
    for grid in find_grids(page, turned(page, turns)):
        cells: dict[Cell, list[Glyph]] = {}
        outside: list[Glyph] = []
        for glyph in prose:
            cell = grid.cell_at((glyph.left + glyph.right) / 2, (glyph.top + glyph.bottom) / 2)
            (cells.setdefault(cell, []) if cell else outside).append(glyph)
        if cells:
            prose = outside
            table, rows = _table(grid, cells, scale)
            result.tables.append(table)
            order = min(cell[0].order for cell in cells.values())
            placed += [(order, row) for row in rows]
    placed += [(line[0].order, _line(words_of(line), scale, "body")) for line in lines_of(prose)]
    result.lines = [line for _, line in sorted(placed, key=lambda pair: pair[0])]
    for other, sideways in glyphs.items():
        result.lines += [_sideways(line, (turns - other) % 4, width, height, scale) for line in lines_of(sideways)]
    return result


def _table(grid: Grid, cells: dict[Cell, list[Glyph]], scale: float) -> tuple[Table, list[Line]]:
    texts = [[""] * (len(grid.xs) - 1) for _ in grid.ys[1:]]
    rows: dict[int, list[list[Glyph]]] = {}
    for (row, column), glyphs in sorted(cells.items()):
        for line in sorted(lines_of(glyphs, columns=False), key=lambda line: line[0].top):
            words = words_of(line)
            rows.setdefault(row, []).extend(words)
            texts[row][column] = _continued(texts[row][column], " ".join(map(_text, words)))
    return Table(_box(grid.box, scale), texts), [_line(words, scale, "table") for words in rows.values()]


def _continued(text: str, more: str) -> str:
    """A cell's text with its next line. Narrow cells break Chinese, and even figures, anywhere."""
    if not text or max(text[-1], more[0]) >= "\u2e80" or text[-1] == "-":
        return text + more
    return text + more if _BROKEN_FIGURE.fullmatch(f"{text}\n{more}") else f"{text} {more}"


def _sideways(glyphs: list[Glyph], turns: int, width: float, height: float, scale: float) -> Line:
    """A line that runs another way than the page. In the margin it is a library's stamp or a running head."""
    words = words_of(glyphs)
    size = median(glyph.bottom - glyph.top for glyph in glyphs)
    for glyph in glyphs:
        for remaining in range(turns, 0, -1):
            side = width if remaining % 2 else height
            glyph.left, glyph.top, glyph.right, glyph.bottom = (
                side - glyph.bottom,
                glyph.left,
                side - glyph.top,
                glyph.right,
            )
    left, top, right, bottom = bounds(glyphs)
    inside = min(right / width, 1 - left / width, bottom / height, 1 - top / height) > _MARGIN
    line = _line(words, scale, "body" if inside else "mark")
    line.size = round(size * scale, 1)
    return line


def _line(words: list[list[Glyph]], scale: float, role: Role) -> Line:
    glyphs = [glyph for word in words for glyph in word]
    # A bold heading stays bold when a plain note stands at the far end of its line.
    far = (
        at for at, (one, other) in enumerate(pairwise(glyphs), 1) if other.left - one.right > 3 * (one.bottom - one.top)
    )
    lead = glyphs[: next(far, None)]
    return Line(
        [Word(_text(word), _box(bounds(word), scale)) for word in words],
        _box(bounds(glyphs), scale),
        role,
        size=round(median(glyph.bottom - glyph.top for glyph in glyphs) * scale, 1),
        bold=sum(glyph.bold for glyph in lead) > 0.6 * len(lead),
    )


def _text(word: list[Glyph]) -> str:
    return "".join(glyph.text for glyph in word)


def _box(box: tuple[float, float, float, float], scale: float) -> Box:
    left, top, right, bottom = (max(round(side * scale), 0) for side in box)
    return left, top, right, bottom
