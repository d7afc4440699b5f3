"""Lines as pieces on a straightened page: what columns and running heads are found from."""

from itertools import pairwise
from statistics import median

import numpy as np
from msgspec import Struct

from annotation.reading.page import Box, Line, Role, Word, enclosing

SLOPES = np.array(sorted(np.linspace(-0.06, 0.06, 49), key=abs))  # up to 3.4°; the flattest wins a tie


class Placed(Struct, eq=False):
    """A line, or a piece of it between wide gaps, since OCR often runs a line on across a gutter."""

    line: Line
    words: list[Word]
    role: Role
    left: float
    right: float
    middle: float
    height: float

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def place(lines: list[Line]) -> list[Placed]:
    """The pieces of the lines, in the same order. At least one line must have a box."""
    box = next(line.box for line in lines if line.box)
    boxed: list[tuple[Line, list[Word], Box]] = []
    for line in lines:
        box = line.box or box  # a line without a position stays with the one before it
        runs = _runs(line)
        boxed += [(line, run, (len(runs) > 1 and enclosing(word.box for word in run)) or box) for run in runs]
    slope = _slope([box for _, _, box in boxed])
    pieces = []
    for line, words, (left, top, right, bottom) in boxed:
        shift = slope * (top + bottom) / 2
        middle = (top + bottom) / 2 + slope * (left + right) / 2
        height = max(bottom - top - abs(slope) * (right - left), (bottom - top) / 3, 1)
        pieces.append(Placed(line, words, line.role, left - shift, right - shift, middle, height))
    return pieces


def _runs(line: Line) -> list[list[Word]]:
    boxes = [word.box for word in line.words if word.box]
    if line.role == "table" or len(boxes) < max(len(line.words), 2):
        return [line.words]
    wide = 1.1 * median(box[3] - box[1] for box in boxes)
    runs = [[line.words[0]]]
    for word, (before, after) in zip(line.words[1:], pairwise(boxes), strict=True):
        if after[0] - before[2] > wide:
            runs.append([])
        runs[-1].append(word)
    return runs


def _slope(boxes: list[Box]) -> float:
    """How far the margins lean: the slope at which most left edges line up."""
    if len(boxes) < 12:
        return 0.0
    left, top, _, bottom = np.array(boxes, dtype=float).T
    tolerance = max(float(np.median(bottom - top)) / 6, 1)
    edges = np.sort(left - SLOPES[:, None] * (top + bottom) / 2, axis=1)
    aligned = [(np.searchsorted(row, row + tolerance) - np.arange(len(row))).sum() for row in edges]
    best = int(np.argmax(aligned))
    return float(SLOPES[best]) if aligned[best] > 1.15 * aligned[0] else 0.0


def rows_of(pieces: list[Placed]) -> list[list[Placed]]:
    """Pieces that stand side by side, from top to bottom, each row from left to right."""
    whole: dict[int, list[Placed]] = {}
    for piece in sorted(pieces, key=lambda piece: piece.left):
        whole.setdefault(id(piece.line), []).append(piece)
    rows: list[list[list[Placed]]] = []
    for run in sorted(whole.values(), key=lambda run: _widest(run).middle):
        if rows and all(_beside(run, other) for other in rows[-1]):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [[piece for run in sorted(row, key=lambda run: run[0].left) for piece in run] for row in rows]


def _widest(run: list[Placed]) -> Placed:
    return run[0] if len(run) == 1 else max(run, key=lambda piece: piece.right - piece.left)


def _beside(one: list[Placed], other: list[Placed]) -> bool:
    a, b = _widest(one), _widest(other)
    overlap = min(one[-1].right, other[-1].right) - max(one[0].left, other[0].left)
    return abs(a.middle - b.middle) < 0.22 * (a.height + b.height) and overlap < min(a.height, b.height)
