"""Characters into lines and words, by their positions. Distances are in ems, the size of the type."""

import re
from itertools import pairwise
from statistics import median

import numpy as np
from msgspec import Struct

from annotation.reading.pdf_text_glyphs import Glyph

_WIDE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_WORD_GAP = 0.14
_WIDE_GAP = 0.6  # more than justified Chinese is ever spread, and than any ordinary space
_GUTTER = 0.45  # the narrowest white channel that parts two columns
_PROSE = 7  # a run this long is text, not a figure or a list's number
_REACH = 8  # how far up or down a gutter must run


class Run(Struct, gc=False):
    """Characters that follow each other closely, in the file and on the page."""

    glyphs: list[Glyph]
    left: float
    top: float
    right: float
    bottom: float


def lines_of(glyphs: list[Glyph], *, columns: bool = True) -> list[list[Glyph]]:
    """Lines in the file's order. Without `columns`, as in a table's cell, whatever is level is one line."""
    runs = sorted(_runs(glyphs), key=lambda run: run.left)
    boxes = np.array([(run.left, run.top, run.right, run.bottom) for run in runs]) if columns else None
    lines: list[list[Run]] = []
    bands: dict[int, list[list[Run]]] = {}  # the lines that pass through each strip of the page
    for run in runs:
        first = run.glyphs[0]
        strips = range(int(first.top) // 8, int(min(first.bottom, first.top + 400)) // 8 + 1)
        level = [line for strip in strips for line in bands.get(strip, ()) if _precedes(line[-1].glyphs[-1], first)]
        line = max(level, key=lambda line: _closeness(line[-1].glyphs[-1], first), default=None)
        if line is None or (boxes is not None and _parted(line, run, boxes)):
            line = []
            lines.append(line)
        line.append(run)
        last = run.glyphs[-1]
        bands.setdefault(int(last.top + last.bottom) // 16, []).append(line)
    lines.sort(key=lambda line: min(run.glyphs[0].order for run in line))
    return [[glyph for run in line for glyph in run.glyphs] for line in lines]


def words_of(line: list[Glyph]) -> list[list[Glyph]]:
    gaps = [(after.left - before.right) / _em(before, after) for before, after in pairwise(line)]
    # Letter-spaced type has a gap after every letter; its words are parted by more than that.
    spacing = min(max(median(gaps), 0), 0.5) if len(gaps) > 2 else 0
    words = [[line[0]]]
    for gap, glyph in zip(gaps, line[1:], strict=True):
        if gap <= _WORD_GAP and not glyph.spaced:
            apart = False
        elif wide := len(_WIDE.findall(words[-1][-1].text + glyph.text)):
            # Word processors put a quarter em of their own around digits and letters.
            apart = gap > (0.2 if glyph.spaced else 0.3 if wide == 2 else _WIDE_GAP) + spacing
        else:
            apart = glyph.spaced or gap > _WORD_GAP + spacing
        if apart:
            words.append([])
        words[-1].append(glyph)
    return words


def bounds(glyphs: list[Glyph]) -> tuple[float, float, float, float]:
    return (
        min(glyph.left for glyph in glyphs),
        min(glyph.top for glyph in glyphs),
        max(glyph.right for glyph in glyphs),
        max(glyph.bottom for glyph in glyphs),
    )


def _runs(glyphs: list[Glyph]) -> list[Run]:
    groups: list[list[Glyph]] = []
    for glyph in glyphs:
        before = groups[-1][-1] if groups else None
        if before and _precedes(before, glyph) and glyph.left - before.right < _WIDE_GAP * _em(before, glyph):
            groups[-1].append(glyph)
        else:
            groups.append([glyph])
    return [Run(group, *bounds(group)) for group in groups]


def _em(one: Glyph, other: Glyph) -> float:
    return max(one.bottom - one.top, other.bottom - other.top)


def _shared_height(one: Glyph, other: Glyph) -> float:
    shared = min(one.bottom, other.bottom) - max(one.top, other.top)
    return shared / min(one.bottom - one.top, other.bottom - other.top)


def _precedes(before: Glyph, after: Glyph) -> bool:
    step, shared = (after.left - before.left) / _em(before, after), _shared_height(before, after)
    if after.order != before.order + 1:
        return step > -0.3 and shared > 0.5
    # The file's order vouches for the overlapping words of an OCR layer, and for the comma after a raised letter.
    return (step > (-2 if after.spaced else -0.3) and shared > 0.5) or (0 < step < 1.5 and shared > 0.1)


def _closeness(before: Glyph, after: Glyph) -> tuple[bool, float]:
    return after.order == before.order + 1, before.right + _shared_height(before, after) * _em(before, after)


def _parted(line: list[Run], run: Run, boxes: np.ndarray) -> bool:
    """Whether `run` belongs to another column than the line on its left."""
    before, after = line[-1].glyphs[-1], run.glyphs[0]
    em = _em(before, after)
    gap = (after.left - before.right) / em
    in_sequence = after.order == before.order + 1
    if gap < _GUTTER:
        return False
    if not in_sequence and gap > 1.5:
        return True
    if in_sequence and gap < 2 and before.right - line[0].left < 3 * em:  # a number that hangs before its item
        return False
    return any(
        _gutter_in(boxes[(boxes[:, 3] > after.top - up * em) & (boxes[:, 1] < after.bottom + down * em)], before, after)
        for up, down in ((_REACH / 2, _REACH / 2), (0, _REACH), (_REACH, 0))
    )


def _gutter_in(near: np.ndarray, before: Glyph, after: Glyph) -> bool:
    """Whether a white channel between the two characters runs past all these runs, with prose on either side."""
    em = _em(before, after)
    prose = near[near[:, 2] - near[:, 0] > _PROSE * em]
    if len(prose) < 4:
        return False
    edge = before.right
    # `near` is sorted by left edge, so one sweep finds every channel.
    for left, _, right, _ in near[(near[:, 2] > edge) & (near[:, 0] <= after.left)].tolist():
        if left - edge >= _GUTTER * em:
            on_right = (prose[:, 0] >= left) & (prose[:, 0] < left + 4 * em)
            if (prose[:, 2] <= edge).sum() >= 2 and on_right.sum() >= 2:
                return True
        edge = max(edge, right)
    return False
