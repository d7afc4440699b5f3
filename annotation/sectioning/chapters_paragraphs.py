"""A document's lines as paragraphs, across lines and pages, without running heads and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from msgspec import Struct, structs

from annotation.reading.page import Line, Page, enclosing
from annotation.sectioning.chapters_numbering import marker_of
from annotation.sectioning.flow import CHINESE, join
from annotation.sectioning.rows import Row, with_offsets

LEADER = re.compile(r"(?:[.．·…_-] ?){4}[\s-]*\d{1,4}[\s-]*$|……\s*\d{1,4}$|\.{12}")  # dots up to a page number
_PAGE_NUMBER = re.compile(r"[-–—]?(?:第|page)?\d{1,4}页?(?:(?:/|of|[,，]?共)\d{1,4}页?)?[-–—]?", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[。！？；：.!?;:][”’\"）)]?$")
FORM_FIELD = re.compile(r"单位[：:]|[□√☑\uf052]\s*(?:适用|是)")  # shares the line of many a heading
_EDGE = 0.09  # share of the page's height in which running heads and feet stand
_NEARBY = 4  # pages
_LONG = 20  # ems; only a line this long tells where the margin is


class Paragraph(Struct):
    rows: list[Row]
    size: float  # of its type; 1 without geometry
    bold: bool
    centred: bool = False
    table: bool = False  # a table's row
    text: str = ""


class _Set(Struct):
    """A line as it is set. Without geometry, its measures are counted in characters."""

    row: Row
    line: Line
    left: float
    right: float
    size: float
    indented: bool = False
    full: bool = False  # it reaches the right margin
    centred: bool = False


def paragraphs_of(pages: Sequence[Page]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    before = None
    for line in _measured(pages):
        if before and _continues(paragraphs[-1], before, line):
            paragraphs[-1].rows.append(line.row)
        else:
            paragraphs.append(Paragraph([line.row], line.size, line.line.bold, line.centred, line.line.role == "table"))
        before = line
    for paragraph in paragraphs:
        paragraph.text = join(paragraph.rows).text
    return paragraphs


def width_of(text: str) -> float:
    """Roughly, in ems."""
    return (len(text) + len(CHINESE.findall(text))) / 2


def _continues(paragraph: Paragraph, before: _Set, line: _Set) -> bool:
    if "table" in (before.line.role, line.line.role) or abs(line.size - before.size) > 0.08 * before.size:
        return False
    marker = marker_of(before.row.text)
    if marker and not marker.title and len(paragraph.rows) == 1:  # a number on a line of its own
        return not marker_of(line.row.text)
    if not before.full or line.row.gap or LEADER.search(before.row.text) or FORM_FIELD.match(line.row.text):
        return False
    ended = _SENTENCE_END.search(before.row.text)
    if marker := marker_of(line.row.text):
        # An enumeration inside a sentence can bring a number to the start of a line.
        inside = before.row.text[-1] in "、，,见及和第“" or (marker.style in ("1", "1.1") and len(paragraph.rows) > 1)
        return inside and not (ended or line.indented or line.line.bold)
    if ended:
        return bool(line.line.box) and not line.indented and line.line.bold == before.line.bold
    # A bold heading may happen to fill its line, but a paragraph that opens in bold goes on at the margin.
    return line.line.bold == before.line.bold or not (line.indented or marker_of(paragraph.rows[0].text))


def _measured(pages: Sequence[Page]) -> Iterator[_Set]:
    furniture = _furniture(pages)
    columns: dict[tuple[int, int], list[_Set]] = defaultdict(list)
    in_order = []
    for index, page in enumerate(pages):
        above = None
        for line, offset in with_offsets(page.lines):
            if line.words and id(line) not in furniture:
                for part in _parts(line):
                    in_order.append(_set(part, above, index, page.number, offset))
                    offset += len(part.text) + 1
                    columns[index, line.column].append(in_order[-1])
                above = line
    # A page of short lines and tables shows no margin, so pages of the same width lend it theirs.
    alike: dict[tuple[int, int], list[_Set]] = defaultdict(list)
    for (index, column), lines in columns.items():
        alike[pages[index].width, column] += lines
    usual = {key: _margins(lines) for key, lines in alike.items()}
    for (index, column), lines in columns.items():
        width = pages[index].width
        left, right = _margins(lines) or usual[width, column] or _mirrored(lines, width)
        for each in lines:
            _place(each, left, right, width)
    yield from in_order


def _parts(line: Line) -> list[Line]:
    """The line, or a heading and the form field that follows it."""
    at = next((at for at, word in enumerate(line.words) if FORM_FIELD.match(word.text)), 0)
    if not at or line.role == "table" or not marker_of(line.text):
        return [line]
    return [
        structs.replace(line, words=words, box=enclosing(word.box for word in words), bold=bold)
        for words, bold in ((line.words[:at], line.bold), (line.words[at:], False))
    ]


def _set(line: Line, above: Line | None, page: int, number: str, offset: int) -> _Set:
    row = Row(line.text, line.words, page, number, offset)
    if not line.box:
        row.gap = above is not None and above.block != line.block
        return _Set(row, line, 0, width_of(row.text), 1)
    left, top, right, bottom = line.box
    size = line.size or max(bottom - top, 1)
    row.gap = above is not None and above.box is not None and top - above.box[3] > 2 * size
    return _Set(row, line, left, right, size)


def _margins(lines: list[_Set]) -> tuple[float, float] | None:
    """Left and right, if enough long lines end together to show them."""
    long = [line for line in lines if line.line.role != "table" and line.right - line.left > _LONG * line.size]
    if len(long) < 3:
        return None
    if not long[0].line.box:
        # Text without geometry has a margin only if it is hard-wrapped: then most long lines stop in mid-sentence.
        broken = [line.right for line in long if not _SENTENCE_END.search(line.row.text)]
        return (0, median(broken)) if len(broken) > len(long) / 2 else None
    right = sorted(line.right for line in long)[len(long) * 3 // 4]
    if sum(abs(line.right - right) < 2.5 * line.size for line in long) < max(3, len(long) / 3):
        return None
    return sorted(line.left for line in lines)[len(lines) // 10], right


def _mirrored(lines: list[_Set], width: int) -> tuple[float, float]:
    """Margins where few lines show them: the right one is taken to equal the left."""
    left = min(line.left for line in lines)
    return left, max(width - min(left, 0.16 * width), *(line.right for line in lines)) if width else float("inf")


def _place(line: _Set, left: float, right: float, page_width: int) -> None:
    # A ragged Western line may stop a whole word short.
    slack = (2.5 if CHINESE.search(line.row.text) else 6) * line.size
    line.indented = line.left > left + line.size
    line.full = line.right > right - slack and line.left < left + (right - left) / 3
    if not line.line.box:
        line.full = 0.8 * right < line.right < 1.3 * right
    middle = (line.left + line.right) / 2
    line.centred = line.indented and min(abs(middle - (left + right) / 2), abs(middle - page_width / 2)) < 2 * line.size


def _furniture(pages: Sequence[Page]) -> set[int]:
    """The ids of the lines that are no part of the text. A running head is one that recurs on nearby pages."""
    found = {id(line) for page in pages for line in page.lines if line.role in ("number", "mark")}
    edges = [[(line, re.sub(r"[\d\s]", "", line.text)) for line in _edge_lines(page)] for page in pages]
    keys = [{key for _, key in lines} for lines in edges]
    for index, lines in enumerate(edges):
        nearby = keys[max(index - _NEARBY, 0) : index + _NEARBY + 1]
        for line, key in lines:
            needed = 2 if line.role == "head" or len(pages) == 2 else 3
            recurs = sum(key in others for others in nearby) >= needed and not FORM_FIELD.match(line.text)
            if recurs or _PAGE_NUMBER.fullmatch(line.text.replace(" ", "")):
                found.add(id(line))
    return found


def _edge_lines(page: Page) -> Iterator[Line]:
    for at, line in enumerate(page.lines):
        if line.box and page.height:
            outermost = not _EDGE < (line.box[1] + line.box[3]) / 2 / page.height < 1 - _EDGE
        else:
            outermost = at in (0, len(page.lines) - 1)
        if line.role == "head" or (line.role == "body" and outermost):
            yield line


def body_style(paragraphs: Sequence[Paragraph]) -> tuple[float, bool]:
    """The size of most of the prose, and whether it is bold. A form can hold more numbered headings than prose."""
    styles: Counter[tuple[float, bool]] = Counter()
    for paragraph in paragraphs:
        if not (paragraph.table or (paragraph.bold and marker_of(paragraph.text))):
            styles[paragraph.size, paragraph.bold] += len(paragraph.text)
    return max(styles, key=styles.__getitem__, default=(1, False))
