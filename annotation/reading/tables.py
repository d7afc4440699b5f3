"""Ruled tables on a PDF page: the grid that its lines draw, and the cells of that grid."""

import ctypes
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from annotation.reading.pdf_text_objects import matrix_of, objects_of

_SNAP = 3.0  # points; closer rules are one rule, such as the two strokes of a double border
_MAX_RULES = 1000  # each way; more than that is a drawing
_MAX_SEGMENTS = 5000

Point = tuple[float, float]
Cell = tuple[int, int]  # row, column


class Rule(NamedTuple):
    at: float  # y of a horizontal rule, x of a vertical one
    start: float
    end: float


class Grid:
    """A table's rules. A merged cell goes by the place of its top left corner."""

    def __init__(self, horizontal: list[Rule], vertical: list[Rule]) -> None:
        # Many tables are open at the sides, or at a page break: the rules' ends stand in for the border.
        self.xs = _stops(vertical, horizontal)
        self.ys = _stops(horizontal, vertical)
        self._owners: dict[Cell, Cell] = {}
        uprights = [[rule for rule in vertical if abs(rule.at - x) <= _SNAP] for x in self.xs]
        for row, (top, bottom) in enumerate(pairwise(self.ys)):
            above = [rule for rule in horizontal if abs(rule.at - top) <= _SNAP]
            for column, (left, right) in enumerate(pairwise(self.xs)):
                owner = (row, column)
                if column and not _covers(uprights[column], (top + bottom) / 2):
                    owner = self._owners[row, column - 1]
                elif row and not _covers(above, (left + right) / 2):
                    owner = self._owners[row - 1, column]
                self._owners[row, column] = owner

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.xs[0], self.ys[0], self.xs[-1], self.ys[-1]

    def cell_at(self, x: float, y: float) -> Cell | None:
        return self._owners.get((bisect_right(self.ys, y) - 1, bisect_right(self.xs, x) - 1))

    def is_table(self, width: float, height: float) -> bool:
        """False for a box around a paragraph, and for the frame and column rules of a page of this size."""
        if len(self.xs) < 3 or len(self.ys) < 2:
            return False
        tall = any(bottom - top > height / 2 for top, bottom in pairwise(self.ys))
        widths = [right - left for left, right in pairwise(self.xs)]
        return not (tall and min(widths) > max(width / 8, 0.7 * max(widths)))


def find_grids(page: pdfium.PdfPage, frame: pdfium.PdfMatrix) -> list[Grid]:
    """The page's tables from the top down, in the coordinates that `frame` leads to."""
    flat, upright = [], []
    for (x0, y0), (x1, y1) in _strokes(page, frame):
        if abs(y1 - y0) < 1 <= abs(x1 - x0):
            flat.append(Rule(y0, min(x0, x1), max(x0, x1)))
        elif abs(x1 - x0) < 1 <= abs(y1 - y0):
            upright.append(Rule(x0, min(y0, y1), max(y0, y1)))
    horizontal, vertical = _joined(flat), _joined(upright)
    if not (2 <= len(horizontal) <= _MAX_RULES and 1 <= len(vertical) <= _MAX_RULES):
        return []
    grids = [Grid(*rules) for rules in _connected(horizontal, vertical)]
    return sorted((grid for grid in grids if grid.is_table(*page.get_size())), key=lambda grid: grid.ys[0])


def _strokes(page: pdfium.PdfPage, frame: pdfium.PdfMatrix) -> Iterator[tuple[Point, Point]]:
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    for item, outer in objects_of(page, raw.FPDF_PAGEOBJ_PATH, frame):
        raw.FPDFPath_GetDrawMode(item, filled, stroked)
        for points in _outlines(item, matrix_of(item).multiply(outer)):
            if stroked.value:
                yield from pairwise(points)
            elif filled.value:
                # Word processors draw a rule as a thin filled rectangle. A thick one is shading.
                xs, ys = zip(*points, strict=True)
                left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
                if bottom - top <= min(_SNAP, right - left):
                    yield (left, (top + bottom) / 2), (right, (top + bottom) / 2)
                elif right - left <= _SNAP:
                    yield ((left + right) / 2, top), ((left + right) / 2, bottom)


def _outlines(path: object, frame: pdfium.PdfMatrix) -> list[list[Point]]:
    """The figures of a path that has only straight lines."""
    outlines: list[list[Point]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(min(raw.FPDFPath_CountSegments(path), _MAX_SEGMENTS)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        outlines[-1].append(frame.on_point(x.value, y.value))
    return outlines


def _joined(pieces: list[Rule]) -> list[Rule]:
    """Whole rules, from the pieces that are drawn cell by cell or dash by dash."""
    levels: list[list[Rule]] = []
    for piece in sorted(pieces):
        if not levels or piece.at - levels[-1][0].at > _SNAP:
            levels.append([])
        levels[-1].append(piece)
    rules: list[Rule] = []
    for level in levels:
        at = level[0].at
        for piece in sorted(level, key=lambda piece: piece.start):
            if rules and rules[-1].at == at and piece.start <= rules[-1].end + _SNAP:
                rules[-1] = Rule(at, rules[-1].start, max(rules[-1].end, piece.end))
            else:
                rules.append(Rule(at, piece.start, piece.end))
    return [rule for rule in rules if rule.end - rule.start > 2 * _SNAP]


def _connected(horizontal: list[Rule], vertical: list[Rule]) -> Iterator[tuple[list[Rule], list[Rule]]]:
    y, left, right = np.array(horizontal).T[:, :, None]
    x, top, bottom = np.array(vertical).T[:, None, :]
    meets = (left - _SNAP <= x) & (x <= right + _SNAP) & (top - _SNAP <= y) & (y <= bottom + _SNAP)
    while meets.any():
        columns = meets[meets.any(axis=1).argmax()]
        while True:
            rows = meets[:, columns].any(axis=1)
            reached = meets[rows].any(axis=0)
            if (reached == columns).all():
                break
            columns = reached
        if rows.sum() > 1:
            yield [horizontal[i] for i in np.flatnonzero(rows)], [vertical[i] for i in np.flatnonzero(columns)]
        meets[rows] = False


def _stops(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    stops = sorted({rule.at for rule in rules})
    start, end = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [start] * (start < stops[0] - 2 * _SNAP) + stops + [end] * (end > stops[-1] + 2 * _SNAP)


def _covers(rules: list[Rule], position: float) -> bool:
    return any(rule.start <= position <= rule.end for rule in rules)
