"""Where one company's entry ends and the next begins."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import Literal

from msgspec import Struct

from annotation.sectioning.names import is_firm_line, names_a_firm
from annotation.sectioning.rows import Row
from annotation.sectioning.title_lines import (
    LARGE,
    LONGEST_NAME,
    ends_section,
    is_large,
    is_speck,
    looks_like_name,
    runs_on,
    same_title,
    see_word,
)
from annotation.sectioning.vocabulary import Listed, Vocabulary, fold, is_capitals

TITLE_LINES = 7
ONCE = ("capital", "fiscal-year", "balance-sheet")
AHEAD = 10  # lines looked at before a heading is believed to open an entry
HEADING_LINE = re.compile(r"\W{0,3}([^:：]{2,60}?) ?[:：]")
FIGURES = re.compile(r" \d[\d.,]* \d[\d.,]* \d[\d.,]*$|^\d[\d.,]* \d[\d.,]*$")  # a row of a table
UNLISTED = re.compile(r"[^\W\d_a-z][^\W\d]+(?:[-'’ ][^\W\d]+){0,3}")


class Block(Struct):
    """The lines of one entry; the first `title` of them name it."""

    kind: Literal["company", "alias", "unassigned"]
    rows: list[Row]
    title: int = 0


def with_lookahead(rows: Iterable[Row]) -> Iterator[tuple[Row, deque[Row]]]:
    source = iter(rows)
    ahead = deque(islice(source, AHEAD))
    while ahead:
        ahead.extend(islice(source, 1))
        yield ahead.popleft(), ahead


def title_blocks(rows: Iterable[Row], vocabulary: Vocabulary) -> Iterator[Block]:
    return TitleFinder(vocabulary).blocks(rows)


class TitleFinder:
    """Entries whose names stand on lines of their own.

    A name is recognised looking back from the first heading under it: by its type size, by the space above it, or, in
    plain text, by the headings starting over and the wording of the lines before.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.rules = vocabulary.rules
        self.vocabulary = vocabulary
        self.large_titles = False
        self._open(Block("unassigned", []))

    def _open(self, block: Block) -> None:
        self.block = block
        self.seen: dict[str, Listed] = {}
        self.last: Listed | None = None
        self.floor = block.title  # no later title begins above this line

    def blocks(self, rows: Iterable[Row]) -> Iterator[Block]:
        for row, ahead in with_lookahead(rows):
            heading = None if self._inside_title(row) else self.heading_of(row)
            if heading and (start := self._title_start(row, heading, ahead)) is not None:
                yield from self._split(start, "company")
            elif heading and (lines := self._title_above_prose(row, heading)):
                yield from self._split(lines.start, "company")
                self.block.title = len(lines)
            elif not heading and (start := self._alias_start(row)) is not None:
                yield from self._split(start, "alias")
                self.floor += 1
            elif not heading and (start := self._large_title_start(row, ahead)) is not None:
                yield from self._split(start, "company")
            self.block.rows.append(row)
            if heading:
                self.seen[heading.key] = self.last = heading
            if heading or FIGURES.search(row.text):
                self.floor = len(self.block.rows)
        yield self.block

    def _split(self, start: int, kind: Literal["company", "alias"]) -> Iterator[Block]:
        done, rows = self.block, self.block.rows
        while start < len(rows) - 1 and (
            is_speck(rows[start]) or (start and rows[start - 1].text[-1] == "-" and rows[start].text.islower())
        ):
            start += 1
        title = rows[start:]
        del rows[start:]
        between = self._large_lines() if rows and is_large(rows[-1]) else None
        if between is None or not (rows[between].gap or rows[between].top) or rows[between].text[0].islower():
            yield done
        else:
            yield Block(done.kind, rows[:between], done.title)
            firm = len(rows) - between > 1 and rows[between].text.endswith(",")
            yield Block("company", rows[between:], len(rows) - between) if firm else Block("unassigned", rows[between:])
        if kind == "company" and title:
            self.large_titles = any(map(is_large, title))
        self._open(Block(kind, title, len(title)))

    def _inside_title(self, row: Row) -> bool:
        """ "Inhaber: A. Weber," can stand between a firm's name and its town."""
        rows = self.block.rows
        if len(rows) <= self.floor or not (row.text.endswith(",") and rows[-1].text.endswith(",")):
            return False
        if row.scale is not None:
            return is_large(row) and is_large(rows[-1])
        heading = self.heading_of(row)
        return (
            row.short
            and rows[-1].short
            and heading is not None
            and heading.type in ("", "board")
            and heading.rank is None
        )

    def heading_of(self, row: Row) -> Listed | None:
        if not (line := HEADING_LINE.match(row.text)):
            return None
        if match := self.vocabulary.lookup(line[1]):
            return None if match[0].inner or (match[0].type == "address" and is_large(row)) else match[0]
        return Listed(fold(line[1])) if UNLISTED.fullmatch(line[1]) and not is_large(row) else None

    def _title_start(self, row: Row, heading: Listed, ahead: Iterable[Row]) -> int | None:
        """Where the entry begins if this heading is its first."""
        rows = self.block.rows
        first = not self.seen
        if first and self.block.kind == "company" and len(rows) == self.block.title:
            return None
        opener = heading.rank is not None or not self.rules.openers
        again = heading.key in self.seen
        if heading.rank is not None:
            again |= any((other.rank or 0) > heading.rank or other.type in ONCE for other in self.seen.values())
        start = self._page_title(row) if self.rules.entries == "page" else None
        if start is not None and (first or (opener and again) or any(map(self._opens_again, self._following(ahead)))):
            return start
        if (start := self._large_lines()) is not None and (opener or first or again or rows[start].gap):
            return start
        if first:
            return None if self.block.kind == "company" else self._first_title(row, heading)
        if not (opener and again):
            return None
        start = self._plain_lines()
        named = start < len(rows)
        apart = named and self._stands_apart(start)
        large_titles = self.large_titles and row.scale is not None  # a typed page among scans has no type sizes
        if self.last and self.last.type == "holdings" and heading.rank != 0 and (large_titles or not apart):
            return None
        if not self.rules.openers:
            return start if named and (apart or heading.key == next(iter(self.seen))) else None
        onward = [other for other in self._following(ahead)[:2] if (other.rank or 0) > (heading.rank or 0)]
        if (named and onward) or any(map(self._opens_again, onward)):
            return start
        return start if named and not large_titles and (apart or heading.type) else None

    def _title_above_prose(self, row: Row, heading: Listed) -> range | None:
        """In plain text, a second capital may be that of a firm, such as one wound up, that has no opening heading."""
        again = heading.type in ONCE and any(other.type == heading.type for other in self.seen.values())
        if row.scale is not None or not again or (self.last and self.last.type == "holdings"):
            return None
        rows = self.block.rows
        starts = [
            at
            for at in range(self.floor, len(rows))
            if (rows[at].gap or not runs_on(rows[at - 1], rows[at]))
            and (rows[at].gap or rows[at - 1].short or ends_section(rows[at - 1].text))
            and is_firm_line(rows[at].text)
        ]
        if not starts:
            return None
        start = next((at for at in starts if rows[at].gap), starts[0])
        ends = (at for at in range(start, len(rows)) if ends_section(rows[at].text) or at == start + 2)
        return range(start, next(ends, start) + 1)

    def _following(self, ahead: Iterable[Row]) -> list[Listed]:
        """The next few headings, short of the next title."""
        return list(islice(filter(None, map(self.heading_of, takewhile(lambda row: not is_large(row), ahead))), 3))

    def _opens_again(self, heading: Listed) -> bool:
        return heading.rank is not None and heading.key in self.seen

    def _stands_apart(self, start: int) -> bool:
        row = self.block.rows[start]
        return start == 0 or row.gap or (row.top and row.scale is None)

    def _first_title(self, row: Row, heading: Listed) -> int | None:
        """Plain text that opens with an entry's first heading is an entry, even if it names no firm."""
        rows, start = self.block.rows, self._plain_lines()
        if heading.rank is not None and row.scale is None:
            return start
        if start == len(rows) or not self._stands_apart(start) or not looks_like_name(rows[start:]):
            return None
        return start if heading.rank is not None or row.scale is None else None

    def _page_title(self, row: Row) -> int | None:
        """The lines above a page's first heading; in text without pages, a line of capitals."""
        rows = self.block.rows
        for at in range(len(rows) - 1, self._lowest() - 1, -1):
            if rows[at].page != row.page:
                break
            if at == 0 or rows[at - 1].page != row.page:
                return at if looks_like_name(rows[at : at + 1]) and at >= self.block.title else None
        alone = len(rows) > self.floor and row.scale is None and rows[-1].text.isupper() and rows[-1].text[-1].isalpha()
        return self._plain_lines() if alone else None

    def _lowest(self) -> int:
        return max(self.floor, len(self.block.rows) - TITLE_LINES)

    def _large_lines(self) -> int | None:
        """The start of the lines in large type that end the block; an address in small type may follow them."""
        rows, lowest = self.block.rows, self._lowest()
        end = next((at for at in range(len(rows) - 1, max(lowest, len(rows) - 3) - 1, -1) if is_large(rows[at])), None)
        if end is None or any(row.gap for row in rows[end + 2 :]):
            return None
        start = end
        while start > lowest and not (rows[start].top and not is_large(rows[start - 1])):
            above = rows[start - 1]
            if rows[start].gap and not same_title(above, rows[start]):
                break
            # A line of a title can measure small: narrow letters, or a long name set tighter.
            within = above.gap or above.top or (start - 1 > lowest and is_large(rows[start - 2]))
            if not (is_large(above) or (within and not ends_section(above.text))):
                break
            start -= 1
        apart = rows[start].gap or rows[start].top
        return start if apart or sum(len(row.text) for row in rows[start : end + 1]) > 12 else None

    def _plain_lines(self) -> int:
        """The start of a title that is set like the text; the end of the block where there is none."""
        rows, lowest = self.block.rows, self._lowest()
        if lowest >= len(rows) or len(rows[-1].text) > LONGEST_NAME:
            return len(rows)
        # A remark in brackets, such as "(In Konkurs.)", stands under a title and is none.
        while len(rows) > lowest + 1 and rows[-1].text[0] == "(" and ends_section(rows[-2].text):
            rows = rows[:-1]
        start = self._plain_start(rows, lowest)
        return start if start < len(rows) else len(self.block.rows)

    def _plain_start(self, rows: list[Row], lowest: int) -> int:
        start = len(rows) - 1
        gaps = [at for at in range(lowest, len(rows)) if rows[at].gap or at == 0]
        if gaps:
            start = gaps.pop()
            gaps = [at for at in range(lowest, start) if at in gaps or rows[at].top]
            # Text saved from OCR has blank lines inside titles too.
            while gaps and not ends_section(rows[start - 1].text) and looks_like_name(rows[gaps[-1] : start]):
                start = gaps.pop()
            if len(rows) - start <= 4 or not any(ends_section(row.text) for row in rows[start:-1]):
                return start
            start = len(rows) - 1
        if not self.rules.address_in_title and is_capitals(rows[start].text):
            while start > lowest and is_capitals(above := rows[start - 1].text) and not re.search(r"\d", above):
                if ends_section(above):
                    break
                start -= 1
            return start
        if not self.rules.address_in_title and start > lowest and re.search(r"\d\W*$|\d.*\d", rows[start - 1].text):
            return start if looks_like_name(rows[start:]) else len(rows)  # under a table, which has no full stop
        while start > lowest and not ends_section(rows[start - 1].text) and not rows[start].top:
            start -= 1
        if (
            self.rules.address_in_title
            and start == len(rows) - 1
            and start > lowest
            and not names_a_firm(rows[start].text)
        ):
            start -= 1  # an address alone: the line above is a name that ends in a full stop
        # Lines that finish the sentence above belong to it.
        while self.floor and start < len(rows) - 1 and (runs_on(rows[start - 1], rows[start]) or is_speck(rows[start])):
            start += 1
        return start if looks_like_name(rows[start:]) else len(rows)

    def _large_title_start(self, row: Row, ahead: Iterable[Row]) -> int | None:
        """A title may have a paragraph of its own before the first heading."""
        rows = self.block.rows
        if is_large(row) or len(rows) <= self.floor or (rows[-1].scale or 0) < LARGE + 0.1 or len(row.text) < 30:
            return None
        if any(self.heading_of(other) or is_large(other) for other in islice(ahead, 1)):
            return None
        start = self._large_lines()
        if start is None or not (rows[start].gap or rows[start].top):
            return None
        return (
            start
            if self.rules.entries == "page" or names_a_firm(" ".join(line.text for line in rows[start:]))
            else None
        )

    def _alias_start(self, row: Row) -> int | None:
        """Where a cross-reference begins if this line holds its "see"."""
        see = see_word(row.text, self.rules.alias_words)
        if see is None or (see.start() > 0 and not re.search(r"\w\w", row.text[: see.start()])):
            return None
        rows, lowest = self.block.rows, max(self.floor, len(self.block.rows) - 4)
        if see.start() == 0 and lowest >= len(rows):
            return None
        if see.start() > 0 and (row.gap or row.top):
            return len(rows) if row.gap or names_a_firm(row.text[: see.start()]) else None
        for start in range(len(rows) - 1, lowest - 1, -1):
            if rows[start].gap or (rows[start].top and (start == 0 or not runs_on(rows[start - 1], rows[start]))):
                return None if rows[start].text[0].islower() and not names_a_firm(rows[start].text) else start
        if see.start() > 0 or rows[-1].text.endswith("(") or (ends_section(rows[-1].text) and row.scale is not None):
            return None
        start = len(rows) - 1
        while (
            start > lowest
            and rows[start - 1].text[-1] in ",-"
            and (start - 1 == 0 or ends_section(rows[start - 2].text))
        ):
            start -= 1
        return None if start and runs_on(rows[start - 1], rows[start]) else start
