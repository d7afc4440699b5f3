"""hOCR, from archives and from our own runs of Tesseract."""

import re

from lxml import etree

from annotation.reading.files import Unreadable
from annotation.reading.markup.parsing import Element, coordinate, page_of, words_of
from annotation.reading.page import Box, Line, Page
from annotation.reading.sizes import type_size
from annotation.text.decoding import decode

# Tesseract calls lines headers, captions and floats by their look, so those classes say nothing of their role.
LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat", "ocr_pageno"}
WORDS = {"ocrx_word", "ocr_word"}


def read_hocr(data: bytes) -> Page:
    pages = hocr_pages(decode(data, "hOCR"))
    if len(pages) != 1:
        raise Unreadable("its pages cannot be found. Export it again as hOCR, in UTF-8.")
    return pages[0]


def hocr_pages(html: str) -> list[Page]:
    root = etree.fromstring(html.encode(), etree.HTMLParser(encoding="utf-8", no_network=True))
    return [] if root is None else [_page(page) for page in _within(root, {"ocr_page"})]


def _page(page: Element) -> Page:
    lines = []
    blocks: dict[Element, int] = {}
    for element in _within(page, LINES) or _within(page, {"ocr_par"}):
        if _within(element, LINES):
            continue
        line = Line([], _box(element), block=blocks.setdefault(element.getparent(), len(blocks)))
        words = _within(element, WORDS)
        for word in words:
            percent = _property(word, "x_wconf")
            text = "".join(piece.strip() for piece in word.itertext())
            line.words += words_of(text, _box(word), float(percent[0]) / 100 if percent else None)
        if not words:
            line.words = words_of("".join(element.itertext()), line.box)
        line.bold = bool(words) and all(word.xpath(".//strong|.//b") for word in words)
        if line.words and (height := _property(element, "x_size")):
            line.size = type_size(line, coordinate(height[0]))
        lines.append(line)
    _, _, width, height_of_page = _box(page) or (0, 0, 0, 0)
    return page_of(lines, width, height_of_page)


def _within(element: Element, classes: set[str]) -> list[Element]:
    return [found for found in element.iterdescendants("*") if not classes.isdisjoint(found.get("class", "").split())]


def _property(element: Element, name: str) -> list[str]:
    match = re.search(rf"\b{name}\s([^;]*)", element.get("title", ""))
    return match[1].split() if match else []


def _box(element: Element) -> Box | None:
    values = _property(element, "bbox")
    if len(values) != 4:
        return None
    left, top, right, bottom = map(coordinate, values)
    return left, top, right, bottom
