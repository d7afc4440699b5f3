"""Running heads, page numbers and printers' marks: what is on a page without being its text."""

import re
from itertools import pairwise
from statistics import median

from annotation.reading.geometry import Placed, rows_of
from annotation.reading.page import Line

DASHES = "-–—―"
NUMBER = re.compile(
    rf"[{DASHES}\s(\[·•]*(?:(?:page|seite|p\.|s\.|第)\s*)?(\d{{1,4}}|(?-i:[IVXL]{{2,7}}|[ivxl]{{2,7}}))"
    rf"\s*(?:页|(?:/|of|von|sur)\s*\d{{1,4}})?(?:[\s,，/]*共\s*\d+\s*页)?[{DASHES}\s)\]·•]*",
    re.IGNORECASE,
)
GUIDE_WORDS = re.compile(rf"[^:]{{2,45}}\s[{DASHES}]\s[^:]{{2,45}}")  # the first and last name of a directory's page
STAMP = re.compile(r"digiti[sz]ed\s+by|google$|gallica\.bnf|universitätsbibliothek|^original from", re.IGNORECASE)
YEAR = re.compile(r"(18|19|20)\d\d")


def page_number(text: str) -> str:
    match = NUMBER.fullmatch(text) if len(text) < 30 else None
    return match[1] if match else ""


def mark_plain_furniture(lines: list[Line]) -> str:
    """Without positions, only a number that stands apart, first or last, can be told from the text."""
    for line, neighbour in ((lines[-1], lines[-2]), (lines[0], lines[1])) if len(lines) > 2 else ():
        if line.block != neighbour.block and (number := page_number(line.text)) and not YEAR.fullmatch(line.text):
            line.role = "number"
            return number
    return ""


def mark_furniture(pieces: list[Placed], page_height: int) -> str:
    """Set the role of the pieces at the top and foot of a page, and return its printed number."""
    rows = rows_of([piece for piece in pieces if piece.role in ("body", "table")])
    if len(rows) > 1:
        margins = _Margins(rows, page_height)
        margins.mark_top()
        margins.mark_foot()
    numbers = []
    for piece in pieces:
        if piece.role not in ("body", "table") and (number := page_number(piece.text)):
            numbers.append((piece.role == "number", not YEAR.fullmatch(number), len(number), number, piece))
    if not numbers:
        return next((found for piece in pieces if piece.role == "head" and (found := _number_in(piece))), "")
    # A sheet's signature is a number too, but a smaller one.
    *_, number, chosen = max(numbers, key=lambda found: found[:4])
    chosen.role = "number"
    return number


def _number_in(head: Placed) -> str:
    ends = (head.words[0].text, head.words[-1].text)
    return next((word for word in ends if word.isdecimal() and len(word) < 5 and not YEAR.fullmatch(word)), "")


def _text(row: list[Placed]) -> str:
    return " ".join(piece.text for piece in row)


def _middle(row: list[Placed]) -> float:
    return median(piece.middle for piece in row)


class _Margins:
    def __init__(self, rows: list[list[Placed]], page_height: int) -> None:
        self.rows, self.page_height = rows, page_height
        pieces = [piece for row in rows for piece in row]
        long = sorted(pieces, key=lambda piece: piece.left - piece.right)[: len(pieces) // 2 + 1]
        self.size = median(piece.line.size or piece.height for piece in long)
        self.left, self.right = min(piece.left for piece in long), max(piece.right for piece in long)
        # The distance from line to line, measured in the first column only.
        first = sorted(piece.middle for piece in pieces if piece.left < self.left + 4 * self.size)
        steps = [below - above for above, below in pairwise(first) if below - above > self.size / 2]
        self.pitch = min(median(steps), 2.5 * self.size) if len(steps) > 2 else 1.3 * self.size

    def is_noise(self, row: list[Placed]) -> bool:
        text = _text(row)
        return not re.search(r"\w\w|\d|[一-鿿]", text) and not re.fullmatch(r"[A-Z]\.?", text)

    def mark_top(self) -> None:
        rows = self.rows
        while len(rows) > 2 and self.is_noise(rows[0]):
            self.mark(rows.pop(0), "mark")
        for _ in range(2):  # the number may stand on a line of its own above or below the head
            if len(rows) < 2 or _middle(rows[0]) > 0.2 * self.page_height or not self.is_head(rows[0], rows[1]):
                return
            row = rows.pop(0)
            self.mark(row, "head")
            if not page_number(_text(row)) and not page_number(_text(rows[0])):
                return

    def is_head(self, row: list[Placed], below: list[Placed]) -> bool:
        text, gap = _text(row), (_middle(below) - _middle(row)) / self.pitch
        if any(piece.role == "table" for piece in row):
            return False
        if page_number(text):
            return gap > 1.2 or not YEAR.fullmatch(text)
        words = [piece for piece in row if not page_number(piece.text)]
        if not words or re.search(r"[:：]", text) or sum(map(str.isdigit, text)) > 10:
            return False
        size = max(piece.line.size or piece.height for piece in words) / self.size
        if page_number(row[0].text) or page_number(row[-1].text) or (gap > 1.5 and _number_in(row[0])):
            return gap > 1.15 and size < 1.7 and not re.search(r"\.\s?\.\s?\.", text)
        if GUIDE_WORDS.fullmatch(text) and gap > 1.5 and size < 1.35:
            return True
        # With nothing else to go by, it must stand well clear, and be no larger than text: that would be a name.
        if re.search(r"[,;。，；]$|^\S{1,4}[、）)]|^第.{1,3}[章节]", text):
            return False
        high = _middle(row) < 0.075 * self.page_height
        return (gap > 2.4 and size < 1.25 and len(below) + len(self.rows[2:3]) > 1 and self.is_divided()) or (
            high and gap > 1.5 and size < 1.0
        )

    def is_divided(self) -> bool:
        """Whether two columns start level below the top row, as they do under a running head."""
        centre = (self.left + self.right) / 2
        start = [piece for row in self.rows[1:4] for piece in row if piece.middle < self.rows[1][0].middle + self.pitch]
        return any(piece.left > centre - self.size for piece in start) and any(p.right < centre for p in start)

    def mark_foot(self) -> None:
        rows = self.rows
        while len(rows) > 2 and (self.is_noise(rows[-1]) or STAMP.search(_text(rows[-1]))):
            self.mark(rows.pop(), "mark")
        # The foot may take several rows: a number, a signature, specks. It starts below the last wide gap.
        for start in range(max(len(rows) - 4, 1), len(rows)):
            foot = [piece for row in rows[start:] for piece in row]
            gap = (_middle(rows[start]) - _middle(rows[start - 1])) / self.pitch
            if _middle(rows[start]) > 0.75 * self.page_height and self.is_foot(foot, gap):
                self.mark(foot, "mark")
                return

    def is_foot(self, foot: list[Placed], gap: float) -> bool:
        if any(piece.role == "table" for piece in foot) or re.search(r"\w\w[:：]\s", _text(foot)):
            return False
        numbered = [piece for piece in foot if page_number(piece.text)]
        rest = _text([piece for piece in foot if piece not in numbered])
        if page_number(_text(foot)):
            centred = abs(foot[0].left + foot[-1].right - self.left - self.right) < 6 * self.size
            return gap > 1.4 or (centred and gap > 0.9)
        if numbered and gap > 2.2:
            return len(rest) < 60 and len(numbered) < 3
        if gap > 2.2 and re.fullmatch(r"\d{1,3}\s?\*+", rest):
            return True
        # A catchword, with or without a signature letter: a single word at the right margin.
        last = foot[-1]
        at_right = last.left > self.left + 0.7 * (self.right - self.left) and last.right > self.right - 2 * self.size
        return at_right and bool(re.fullmatch(r"(\w ?\d? )?[A-Za-zÄÖÜäöüßſ]{2,12}[-=⸗]?", _text(foot)))

    @staticmethod
    def mark(row: list[Placed], role: str) -> None:
        for piece in row:
            piece.role = "head" if role == "head" else "mark"
