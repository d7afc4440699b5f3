"""What cutting a book gives: entries and their sections."""

from typing import Literal

from msgspec import Struct

from annotation.text import WordBox


class CutSection(Struct):
    type: str  # a section type's id; empty under a heading that maps to none, and before the first heading
    heading: str  # as printed, without its colon
    text: str  # without the heading; lines and broken words joined
    page: int  # where it starts: the page's place in its document, from 0
    page_number: str = ""  # that page's number as printed
    boxes: list[WordBox] = []
    start: int = 0  # the stretch of the document that it covers, heading included; see `Row.place`
    end: int = 0


class CutEntry(Struct):
    name: str  # as printed; empty for unassigned text
    kind: Literal["company", "alias", "unassigned"]
    page: int
    page_number: str = ""
    sections: list[CutSection] = []
    details: dict[str, str] = {}  # where known: "town", "see" (an alias's target), "stock_code", "short_name", "file"
    start: int = 0
