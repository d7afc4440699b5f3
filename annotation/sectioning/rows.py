"""A book as one stream of body lines, each knowing its page and how it is set."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from statistics import median

from msgspec import Struct, structs
from rapidfuzz.distance import Levenshtein

from annotation.reading.page import Line, Page, Word

LETTERS = re.compile(r"[^\W\d].*[^\W\d]")
PAGE_ROOM = 10**9  # characters; a place in a document is its page's index times this, plus its offset on the page
LONGEST_LINE = 200  # characters; a longer one was never printed so, and is a whole paragraph
NEIGHBOURS = 4  # pages on each side that vote on a page's number


class Row(Struct, gc=False):
    text: str
    words: list[Word]
    page: int
    page_number: str = ""
    offset: int = 0  # of its first character, counting every line of the page
    scale: float | None = None  # size of the type against the page's body type; None without geometry
    bold: bool = False
    gap: bool = False  # white space or a blank line stands above it
    top: bool = False  # first of its column or page
    short: bool = False  # ends well before the right margin, as a paragraph's last line does

    @property
    def place(self) -> int:
        """Where it begins in its document, whatever the rules."""
        return self.page * PAGE_ROOM + self.offset


def with_offsets(lines: list[Line]) -> Iterator[tuple[Line, int]]:
    return zip(lines, accumulate((len(line.text) + 1 for line in lines), initial=0), strict=False)


def numbered(pages: Iterable[Page]) -> Iterator[Page]:
    """Fill in missing and misread page numbers from the neighbouring pages."""
    offsets: deque[int | None] = deque([None] * NEIGHBOURS, maxlen=2 * NEIGHBOURS + 1)
    waiting: deque[tuple[int, Page]] = deque()
    for index, page in enumerate(pages):
        offsets.append(int(page.number) - index if re.fullmatch(r"[0-9]{1,5}", page.number) else None)
        waiting.append((index, page))
        if len(waiting) > NEIGHBOURS:
            yield _renumbered(*waiting.popleft(), list(offsets))
    ahead = len(waiting)
    offsets.extend([None] * (NEIGHBOURS - ahead))
    while waiting:
        offsets.append(None)
        yield _renumbered(*waiting.popleft(), list(offsets))


def _renumbered(index: int, page: Page, offsets: list[int | None]) -> Page:
    """`offsets` are printed number less place, for this page (in the middle) and its neighbours."""
    own = offsets[NEIGHBOURS]
    before = [offset for offset in offsets[:NEIGHBOURS] if offset is not None]
    after = [offset for offset in offsets[NEIGHBOURS + 1 :] if offset is not None]
    votes = Counter(before + after)
    if not votes or own in votes or (own is None and re.fullmatch(r"[IVXLivxl]{2,}|\d+ ?[a-z]+", page.number)):
        return page
    offset, count = votes.most_common(1)[0]
    surrounded = offset in before and offset in after
    # Where the count differs on the two sides, leaves are missing or inserted, and a guess could be a false citation.
    misread = count >= 3 and Levenshtein.distance(page.number, str(index + offset)) == 1
    if surrounded or misread or (own is None and count >= 2 and not (before and after)):
        return structs.replace(page, number=str(index + offset)) if index + offset > 0 else page
    return page


def rows_of(page: Page, index: int) -> list[Row]:
    body = [
        (line, offset) for line, offset in with_offsets(page.lines) if line.role in ("body", "table") and line.words
    ]
    lines = [line for line, _ in body]
    rows = [Row(line.text, line.words, index, page.number, offset, bold=line.bold) for line, offset in body]
    if not rows:
        return rows
    rows[0].top = True
    if all(line.box for line in lines):
        _measure(rows, lines)
    else:
        full = 0.8 * sorted(len(row.text) for row in rows)[len(rows) * 3 // 4]
        for row, line, above in zip(rows, lines, [lines[0], *lines], strict=False):
            row.gap = line.block != above.block
            row.short = not full <= len(row.text) <= LONGEST_LINE
    return rows


def _measure(rows: list[Row], lines: list[Line]) -> None:
    boxes = [line.box for line in lines if line.box]
    # The width of a letter tells type sizes apart better than a line's height, which depends on its letters.
    pitches = [(box[2] - box[0]) / len(row.text) or 1 for row, box in zip(rows, boxes, strict=True)]
    sizes = [line.size or box[3] - box[1] or 1 for line, box in zip(lines, boxes, strict=True)]
    body = [at for at, row in enumerate(rows) if len(row.text) > 25] or range(len(rows))
    pitch = sorted(pitches[at] for at in body)[len(body) * 2 // 5]
    size = sorted(sizes[at] for at in body)[len(body) * 2 // 5]
    steps = [(box[1] + box[3] - above[1] - above[3]) / 2 for above, box in pairwise(boxes)]
    leading = median([step for step in steps if step > 0] or [size])
    margins: dict[int, list[int]] = {}
    for line, box in zip(lines, boxes, strict=True):
        margins.setdefault(line.column, []).append(box[2])
    margin = {column: sorted(rights)[len(rights) * 4 // 5] for column, rights in margins.items()}
    for at, (row, line, box) in enumerate(zip(rows, lines, boxes, strict=True)):
        wide, tall = pitches[at] / pitch, sizes[at] / size
        # Tables and spaced-out lines are wide without being tall.
        row.scale = min(wide, (wide + tall) / 2, tall + 0.2) if LETTERS.search(row.text) else 1.0
        row.short = box[2] < margin[line.column] - 3 * pitch
        if at:
            row.top = line.column != lines[at - 1].column or steps[at - 1] < -3 * leading
            row.gap = not row.top and steps[at - 1] > 1.7 * leading


def split_row(row: Row, offsets: list[int]) -> Iterator[Row]:
    """The row broken at these places. The parts of a word share its box."""
    first = 0
    for start, end in pairwise(sorted({0, *offsets, len(row.text)})):
        texts = row.text[start:end].split()
        first -= start > 0 and " " not in row.text[start - 1 : start + 1]
        words = [
            structs.replace(word, text=text)
            for word, text in zip(row.words[first : first + len(texts)], texts, strict=False)
        ]
        first += len(texts)
        if words:
            opens, short = start == 0, row.short or end < len(row.text)
            yield structs.replace(
                row,
                words=words,
                text=" ".join(texts),
                offset=row.offset + start,
                gap=row.gap and opens,
                top=row.top and opens,
                short=short,
            )
