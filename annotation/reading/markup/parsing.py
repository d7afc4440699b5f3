"""XML parsing that fetches nothing and expands nothing, and what the OCR formats share."""

import re
import unicodedata
from collections.abc import Iterable
from typing import IO, Any

from lxml import etree

from annotation.reading import limits
from annotation.reading.files import Unreadable
from annotation.reading.kinds import ENTITIES
from annotation.reading.page import Box, Line, Page, Word, enclosing

Element = Any  # lxml has no type information
TOO_LARGE = f"it has more than {limits.XML_PAGE_BYTES // limits.MB} MB of XML for one page. Export a file per page."
SAFE = {"resolve_entities": False, "no_network": True, "load_dtd": False, "remove_comments": True}
CHINESE = re.compile("[、-〿一-鿿！-～]")
LARGEST_COORDINATE = 10**7


def read_bounded(stream: IO[bytes]) -> bytes:
    data = stream.read(limits.XML_PAGE_BYTES + 1)
    if len(data) > limits.XML_PAGE_BYTES:
        raise Unreadable(TOO_LARGE)
    return data


def parse_xml(data: bytes) -> Element:
    try:
        return _without_entities(etree.fromstring(data.lstrip(), etree.XMLParser(**SAFE)))
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"the XML is damaged or cut short at line {error.lineno}. Copy or export it again.") from error


def parse_page(data: bytes, tag: str, *, whole: bool) -> Element:
    """The page element of a whole file, or of a file's header followed by one of its pages."""
    if whole:
        pages = list(parse_xml(data).iter(f"{{*}}{tag}"))
        if len(pages) > 1:
            raise Unreadable("the pages of this file cannot be told apart in its encoding. Save it as UTF-8.")
        if not pages:
            raise Unreadable("this XML holds no page. Export it again.")
        return pages[0]
    parser = etree.XMLPullParser(["end"], tag=f"{{*}}{tag}", **SAFE)
    try:
        parser.feed(data.lstrip())
        return _without_entities(next(parser.read_events())[1])
    except (etree.XMLSyntaxError, StopIteration) as error:
        raise Unreadable("the XML of this page is damaged or cut short. Copy or export it again.") from error


def _without_entities(element: Element) -> Element:
    declarations = element.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise Unreadable(ENTITIES)
    return element


def coordinate(text: str | float) -> int:
    value = round(float(text))
    if abs(value) > LARGEST_COORDINATE:
        raise ValueError(text)
    return value


def words_of(text: str, box: Box | None, confidence: float | None = None) -> list[Word]:
    """The words of a stretch of text, which share its box in proportion to their length."""
    pieces = unicodedata.normalize("NFC", text).split()
    if confidence is not None:
        confidence = round(confidence, 2) if 0 <= confidence <= 1 else None
    if box is None or len(pieces) < 2:
        return [Word(piece, box, confidence) for piece in pieces]
    left, top, right, bottom = box
    step = (right - left) / (sum(map(len, pieces)) + len(pieces) - 1)
    words, start = [], 0
    for piece in pieces:
        end = start + len(piece)
        words.append(Word(piece, (left + round(start * step), top, left + round(end * step), bottom), confidence))
        start = end + 1
    return words


def glued(words: Iterable[Word]) -> Word:
    """Pieces that are printed without a space between them, as one word."""
    words = list(words)
    confidences = [word.confidence for word in words if word.confidence is not None]
    box = enclosing(word.box for word in words)
    return Word("".join(word.text for word in words), box, min(confidences, default=None))


def _unspaced_chinese(words: list[Word]) -> list[Word]:
    """OCR gives Chinese as separate words, though it is printed without spaces."""
    joined = words[:1]
    for word in words[1:]:
        before = joined[-1]
        close = before.box and word.box and word.box[0] - before.box[2] < 1.5 * (before.box[3] - before.box[1])
        if close and CHINESE.search(before.text[-1] + word.text[0]):
            joined[-1] = glued([before, word])
        else:
            joined.append(word)
    return joined


def page_of(lines: list[Line], width: str | int | None, height: str | int | None) -> Page:
    """A page of the lines that hold words. Where the file gives no size, it reaches to the last word."""
    lines = [line for line in lines if line.words]
    for line in lines:
        line.words = _unspaced_chinese(line.words)
        line.box = line.box or enclosing(word.box for word in line.words)
    _, _, right, bottom = enclosing(line.box for line in lines) or (0, 0, 0, 0)
    across, down = coordinate(width or 0), coordinate(height or 0)
    return Page(lines, across if across > 0 else max(right, 0), down if down > 0 else max(bottom, 0))
