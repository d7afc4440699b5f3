"""Announcements and reports: one issuer, whose sections are the chapters of the document."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import PurePosixPath

from msgspec import structs

from annotation.reading.page import Page
from annotation.sectioning.chapters_issuer import issuer_of, title_of
from annotation.sectioning.chapters_paragraphs import Paragraph, paragraphs_of
from annotation.sectioning.chapters_tree import headings_of
from annotation.sectioning.entry import CutEntry, CutSection
from annotation.sectioning.flow import join
from annotation.sectioning.rules import Rules
from annotation.text import WordBox
from annotation.text.chinese import simplified

_STAR = 25  # the most characters that a `*` stands for
_NOTICE = re.compile("(?:公告|决议)$")
_NOTICE_PAGES = 10


def outline(pages: Iterable[Page]) -> list[tuple[int, str]]:
    """Every heading as printed, with its level from 1."""
    return [
        (level, paragraphs[at].text)
        for _, paragraphs in _documents(pages)
        for at, level in headings_of(paragraphs).items()
    ]


def prose(pages: Iterable[Page]) -> str:
    """The text, with one paragraph or one row of a table on each line."""
    return "\n".join(paragraph.text for _, paragraphs in _documents(pages) for paragraph in paragraphs)


def cut_chapters(pages: Iterable[Page], rules: Rules) -> Iterator[CutEntry]:
    """One entry for each file. A notice stays whole; any other section is the prose from a heading to the next."""
    start = 0
    for own, paragraphs in _documents(pages):
        if paragraphs:
            for paragraph in paragraphs:
                for row in paragraph.rows:
                    row.page += start
            name, details = issuer_of(own)
            if file := PurePosixPath(re.split(r"(?i)\.zip, ", own[0].file)[-1]).stem:
                details["file"] = file
            first = paragraphs[0].rows[0]
            sections = list(_sections(paragraphs, rules))
            yield CutEntry(name, "company", first.page, first.page_number, sections, details, first.place)
        start += len(own)


def _documents(pages: Iterable[Page]) -> Iterator[tuple[list[Page], list[Paragraph]]]:
    for _, group in groupby(pages, key=lambda page: page.file):
        own = list(group)
        yield own, paragraphs_of(own)


def _sections(paragraphs: list[Paragraph], rules: Rules) -> Iterator[CutSection]:
    levels = headings_of(paragraphs)
    ends = [*levels, len(paragraphs)]
    opening = paragraphs[: ends[0]]
    title = title_of(opening)
    if len(title) == len(opening):  # a cover, which would otherwise be lost for want of text
        title = []
    body = [paragraph for at, paragraph in enumerate(opening) if at not in title]
    heading = join([row for at in title for row in opening[at].rows]).text
    whole = body + paragraphs[ends[0] :]
    subject = _located(heading, rules.headings)
    if _NOTICE.search(_folded(heading)) and paragraphs[-1].rows[-1].page - paragraphs[0].rows[0].page < _NOTICE_PAGES:
        subject = subject or _only_type(whole, [paragraphs[at].text for at in levels], rules)
    if subject:
        # A notice on one subject stays whole: who leaves is told in one chapter, and who follows in the next.
        yield from _section(heading, paragraphs[0], whole, subject, rules, tables=True)
        return
    yield from _section(heading, paragraphs[0], body, "", rules)

    above: list[tuple[int, str]] = []  # level and type of the open chapters
    for (at, level), end in zip(levels.items(), ends[1:], strict=True):
        while above and above[-1][0] >= level:
            above.pop()
        heading = paragraphs[at].text
        above.append((level, _located(heading, rules.headings) or (above[-1][1] if above else "")))
        yield from _section(heading, paragraphs[at], paragraphs[at + 1 : end], above[-1][1], rules)


def _only_type(body: list[Paragraph], headings: list[str], rules: Rules) -> str:
    """The type of a meeting's resolutions, whose title does not tell, if all that have a type agree."""
    types = {_located(paragraph.text, rules.phrases) for paragraph in body}
    types = types.union(_located(heading, rules.headings) for heading in headings) - {""}
    return types.pop() if len(types) == 1 else ""


def _section(
    heading: str, first: Paragraph, body: list[Paragraph], type_id: str, rules: Rules, tables: bool = False
) -> Iterator[CutSection]:
    """The section, unless it has no prose."""
    parts: list[str] = []
    boxes: list[WordBox] = []
    offset = 0
    for paragraph in body:
        if tables or not paragraph.table:
            own = join(paragraph.rows).boxes(0, len(paragraph.text))
            boxes += [structs.replace(box, start=box.start + offset, end=box.end + offset) for box in own]
            parts.append(paragraph.text)
            offset += len(paragraph.text) + 1
    if text := "\n".join(parts):
        row = first.rows[0]
        type_id = type_id or _located(text, rules.phrases)
        end = body[-1].rows[-1].place + len(body[-1].rows[-1].text)
        yield CutSection(type_id, heading.rstrip("：: "), text, row.page, row.page_number, boxes, row.place, end)


def _located(text: str, patterns: Mapping[str, Sequence[str]]) -> str:
    """The first type with a pattern that occurs in one of the text's sentences."""
    folded = _folded(text)
    for type_id, own in patterns.items():
        if any(_occurs([part for part in _folded(pattern).split("*") if part], folded) for pattern in own):
            return type_id
    return ""


def _occurs(parts: list[str], text: str) -> bool:
    # Part by part, since one expression with many stars could backtrack for ever on an admin's pattern.
    ends: set[int] = set()
    for at, part in enumerate(parts):
        ends = {
            found.end()
            for found in re.finditer(re.escape(part), text)
            if not at or any(end in ends for end in _reach(text, found.start()))
        }
        if not ends:
            break
    return bool(ends)


def _reach(text: str, start: int) -> range:
    """Where the previous part may end, if a `*` lies between it and `start`."""
    earliest = max(start - _STAR, 0)
    return range(max(earliest, text.rfind("。", earliest, start) + 1), start + 1)


def _folded(text: str) -> str:
    return "".join(simplified(unicodedata.normalize("NFKC", text)).casefold().split())
