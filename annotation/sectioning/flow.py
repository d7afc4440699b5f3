"""Lines joined into running text, with every word's box."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from msgspec import Struct

from annotation.sectioning.rows import Row
from annotation.text import WordBox

HYPHENS = "-¬⸗=\u00ad\u2010\u2011"
# After "Kran-" comes "u. Aufzugbau": the hyphen stands for a word left out, and breaks nothing.
CONJUNCTION = re.compile(r"(u\.|und|oder|od\.|bzw\.|sowie|et|ou|and|or|u) ")
COMPOUND = re.compile(r"\b(vice|demi|co-op|semi)$", re.IGNORECASE)
CHINESE = re.compile(r"[\u3000-\u303f\u3400-\u9fff\uff00-\uffef]")


class Flow(Struct):
    text: str
    rows: Sequence[Row]
    starts: list[int]  # where each row begins in the text

    def row_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def row_end(self, at: int) -> int:
        return self.starts[at + 1] if at + 1 < len(self.starts) else len(self.text)

    def place(self, offset: int) -> int:
        at = self.row_at(offset)
        return self.rows[at].place + offset - self.starts[at]

    def boxes(self, start: int, end: int) -> list[WordBox]:
        """The boxes of `text[start:end]`, with offsets counted from `start`. A joined word has one for each part."""
        found = []
        for at in range(self.row_at(start), bisect_left(self.starts, end)):
            row, offset, limit = self.rows[at], self.starts[at], min(end, self.row_end(at))
            for word in row.words:
                first, last = max(offset, start), min(offset + len(word.text), limit)
                if word.box and first < last:
                    found.append(WordBox(first - start, last - start, row.page, *word.box, word.confidence))
                offset += len(word.text) + 1
        return found


def join(rows: Sequence[Row]) -> Flow:
    parts, starts, length = [], [], 0
    for at, row in enumerate(rows):
        part = line_before(row.text, rows[at + 1].text) if at + 1 < len(rows) else row.text
        starts.append(length)
        parts.append(part)
        length += len(part)
    return Flow("".join(parts), rows, starts)


def line_before(line: str, following: str) -> str:
    """The line as it reads when the following one is appended: with a space, or without, or without its hyphen."""
    if line[-1] not in HYPHENS or len(line) < 2 or line[-2] == " ":
        return line if CHINESE.match(line[-1]) or CHINESE.match(following) else line + " "
    stem, first = line[:-1], following[0]
    if CONJUNCTION.match(following) or not (first.isalnum() or first in '„«"“'):
        return line + " "
    if stem[-1].isalpha():
        broken = (first.islower() and not COMPOUND.search(stem[-6:])) or (stem[-2:] + following[:2]).isupper()
        return stem if broken and first.isalpha() else stem + "-"
    if line[-1] == "=":
        return line + " "
    if first.isdigit() and re.search(r"\d,$", stem[-2:]):  # $2,-|000,000
        return stem
    return line + " " if stem[-1] in ".," and stem[-2:-1].isdigit() and first.isalpha() else stem + "-"
