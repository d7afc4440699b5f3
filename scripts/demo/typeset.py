"""Sets the text of a demo book in lines and pages.

In the text, `# Name / address` opens an entry, `Heading: text` is a paragraph, `| label | figure | figure` is a row
of a table and `%` begins a comment. `~` allows a word to break. `{printed>read}` is drawn as `printed` and goes
into the XML as `read`, like a slip of the OCR.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from PIL import ImageFont

WIDTH, HEIGHT = 1040, 1400
MARGIN, TOP, FOOT, GUTTER = 84, 150, 1310, 44
SLIP = re.compile(r"\{([^>]+)>([^}]+)\}")
# Spaces at which no line may end: within a figure, after an initial or a currency, and beside French punctuation.
BOUND = re.compile(r"(?<=\d) (?=\d{3})|(?<= [A-Z]\.) |(?<=RM) | (?=[:;»%])|(?<=«) ")

Face = Literal["Regular", "Bold", "Italic"]


@cache
def font(face: Face, size: int) -> ImageFont.FreeTypeFont:
    """Old Standard (Debian: fonts-oldstandard), from the system's font folders."""
    return ImageFont.truetype(f"OldStandard-{face}.ttf", size)


@dataclass(frozen=True)
class Word:
    printed: str
    read: str
    font: ImageFont.FreeTypeFont
    left: float = 0

    @property
    def width(self) -> float:
        return self.font.getlength(self.printed.replace("~", ""))


@dataclass
class Region:
    """A paragraph, or the part of it in one column. Each line is a baseline with its words."""

    type: str
    lines: list[tuple[int, list[Word]]] = field(default_factory=list)


@dataclass(frozen=True)
class Style:
    columns: int
    size: int
    title_size: int
    pitch: int  # from baseline to baseline
    paragraph_gap: int
    page_per_entry: bool

    @property
    def measure(self) -> float:
        return (WIDTH - 2 * MARGIN - (self.columns - 1) * GUTTER) / self.columns


def words_of(text: str, face: Face, size: int) -> list[Word]:
    read = iter(SLIP.sub(r"\2", text).split(" "))
    return [
        Word(printed, "\xa0".join(next(read) for _ in printed.split("\xa0")), font(face, size))
        for printed in BOUND.sub("\xa0", SLIP.sub(r"\1", text)).split(" ")
    ]


def natural_width(words: list[Word]) -> float:
    return sum(word.width + word.font.getlength(" ") for word in words) - words[-1].font.getlength(" ")


def placed(words: list[Word], left: float, stretch: float = 0) -> list[Word]:
    """The words side by side; those that were bound together stand apart again."""
    pieces = [
        replace(word, printed=printed, read=read)
        for word in words
        for printed, read in zip(*(s.replace("~", "").split("\xa0") for s in (word.printed, word.read)), strict=True)
    ]
    line = []
    for piece in pieces:
        line.append(replace(piece, left=left))
        left += piece.width + piece.font.getlength(" ") + stretch / max(len(pieces) - 1, 1)
    return line


def centred(text: str, face: Face, size: int) -> list[Word]:
    words = words_of(text, face, size)
    return placed(words, (WIDTH - natural_width(words)) / 2)


def broken(words: list[Word], measure: float) -> Iterator[list[Word]]:
    line: list[Word] = []
    for word in words:
        if line and natural_width([*line, word]) > measure:
            for at in reversed([found.start() for found in re.finditer("~", word.printed)]):
                head = Word(word.printed[:at] + "-", word.printed[:at] + "-", word.font)
                if natural_width([*line, head]) <= measure:
                    line.append(head)
                    word = Word(word.printed[at + 1 :], word.printed[at + 1 :], word.font)
                    break
            yield line
            line = []
        line.append(word)
    yield line


class Compositor:
    def __init__(self, style: Style) -> None:
        self.style = style
        self.pages: list[list[Region]] = [[]]
        self.column, self.baseline = 0, TOP

    @property
    def left(self) -> float:
        return MARGIN + self.column * (self.style.measure + GUTTER)

    def compose(self, source: str) -> list[list[Region]]:
        for row in source.splitlines():
            if row.startswith("#"):
                self.title(row[2:].split(" / "))
            elif row.startswith("|"):
                self.table_row(*row[2:].split(" | "))
            elif row and not row.startswith("%"):
                self.paragraph(*row.split(":", 1))
        return self.pages

    def next_column(self) -> None:
        self.column, self.baseline = (self.column + 1) % self.style.columns, TOP
        if self.column == 0:
            self.pages.append([])

    def title(self, rows: list[str]) -> None:
        style = self.style
        if self.baseline > TOP:
            self.baseline += style.pitch
        if self.pages[-1] and (style.page_per_entry or self.baseline + 5 * style.pitch > FOOT):
            self.next_column()
        region = Region("heading")
        for number, row in enumerate(rows):
            size = style.size if row.startswith("siehe") else style.title_size - 3 * number
            for line in broken(words_of(row, "Regular" if row.startswith("siehe") else "Bold", size), style.measure):
                self.baseline += round(1.2 * size)
                indent = (style.measure - natural_width(line)) / 2 if style.page_per_entry else 0
                region.lines.append((self.baseline, placed(line, self.left + indent)))
        self.pages[-1].append(region)
        self.baseline += 2 * style.paragraph_gap + 4

    def paragraph(self, heading: str, text: str) -> None:
        style = self.style
        words = words_of(heading + ":", "Bold", style.size) + words_of(text.strip(), "Regular", style.size)
        lines = list(broken(words, style.measure))
        for line in lines:
            if self.baseline + style.pitch > FOOT:
                self.next_column()
            if line is lines[0] or self.baseline == TOP:
                self.pages[-1].append(Region("paragraph"))
            self.baseline += style.pitch
            slack = style.measure - natural_width(line)
            justify = line is not lines[-1] and slack < style.size * len(line)
            self.pages[-1][-1].lines.append((self.baseline, placed(line, self.left, slack if justify else 0)))
        self.baseline += style.paragraph_gap

    def table_row(self, label: str, *figures: str) -> None:
        style = self.style
        face: Face = "Italic" if label.startswith("Total") else "Regular"
        line = placed(words_of(label, face, style.size), self.left + 0.12 * style.measure)
        for number, figure in enumerate(figures):
            words = words_of(figure, face, style.size)
            line += placed(words, self.left + (0.7 + 0.18 * number) * style.measure - natural_width(words))
        self.baseline += style.pitch
        self.pages[-1][-1].lines.append((self.baseline, line))
