"""OCR files: PAGE XML, ALTO, hOCR and ABBYY XML."""

import re
from typing import IO

from annotation.reading import limits
from annotation.reading.files import Unreadable
from annotation.reading.markup.abbyy import read_abbyy
from annotation.reading.markup.alto import read_alto
from annotation.reading.markup.hocr import read_hocr
from annotation.reading.markup.page_xml import read_page_xml
from annotation.reading.markup.parsing import TOO_LARGE, parse_page, read_bounded
from annotation.reading.page import Page
from annotation.reading.source import Kind, Part

PAGE_START = {
    "page-xml": re.compile(rb"<(?:\w{1,20}:)?Page[\s>/]"),
    "alto": re.compile(rb"<(?:\w{1,20}:)?Page[\s>/]"),
    "abbyy": re.compile(rb"<(?:\w{1,20}:)?page[\s>/]"),
    "hocr": re.compile(rb"""<(?:div|section)\s[^<>]{0,2000}?class=["']?ocr_page\b"""),
}
IMAGE_NAME = re.compile(rb"""(?:imageFilename=["']|fileName>|title=["']image (?:&quot;|["'])?)\s*([^<>"';&]+)""")
OVERLAP = 4096  # longer than any match of PAGE_START


def survey(stream: IO[bytes], kind: Kind) -> tuple[list[tuple[int, int, int] | None], str]:
    """The extent of each page, and the image that the file names.

    A volume in one file is thus read page by page, each without parsing those before it.
    """
    starts: list[int] = []
    size, tail, image = 0, b"", None
    while len(starts) <= limits.PAGES and (chunk := stream.read(limits.MB)):
        image = image if size else IMAGE_NAME.search(chunk, 0, 4 * OVERLAP)
        found = (size - len(tail) + match.start() for match in PAGE_START[kind].finditer(tail + chunk))
        starts += [start for start in found if not starts or start > starts[-1]]
        size, tail = size + len(chunk), chunk[-OVERLAP:]
        if size - (starts[-1] if starts else 0) > limits.XML_PAGE_BYTES:
            raise Unreadable(TOO_LARGE)
    if len(starts) < 2:
        return [None], image[1].decode(errors="replace").strip() if image else ""
    return [(starts[0], start, end) for start, end in zip(starts, [*starts[1:], size], strict=True)], ""


def read(stream: IO[bytes], part: Part) -> tuple[Page, bool]:
    """The page, and whether the file states the order of its lines."""
    if part.extent:
        header, start, end = part.extent
        data = stream.read(header)
        stream.seek(start)
        data += stream.read(end - start)
    else:
        data = read_bounded(stream)
    try:
        if part.kind == "hocr":
            return read_hocr(data), False
        if part.kind == "abbyy":
            return read_abbyy(parse_page(data, "page", whole=not part.extent)), False
        element = parse_page(data, "Page", whole=not part.extent)
        return read_alto(element) if part.kind == "alto" else read_page_xml(element)
    except (ValueError, OverflowError) as error:
        raise Unreadable(f"a position or size in it is not a usable number ({error}). Export it again.") from error
