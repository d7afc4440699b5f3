"""Reading again the lines that Tesseract's layout analysis clipped, split or passed over."""

import re
from itertools import pairwise
from statistics import median

import numpy as np
from msgspec import Struct
from PIL import Image, ImageOps

from annotation.reading import tesseract
from annotation.reading.blobs import Blobs, grown, spread
from annotation.reading.page import Box, Line, Page, Word, enclosing, mean_confidence
from annotation.reading.prepare import Prepared

INK = 170
MOST_ROWS = 80  # on a page
MARGIN = 10


class _Row(Struct):
    """A stretch of one printed line, and what was read of it."""

    box: Box
    lines: list[Line]
    faulty: bool


def mend(page: Page, prepared: Prepared, model: str) -> None:
    """A figure that loses its first digits still looks right, so all print must be accounted for by some word."""
    pixels, letter = np.asarray(prepared.image), prepared.letter
    rows = [_row_of(line) for line in page.lines if line.box]
    rows += [_Row(box, [], True) for box in _unread(page, Blobs(pixels < INK), letter)]
    faulty = [row for row in _joined(rows, letter) if row.faulty]
    faulty = sorted(faulty, key=lambda row: row.box[0] - row.box[2])[:MOST_ROWS]
    crops = [_isolated(pixels, row.box) for row in faulty]
    results = tesseract.read_lines([image for image, _, _ in crops], model)
    block = max((line.block for line in page.lines), default=0)
    for row, (_, x, y), result in zip(faulty, crops, results, strict=True):
        words = [Word(w.text, _moved(w.box, x, y), w.confidence) for line in result.lines for w in line.words]
        before = [word for old in row.lines for word in old.words]
        if _worth(words) > _worth(before) and (before or _is_text(words)):
            size = result.lines[0].size
        elif len(row.lines) > 1 and _side_by_side(row.lines):
            words, size = before, max(row.lines, key=lambda line: len(line.text)).size
        else:
            continue
        block += 1
        page.lines = [old for old in page.lines if not any(old is gone for gone in row.lines)]
        box = enclosing(word.box for word in words)
        page.lines.append(Line(words, box, size=size, block=row.lines[0].block if row.lines else block))


def _side_by_side(lines: list[Line]) -> bool:
    return all(one.box and other.box and one.box[2] <= other.box[0] for one, other in pairwise(lines))


def _is_text(words: list[Word]) -> bool:
    """A lone digit may be a page's number, but a broken letter often passes for one."""
    text = " ".join(word.text for word in words)
    return mean_confidence(words) > (0.6 if text[1:] else 0.8) and bool(re.search(r"\w\w\w|\d", text))


def _worth(words: list[Word]) -> float:
    return sum((word.confidence or 0) * sum(map(str.isalnum, word.text)) for word in words)


def _row_of(line: Line) -> _Row:
    """A word's box that is far too tall has taken in part of another line."""
    assert line.box
    boxes = [word.box for word in line.words if word.box and re.search(r"\w", word.text)] or [line.box]
    top, bottom = (round(median(box[side] for box in boxes)) for side in (1, 3))
    doubted = [word.box for word in line.words if word.box and (word.confidence or 0) < 0.7]
    return _Row(
        (line.box[0], top, line.box[2], bottom), [line], any(b[3] - b[1] > 1.7 * (bottom - top) for b in doubted)
    )


def _unread(page: Page, blobs: Blobs, letter: float) -> list[Box]:
    """Runs of letters that no word covers."""
    cell = max(round(letter / 6), 1)
    shape = blobs.shape[0] // cell + 1, blobs.shape[1] // cell + 1
    covered, unread = np.zeros(shape, bool), np.zeros(shape, bool)
    for box in (word.box for line in page.lines for word in line.words if word.box):
        covered[box[1] // cell : box[3] // cell + 1, box[0] // cell : box[2] // cell + 1] = True
    missed = ~covered[blobs.y.astype(int) // cell, blobs.x.astype(int) // cell]
    missed &= (blobs.height > 0.6 * letter) & (blobs.height < 4 * letter) & (blobs.area > 0.08 * letter**2)
    missed_boxes = np.column_stack([blobs.left, blobs.top, blobs.right, blobs.bottom])[missed]
    for left, top, right, bottom in missed_boxes // cell:
        unread[(2 * top + bottom) // 3 : (top + 2 * bottom) // 3 + 1, left : right + 1] = True
    runs = Blobs(spread(unread, 4, 1))
    run_of = runs.painted(np.arange(runs.count))[blobs.y[missed].astype(int) // cell, missed_boxes[:, 0] // cell]
    boxes: dict[int, list[Box]] = {}
    for run, box in zip(run_of.tolist(), missed_boxes.tolist(), strict=True):
        boxes.setdefault(run, []).append(box)
    return [whole for run in boxes.values() if (whole := enclosing(run))]


def _joined(rows: list[_Row], letter: float) -> list[_Row]:
    """Rows that stand level, and no further apart than words do, as one."""
    joined: list[_Row] = []
    starts = np.array([row.box[0] for row in rows if row.lines])
    for row in sorted(rows, key=lambda row: row.box[0]):
        left, top, right, bottom = row.box
        starts_column = (abs(starts - left) < letter / 2).sum() > 4  # a gutter may be as narrow as a space
        for other in joined:
            start, above, end, below = other.box
            level = min(bottom, below) - max(top, above) > 0.55 * max(bottom - top, below - above)
            if level and left - end < 1.6 * letter and not (starts_column and left - start > 4 * letter):
                other.box = start, min(top, above), max(right, end), max(bottom, below)
                other.lines, other.faulty = other.lines + row.lines, True
                break
        else:
            joined.append(row)
    return joined


def _isolated(pixels: np.ndarray, box: Box) -> tuple[Image.Image, int, int]:
    """The row without what reaches in from the lines above and below, and where that image starts."""
    left, top, right, bottom = box
    height = bottom - top
    x, y = max(left - height // 3, 0), max(top - height // 2, 0)
    crop = pixels[y : bottom + height // 2, x : right + height // 3]
    blobs = Blobs(crop < INK)
    own = (blobs.y + y > top - height / 6) & (blobs.y + y < bottom + height / 6)
    image = Image.fromarray(np.where(grown(blobs.painted(own), 2), crop, np.uint8(255)))
    return ImageOps.expand(image, MARGIN, "white"), x - MARGIN, y - MARGIN


def _moved(box: Box | None, x: int, y: int) -> Box | None:
    return box and (max(box[0] + x, 0), max(box[1] + y, 0), box[2] + x, box[3] + y)
