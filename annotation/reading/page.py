"""A page as read: lines of words, with their place in the scan."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Box = tuple[int, int, int, int]  # left, top, right, bottom, in the page's own coordinates
Role = Literal["body", "head", "number", "mark", "table"]  # running head, page number, printer's mark


class Word(Struct, frozen=True, array_like=True, gc=False):
    text: str
    box: Box | None = None
    confidence: float | None = None  # of the OCR, 0 to 1


class Line(Struct, omit_defaults=True):
    """A printed line. A word broken at its end stays broken here; sections join it."""

    words: list[Word]
    box: Box | None = None
    role: Role = "body"
    size: float | None = None  # of the type, in the page's coordinates
    bold: bool = False
    block: int = 0  # lines of one region or paragraph of the source share this number
    column: int = 0  # counts up along the reading order whenever the text moves to another column

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class Table(Struct):
    box: Box
    rows: list[list[str]]


class Page(Struct, omit_defaults=True):
    lines: list[Line]  # in reading order
    width: int = 0  # 0 for text without geometry
    height: int = 0
    number: str = ""  # as printed; empty where none was found
    tables: list[Table] = []
    gap: bool = False  # this page, or a file just before it, could not be read
    file: str = ""  # the name of the file that it came from


def mean_confidence(words: list[Word]) -> float:
    return sum((word.confidence or 0) * len(word.text) for word in words) / max(sum(len(w.text) for w in words), 1)


def enclosing(boxes: Iterable[Box | None]) -> Box | None:
    known = [box for box in boxes if box]
    if not known:
        return None
    lefts, tops, rights, bottoms = zip(*known, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
