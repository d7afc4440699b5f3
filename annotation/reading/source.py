"""Where a page is to be found, and what reading it gives."""

from typing import Literal

from msgspec import Struct

from annotation.reading.page import Page

Kind = Literal["page-xml", "alto", "hocr", "abbyy", "text", "pdf", "image", "mets", "zip"]


class Part(Struct, frozen=True, omit_defaults=True):
    """One page of one file."""

    kind: Kind
    member: str = ""  # the file's path in its ZIP or folder; empty for the given file itself
    index: int = 0
    # In an OCR file of many pages: the byte at which its first page starts, then this page's start and end.
    extent: tuple[int, int, int] | None = None


class PageSource(Struct, frozen=True, omit_defaults=True):
    name: str  # for people
    file: str  # the same without the page's place in the file
    content: Part
    scan: Part | None = None  # the image that goes with an OCR or text file
    archive: str = ""  # the ZIP that holds the page, where a folder holds that ZIP
    number: str = ""  # the printed page number, where a METS file states it
    gap: bool = False  # the page before it is lacking, or in a damaged file

    @property
    def files(self) -> list[str]:
        """The files of the listed folder that reading this page opens."""
        return [self.archive] if self.archive else [part.member for part in (self.content, self.scan) if part]


class Listing(Struct):
    pages: list[PageSource] = []
    problems: list[str] = []


class ReadPage(Struct):
    page: Page
    image: bytes | None = None  # JPEG, with the geometry of the page's boxes up to scale
