"""ABBYY FineReader XML, which gives a box for each character."""

import unicodedata
from itertools import groupby

from annotation.reading.markup.parsing import Element, coordinate, page_of, words_of
from annotation.reading.page import Box, Line, Page, Word, enclosing


def read_abbyy(page: Element) -> Page:
    lines = []
    for block, paragraph in enumerate(page.iter("{*}par")):
        for line in paragraph.iter("{*}line"):
            runs = line.findall("{*}formatting")
            bold = bool(runs) and all(run.get("bold") in ("1", "true") for run in runs)
            lines.append(Line(_words(line), _box(line), bold=bold, block=block))
    return page_of(lines, page.get("width"), page.get("height"))


def _box(element: Element) -> Box | None:
    if not all(element.get(side) for side in "ltrb"):
        return None
    left, top, right, bottom = (coordinate(element.get(side)) for side in "ltrb")
    return left, top, right, bottom


def _character(element: Element) -> str:
    """Without the alternative readings that it may hold."""
    return "".join([element.text or "", *(child.tail or "" for child in element)]).strip()


def _words(line: Element) -> list[Word]:
    characters = line.findall("{*}formatting/{*}charParams")
    if not characters:
        return words_of("".join(run.text or "" for run in line.iterfind("{*}formatting")), _box(line))
    words = []
    for printed, group in groupby(characters, key=lambda character: bool(_character(character))):
        if printed:
            word = list(group)
            stated = [float(character.get("charConfidence", -1)) for character in word]
            known = [value / 100 for value in stated if 0 <= value <= 100]
            text = unicodedata.normalize("NFC", "".join(map(_character, word)))
            words += words_of(text, enclosing(map(_box, word)), sum(known) / len(known) if known else None)
    return words
