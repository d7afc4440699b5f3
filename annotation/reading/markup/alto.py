"""ALTO 1 to 4. Positions stay in the file's own unit, since boxes only matter relative to the page."""

import re

from annotation.reading.markup.parsing import Element, coordinate, glued, page_of, words_of
from annotation.reading.page import Box, Line, Page, Role, Word

MARGINS: dict[str, Role] = {"TopMargin": "head", "BottomMargin": "mark"}
# The SegmOnto vocabulary, as eScriptorium writes it.
ZONES: dict[str, Role] = {"RunningTitleZone": "head", "NumberingZone": "number", "QuireMarksZone": "mark"}


def read_alto(page: Element) -> tuple[Page, bool]:
    root = page.getroottree().getroot()
    bold = {style.get("ID") for style in root.iter("{*}TextStyle") if "bold" in style.get("FONTSTYLE", "")}
    zones = {tag.get("ID"): tag.get("LABEL", "").partition(":")[0] for tag in root.iterfind("{*}Tags/*")}
    references = root.iterfind("{*}ReadingOrder//{*}ElementRef")
    ranks = {reference.get("REF"): rank for rank, reference in enumerate(references)}
    blocks = sorted(page.iter("{*}TextBlock"), key=lambda block: ranks.get(block.get("ID"), len(ranks)))
    lines = []
    for number, block in enumerate(blocks):
        role = MARGINS.get(block.getparent().tag.rpartition("}")[2], "body")
        role = ZONES.get(zones.get(block.get("TAGREFS"), ""), role)
        for line in block.iter("{*}TextLine"):
            inherited = line.get("STYLEREFS") or block.get("STYLEREFS", "")
            heavy = all(
                "bold" in string.get("STYLE", "") or bold.intersection(string.get("STYLEREFS", inherited).split())
                for string in line.iterfind("{*}String")
            )
            lines.append(Line(_words(line), _box(line), role, bold=heavy, block=number))
    result = page_of(lines, page.get("WIDTH"), page.get("HEIGHT"))
    result.number = page.get("PRINTED_IMG_NR", "").strip()[:8]
    return result, len(ranks) > 1


def _box(element: Element) -> Box | None:
    values = [element.get(name) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT")]
    if not all(values):
        return None
    left, top, width, height = map(coordinate, values)
    return left, top, left + width, top + height


def _words(line: Element) -> list[Word]:
    words: list[Word] = []
    spaced = False
    for child in line.iterchildren("{*}String", "{*}HYP", "{*}SP"):
        if child.tag.endswith("String"):
            found = words_of(child.get("CONTENT", ""), _box(child), float(child.get("WC")) if child.get("WC") else None)
            # Some files give punctuation as words of its own, and leave out the spaces altogether.
            if words and found and not spaced and re.fullmatch(r"[.,;:!?)\-⸗¬]+", found[0].text):
                found[0] = glued([words.pop(), found[0]])
            words += found
        elif child.tag.endswith("HYP") and words and not words[-1].text.endswith(("-", "¬", "⸗")):
            words.append(glued([words.pop(), Word("-")]))
        spaced = child.tag.endswith("SP")
    return words
