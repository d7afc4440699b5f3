"""A book's pages, cut into entries and sections as they stream past."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from annotation.reading.page import Page
from annotation.sectioning import chapters, names
from annotation.sectioning.entry import CutEntry, CutSection
from annotation.sectioning.flow import CHINESE, Flow, join
from annotation.sectioning.headings import find_headings, with_colons
from annotation.sectioning.rows import Row, numbered, rows_of, split_row
from annotation.sectioning.rules import Rules
from annotation.sectioning.run_in import pattern_blocks, run_in_blocks
from annotation.sectioning.title_lines import see_word
from annotation.sectioning.titles import Block, title_blocks
from annotation.sectioning.vocabulary import Vocabulary

LONGEST_ENTRY = 30  # pages; beyond that the rules have lost the thread, and memory is kept bounded
DISPLAY_TYPE = 1.6  # times the body type
SPECKS = re.compile(r"^\W+")
NAME_BEFORE = re.compile(r"(?<=[a-z\d)]\. )[A-ZÀ-Þ]{3}[^a-z:.]{8,} $")
INDEX_LINE = re.compile(r"[^\W\d]\W*[ .]\d{1,4}(?:[,—–-] ?\d{1,4})*\.?$")


def cut(pages: Iterable[Page], rules: Rules) -> Iterator[CutEntry]:
    if rules.entries == "chapters":
        yield from chapters.cut_chapters(numbered(pages), rules)
        return
    vocabulary = Vocabulary(rules)
    for block in blocks(pages, vocabulary):
        yield _entry(block, rules, vocabulary)


def outline(pages: Iterable[Page], rules: Rules) -> list[tuple[int, str]]:
    """Companies at level 1 and their headings at level 2, or an announcement's chapters."""
    if rules.entries == "chapters":
        return chapters.outline(pages)
    lines = []
    for entry in cut(pages, rules):
        if entry.name:
            lines.append((1, entry.name))
        lines += [(2, section.heading) for section in entry.sections if section.heading]
    return lines


def plain_text(pages: Iterable[Page], rules: Rules) -> str:
    """Every line in reading order; a broken word is completed on the line where it begins."""
    if rules.entries == "chapters":
        return chapters.prose(pages)
    texts = []
    for index, page in enumerate(pages):
        flow = join(rows_of(page, index))
        ends = [
            start if CHINESE.search(flow.text, start - 1, start + 1) else flow.text.find(" ", start - 1)
            for start in flow.starts[1:]
        ]
        lines = [
            flow.text[start:end].strip()
            for start, end in pairwise([0, *(end for end in ends if end > 0), len(flow.text)])
        ]
        texts.append("\n".join(filter(None, lines)))
    return "\n\n".join(filter(None, texts))


def blocks(pages: Iterable[Page], vocabulary: Vocabulary) -> Iterator[Block]:
    rules = vocabulary.rules
    paged = _paged(pages)
    aside: list[Block] = []
    began = 0

    def stretch(first: list[Row]) -> Iterator[Row]:
        """Rows that one entry could run through: past an advertisement's leaf, but not past an index."""
        for rows in chain([first], paged):
            if not rows:
                return
            if _holds_no_entry(rows, rules):
                aside.append(Block("unassigned", rows))
            else:
                yield from (part for row in rows for part in _unwrapped(row, vocabulary))
            if len(aside) > 2 or rows[0].page - began >= LONGEST_ENTRY:
                return

    find = {"run-in": run_in_blocks, "pattern": pattern_blocks}.get(rules.entries, title_blocks)
    for first in filter(None, paged):
        began = first[0].page
        for block in find(stretch(first), vocabulary):
            if block.rows:
                began = block.rows[-1].page
                while aside and aside[0].rows[0].page < block.rows[0].page:
                    yield aside.pop(0)
                yield block
        yield from aside
        aside.clear()


def _paged(pages: Iterable[Page]) -> Iterator[list[Row]]:
    """Each page's rows, and an empty list where a page is lacking: what follows may be another firm's."""
    expected = None
    for index, page in enumerate(numbered(pages)):
        number = int(page.number) if page.number.isdecimal() else None
        if page.gap or (number is not None and expected is not None and number != expected):
            yield []
        expected = None if number is None else number + 1
        if rows := rows_of(page, index):
            yield rows


def _holds_no_entry(rows: list[Row], rules: Rules) -> bool:
    """An index, which is names with page numbers, or a page in display type without a heading."""
    colons = sum(":" in row.text for row in rows)
    if len(rows) > 15 and colons < 0.03 * len(rows):
        listed = sum(bool(INDEX_LINE.search(row.text[-40:])) for row in rows)
        if listed > 0.4 * len(rows):
            return True
    if rules.entries != "title" or colons or any(see_word(row.text, rules.alias_words) for row in rows):
        return False
    return any((row.scale or 0) > DISPLAY_TYPE for row in rows[:3])


def _unwrapped(row: Row, vocabulary: Vocabulary) -> Iterator[Row]:
    """Where whole entries arrive as one line, break it before each name and each heading that could follow one."""
    long = len(row.text) >= 90
    if row.scale is not None or vocabulary.rules.entries not in ("title", "page"):
        yield row
        return
    breaks = []
    for count, heading in enumerate(with_colons(join([row]), vocabulary)):
        opener = heading.listed and heading.listed.rank is not None
        if (
            opener
            and vocabulary.rules.capitals
            and (name := NAME_BEFORE.search(row.text, max(0, heading.start - 150), heading.start))
        ):
            breaks.append(name.start())
        named = long and count == 0 and heading.listed and heading.start < 200 and ":" not in row.text[: heading.start]
        if named or opener or (long and heading.type == "holdings"):
            breaks.append(heading.start)
    yield from split_row(row, breaks)


def _entry(block: Block, rules: Rules, vocabulary: Vocabulary) -> CutEntry:
    first = block.rows[0]
    entry = CutEntry("", block.kind, first.page, first.page_number, start=first.place)
    if block.kind == "alias":
        return _alias(entry, block, rules)
    body = join(block.rows[block.title :])
    headings = find_headings(body, vocabulary)
    known = any(heading.listed for heading in headings) or (headings and not vocabulary.whole)
    if block.kind == "company" and body.text and not known and rules.entries in ("title", "page"):
        return _entry(Block("unassigned", block.rows), rules, vocabulary)
    if block.title:
        title = join(block.rows[: block.title])
        start = names.address_start(title) if rules.address_in_title else len(title.text)
        entry.name = names.name_before(title.text, start)
        if start < len(title.text):
            entry.sections.append(_section(title, "address", "", start, start, len(title.text)))
            if town := names.town_of(title, start):
                entry.details["town"] = town
    ends = [*(heading.start for heading in headings), len(body.text)]
    if body.text[: ends[0]].strip():
        entry.sections.append(_section(body, rules.lead_type if block.title else "", "", 0, 0, ends[0]))
    for heading, end in zip(headings, ends[1:], strict=True):
        entry.sections.append(
            _section(body, heading.type, SPECKS.sub("", heading.printed), heading.start, heading.end, end)
        )
    address = next((section.text for section in entry.sections if section.type == "address" and section.heading), "")
    if "town" not in entry.details and (town := names.town_in(address)):
        entry.details["town"] = town
    return entry


def _alias(entry: CutEntry, block: Block, rules: Rules) -> CutEntry:
    name, rest = join(block.rows[: block.title]).text, join(block.rows[block.title :]).text
    see = see_word(rest, rules.alias_words) or re.search(r"\w+", rest)
    entry.name = names.tidy(f"{name} {rest[: see.start()] if see else ''}")
    entry.details["see"] = names.tidy(rest[see.end() if see else 0 :])
    return entry


def _section(flow: Flow, type_id: str, heading: str, opens: int, start: int, end: int) -> CutSection:
    raw = flow.text[start:end]
    text = raw.strip()
    start += len(raw) - len(raw.lstrip())
    row = flow.rows[flow.row_at(opens)]
    stretch = flow.place(opens), flow.place(opens + len(flow.text[opens:end].rstrip()) - 1) + 1
    return CutSection(type_id, heading, text, row.page, row.page_number, flow.boxes(start, start + len(text)), *stretch)
