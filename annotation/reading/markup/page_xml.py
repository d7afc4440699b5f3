"""PAGE XML, with or without words and reading order."""

import re

from annotation.reading.markup.parsing import Element, coordinate, glued, page_of, words_of
from annotation.reading.page import Box, Line, Page, Role, Word
from annotation.reading.sizes import type_size

ROLES: dict[str, Role] = {
    "header": "head",
    "footer": "head",
    "page-number": "number",
    "signature-mark": "mark",
    "catch-word": "mark",
}


def read_page_xml(page: Element) -> tuple[Page, bool]:
    ranks = {region: rank for rank, region in enumerate(_ordered(page.find("{*}ReadingOrder")))}
    regions = list(page.iter("{*}TextRegion", "{*}TableCell"))
    regions.sort(key=lambda region: ranks.get(region.get("id"), ranks.get(region.getparent().get("id"), len(ranks))))
    lines = []
    for block, region in enumerate(regions):
        stated = re.search(r"structure\s*\{[^}]*?type:([\w-]+)", region.get("custom", ""))
        role = ROLES.get(region.get("type") or (stated[1] if stated else ""), "body")
        found = [_line(element) for element in region.iterfind("{*}TextLine")]
        if not any(line.words for line in found) and region.find("{*}TextRegion") is None:
            found = _region_lines(region)
        for line in found:
            line.role, line.block = role, block
        lines += found
    return page_of(lines, page.get("imageWidth"), page.get("imageHeight")), len(ranks) > 1


def _ordered(group: Element | None) -> list[str]:
    if group is None:
        return []
    children = sorted(group.iterchildren("{*}*"), key=lambda child: int(child.get("index", 0)))
    return [region for child in children for region in (child.get("regionRef"), *_ordered(child)) if region]


def _text(element: Element) -> tuple[str, float | None]:
    best = min(element.iterfind("{*}TextEquiv"), key=lambda reading: int(reading.get("index", 0)), default=None)
    if best is None:
        return "", None
    text = best.findtext("{*}Unicode") or best.findtext("{*}PlainText") or ""
    return text, float(best.get("conf")) if best.get("conf") else None


def _outline(element: Element) -> tuple[list[int], list[int]]:
    coords = element.find("{*}Coords")
    if coords is None:
        return [], []
    numbers = coords.get("points", "").replace(",", " ").split()
    numbers = numbers or [point.get(axis, "") for point in coords.iterfind("{*}Point") for axis in "xy"]
    try:
        values = list(map(int, numbers))
    except ValueError:
        values = list(map(coordinate, numbers))
    return values[0 : len(values) - 1 : 2], values[1::2]


def _box(xs: list[int], ys: list[int]) -> Box | None:
    return (coordinate(min(xs)), coordinate(min(ys)), coordinate(max(xs)), coordinate(max(ys))) if xs else None


def _line(element: Element) -> Line:
    xs, ys = _outline(element)
    box = _box(xs, ys)
    text, confidence = _text(element)
    words = []
    for word in element.iterfind("{*}Word"):
        content, certainty = _text(word)
        words += words_of(content, _box(*_outline(word)), certainty)
    if text.strip():
        # The line's text is what people correct, and it alone says where the spaces are.
        printed = words_of(text, box, confidence)
        words = _regrouped(words, printed) or printed
    line = Line(words, box)
    if box and words and box[2] > box[0]:
        # The outline's mean thickness, unlike its box, does not grow with skew or with a stray corner.
        area = abs(sum(xs[n - 1] * ys[n] - xs[n] * ys[n - 1] for n in range(len(xs)))) / 2
        line.size = type_size(line, area / (box[2] - box[0]) or box[3] - box[1])
    return line


def _regrouped(words: list[Word], printed: list[Word]) -> list[Word] | None:
    """The file's words, grouped as the line prints them; None if they spell something else."""
    if "".join(word.text for word in words) != "".join(word.text for word in printed):
        return None
    grouped, rest = [], iter(words)
    for target in printed:
        pieces: list[Word] = []
        while sum(len(piece.text) for piece in pieces) < len(target.text):
            pieces.append(next(rest))
        grouped.append(glued(pieces))
        if grouped[-1].text != target.text:
            return None
    return grouped


def _region_lines(region: Element) -> list[Line]:
    """Lines for a region that only has text as a whole, in equal slices of its box."""
    text, confidence = _text(region)
    rows = text.strip().splitlines()
    box = _box(*_outline(region))
    if box is None:
        return [Line(words_of(row, None, confidence)) for row in rows]
    left, top, right, bottom = box
    edges = [top + (bottom - top) * n // max(len(rows), 1) for n in range(len(rows) + 1)]
    return [Line(words_of(row, (left, edges[n], right, edges[n + 1]), confidence)) for n, row in enumerate(rows)]
