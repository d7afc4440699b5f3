"""A section outside the database: what files hold and commands pass on."""

from typing import Any

from msgspec import Struct

from annotation.text.spans import TaggedText


class WordBox(Struct, frozen=True, array_like=True, gc=False):
    """Where the characters `start:end` of a section stand in the scan, in the page's own coordinates."""

    start: int
    end: int
    page: int  # the page's place in its document, from 0
    left: int
    top: int
    right: int
    bottom: int
    confidence: float | None = None  # of the OCR, 0 to 1


class SectionData(Struct, kw_only=True):
    """One line of the section format."""

    tagged: TaggedText
    id: str | int = ""
    language: str = ""
    year: int | None = None
    entry: str = ""
    company: str = ""
    type: str = ""
    heading: str = ""
    page: int | str | None = None  # as printed
    status: str = ""
    kinds: dict[str, str] = {}  # label → kind, where the file says so
    extra: dict[str, Any] = {}  # keys that the format does not define, passed on unchanged


def printed_page(number: str) -> int | str | None:
    """A page number as files give it: a number, unless that would change how it was printed."""
    return int(number) if number.isascii() and number.isdigit() and number[0] != "0" else number or None
