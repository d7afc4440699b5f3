"""A book's pages, cut into entries and sections as they stream past."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from annotation.reading.page import Page
from annotation.sectioning import chapters, names
from annotation.sectioning.entry import CutEntry, CutSection
from annotation.sectioning.flow import Flow, join
from annotation.sectioning.headings import find_headings, with_colons
from annotation.sectioning.rows import Row, numbered, rows_of
from annotation.sectioning.rules import Rules
from annotation.sectioning.run_in import pattern_blocks, run_in_blocks, split_row
from annotation.sectioning.titles import Block, TitleFinder, see_word
from annotation.sectioning.vocabulary import Vocabulary

LONGEST_ENTRY = 30  # pages; beyond that the rules have lost the thread, and memory is kept bounded
INDEX_LINE = re.compile(r"[^\W\d]\W*[ .]\d{1,4}(?:[,—–-] ?\d{1,4})*\.?$")


def cut(pages: Iterable[Page], rules: Rules) -> Iterator[CutEntry]:
    if rules.entries == "chapters":
        yield from chapters.cut_chapters(numbered(pages), rules)
        return
    vocabulary = Vocabulary(rules)
    for block in blocks(pages, rules, vocabulary):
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


def plain_text(pages: Iterable[Page]) -> str:
    """Every line in reading order; a broken word is completed on the line where it begins."""
    texts = []
    for index, page in enumerate(pages):
        flow = join(rows_of(page, index))
        ends = [
            flow.text.find(" ", start - 1)
            if flow.text[start - 1].isascii() or flow.text[start - 1] < "\u3000"
            else start
            for start in flow.starts[1:]
        ]
        cuts = [0, *(end for end in ends if end > 0), len(flow.text)]
        lines = [flow.text[start:end].strip() for start, end in zip(cuts, cuts[1:], strict=False)]
        texts.append("\n".join(filter(None, lines)))
    return "\n\n".join(filter(None, texts))


def blocks(pages: Iterable[Page], rules: Rules, vocabulary: Vocabulary) -> Iterator[Block]:
    paged = (rows_of(page, index) for index, page in enumerate(numbered(pages)))
    for is_index, run in groupby(filter(None, paged), key=_is_index):
        if is_index:
            yield from (Block("unassigned", rows) for rows in run)
            continue
        rows = (part for page in run for row in page for part in _unwrapped(row, rules, vocabulary))
        if rules.entries == "run-in":
            found = run_in_blocks(rows, rules, vocabulary)
        elif rules.entries == "pattern":
            found = pattern_blocks(rows, rules, vocabulary)
        else:
            found = TitleFinder(rules, vocabulary).blocks(rows)
        yield from (block for block in found if block.rows)


def _is_index(rows: list[Row]) -> bool:
    """A page of names with page numbers, and no headings."""
    listed = sum(bool(INDEX_LINE.search(row.text[-40:])) for row in rows)
    return len(rows) > 15 and listed > 0.4 * len(rows) and sum(":" in row.text for row in rows) < 0.03 * len(rows)


def _unwrapped(row: Row, rules: Rules, vocabulary: Vocabulary) -> Iterator[Row]:
    """Where a whole entry arrives as one line, part the name from the first heading."""
    if row.scale is None and rules.entries in ("title", "page") and row.text.count(":") > 1:
        first = next(with_colons(join([row]), vocabulary), None)
        if (
            first
            and first.listed
            and 0 < first.start < 200
            and ":" not in row.text[: first.start]
            and len(row.text) > 90
        ):
            name, rest = split_row(row, first.start)
            if rest:
                yield from (name, rest)
                return
    yield row


def _entry(block: Block, rules: Rules, vocabulary: Vocabulary) -> CutEntry:
    first = block.rows[0]
    entry = CutEntry("", block.kind, first.page, first.page_number)
    if block.kind == "alias":
        return _alias(entry, block, rules)
    body = join(block.rows[block.title :])
    headings = find_headings(body, vocabulary)
    known = any(heading.listed for heading in headings) or (headings and not vocabulary.whole)
    if block.kind == "company" and not known and rules.entries in ("title", "page"):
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
        entry.sections.append(_section(body, heading.type, heading.printed, heading.start, heading.end, end))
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
    return CutSection(type_id, heading, text, row.page, row.page_number, flow.boxes(start, start + len(text)))
