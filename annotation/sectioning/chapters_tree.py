"""Which paragraphs are headings, and at what level.

Numbered paragraphs are first gathered into series (1、 2、 3、 under one parent), because a single line
seldom shows whether it is a heading or an item of a list, and its series does.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from annotation.sectioning.chapters_numbering import CHAPTER_RANK, Marker, marker_of
from annotation.sectioning.chapters_paragraphs import FORM_FIELD, LEADER, Paragraph, body_style, width_of

_CONTENTS = re.compile(r"目录|目錄|(tableof)?contents|inhalt(sverzeichnis)?|sommaire|tabledesmatières", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"目录|释义|重要提示|重大事项提示|重大风险提示|特别提示|(公司)?声明|备查文件(目录)?")
_NO_TITLE = re.compile(r"[。，；：,;:□√]|\.$|(公司|董事会|监事会|[年月日]|特此公告)$|^[\W\d]")
_SENTENCES = re.compile(r"[。；].|[a-z]{3}[.;] [A-Z]")
_CLAUSE_END = re.compile(r"[。；，.;,]$")
_FIGURE = re.compile(r" -?\d+(,\d{3})*[.,]\d{2,3}%?( -?\d|$)")  # in the columns of a table without rules
_TITLE = 60  # ems
_LONG_TITLE = 130  # regulators' forms have headings of three lines
_LARGER = 1.08
_NOTICE = 3  # pages


class _Series(Struct):
    style: str
    rank: int
    size: float
    prominent: bool
    look: tuple[bool, bool]  # with figures, as a table's row; with a stop after its bracket, as in "(1)."
    parent: int | None  # the paragraph under which it stands
    members: list[int]
    number: int  # of its latest member


def headings_of(paragraphs: Sequence[Paragraph]) -> dict[int, int]:
    """The level, from 1, of each paragraph that is a heading, by its index and in order."""
    if not paragraphs:
        return {}
    size, bold = body_style(paragraphs)
    large = _larger_than_text(paragraphs, size)
    prominent = [(each.bold and not bold) or larger for each, larger in zip(paragraphs, large, strict=True)]
    contents = _contents(paragraphs)
    markers = {
        at: marker
        for at, paragraph in enumerate(paragraphs)
        if not paragraph.table and at not in contents and (marker := marker_of(paragraph.text))
    }
    parents: dict[int, int | None] = {}
    accepted: set[int] = set()
    for series in _series(paragraphs, markers, prominent):
        parents |= dict.fromkeys(series.members, series.parent)
        accepted.update(_headings_in(series, paragraphs, markers, prominent))
    # What a regulator's form has ticked off as applicable or not is a heading, however it is set.
    accepted.update(at for at in parents if _is_ticked(paragraphs, at) and not _FIGURE.search(markers[at].title))
    first_page = paragraphs[0].rows[0].page
    if not accepted and paragraphs[-1].rows[-1].page - first_page < _NOTICE:
        return {}

    levels: dict[int, int] = {}
    opened: list[int] = []  # the numbered headings above the current paragraph
    first_chapter = min((at for at in accepted if markers[at].rank <= CHAPTER_RANK), default=0)
    on_cover = True
    for at, paragraph in enumerate(paragraphs):
        on_cover = on_cover and not (paragraph.rows[0].page > first_page or at in accepted or _is_prose(paragraph))
        if at in accepted:
            parent = parents[at]
            while parent is not None and parent not in accepted:
                parent = parents[parent]
            # Before the first chapter, lesser numbers stand under a title such as 重要提示.
            outermost = 2 if at < first_chapter and levels.keys() - accepted else 1
            levels[at] = outermost if parent is None else levels[parent] + 1
            opened[levels[at] - 1 :] = [at]
        elif not (on_cover or at in markers or at in contents) and _is_title(paragraph, prominent[at], large[at]):
            # It closes no numbered chapter: an auditor's report has a large title of its own inside one.
            larger = [above for above in opened if paragraphs[above].size > _LARGER * paragraph.size]
            levels[at] = 1 + (len(larger) if large[at] else len(opened))
    return levels


def _is_ticked(paragraphs: Sequence[Paragraph], at: int) -> bool:
    following = paragraphs[at + 1].text if at + 1 < len(paragraphs) else ""
    return bool(FORM_FIELD.match(following)) and width_of(paragraphs[at].text) <= _LONG_TITLE


def _larger_than_text(paragraphs: Sequence[Paragraph], body_size: float) -> list[bool]:
    """Reports paste in whole chapters of larger type, so the next sentence is a measure as well as the body."""
    large, following = [], body_size
    for paragraph in reversed(paragraphs):
        if not (paragraph.table or paragraph.bold) and paragraph.text[-1] in "。；.;":
            following = paragraph.size
        large.append(paragraph.size > _LARGER * max(body_size, following))
    return large[::-1]


def _is_prose(paragraph: Paragraph) -> bool:
    return paragraph.text[-1] in "。." and width_of(paragraph.text) > 25


def _is_title(paragraph: Paragraph, prominent: bool, large: bool) -> bool:
    """Whether a paragraph with no number is a heading."""
    if paragraph.table or len(paragraph.rows) > 1:
        return False
    if _FRONT_MATTER.fullmatch(paragraph.text.replace(" ", "")):
        return True
    set_apart = paragraph.centred or large or paragraph.text.isascii()
    return prominent and set_apart and 1 < width_of(paragraph.text) <= 25 and not _NO_TITLE.search(paragraph.text)


def _contents(paragraphs: Sequence[Paragraph]) -> set[int]:
    """The entries of tables of contents: they lead to a page number, or are repeated later as headings."""
    keys = [re.sub(r"\s", "", paragraph.text) for paragraph in paragraphs]
    last = {key: at for at, key in enumerate(keys)}
    found = {at for at, paragraph in enumerate(paragraphs) if LEADER.search(paragraph.text)}
    for start, key in enumerate(keys):
        if not _CONTENTS.fullmatch(key):
            continue
        listed: set[str] = set()
        for at in range(start + 1, len(keys)):
            title = keys[at].rstrip("0123456789.…·．")
            with_page = at in found or keys[at][-1:].isdigit()
            if not with_page and (title in listed or last[keys[at]] == at):
                break
            listed.add(title)
            found.add(at)
    return found


def _series(paragraphs: Sequence[Paragraph], markers: dict[int, Marker], prominent: list[bool]) -> list[_Series]:
    every: list[_Series] = []
    stack: list[_Series] = []
    unfinished = _unfinished(markers)
    for at, marker in markers.items():
        look = bool(_FIGURE.search(marker.title)), bool(re.search(r"[)）][.．]", paragraphs[at].text[:6]))
        new = _Series(marker.style, marker.rank, paragraphs[at].size, prominent[at], look, None, [at], marker.number)
        depth = _resumed(stack, new)
        if depth is not None:
            del stack[depth + 1 :]
            stack[depth].members.append(at)
            stack[depth].number = marker.number
            continue
        if new.rank > CHAPTER_RANK and not new.prominent and new.number > 2 and not _is_short(marker.title):
            continue  # a stray number must not open a series that adopts what follows
        depth = _depth_for(stack, new)
        if new.rank > CHAPTER_RANK:  # a series whose next number is still to come stays open
            depth = max([depth, *(own for own, series in enumerate(stack, 1) if series.members[-1] in unfinished)])
        del stack[depth:]
        new.parent = stack[-1].members[-1] if stack else None
        stack.append(new)
        every.append(new)
    return every


def _unfinished(markers: dict[int, Marker]) -> set[int]:
    """The numbered paragraphs after which the next number of the same style is one higher."""
    latest: dict[str, int] = {}
    found = set()
    for at, marker in markers.items():
        if marker.style in latest and markers[latest[marker.style]].number + 1 == marker.number:
            found.add(latest[marker.style])
        latest[marker.style] = at
    return found


def _alike(one: _Series, other: _Series) -> bool:
    same_size = max(one.size, other.size) <= _LARGER * min(one.size, other.size)
    same_look = one.prominent == other.prominent and (one.prominent or one.look == other.look)
    return one.style == other.style and same_look and same_size


def _resumed(stack: list[_Series], new: _Series) -> int | None:
    """The depth of the open series that this number goes on with. Reports skip numbers, and repeat them."""
    if new.number == 1:
        return None
    fits = []
    for depth, series in enumerate(stack):
        if series.style == new.style:
            step, alike = new.number - series.number, _alike(series, new)
            if step == 1 or (alike and (new.prominent or 0 <= step <= 10)):
                fits.append((alike and step == 1, alike and new.prominent, step == 1, step > 0, depth))
    return max(fits)[-1] if fits else None


def _depth_for(stack: list[_Series], new: _Series) -> int:
    """How many of the open series stand above one that begins here."""
    if new.rank <= CHAPTER_RANK and (new.prominent or not any(series.prominent for series in stack)):
        return sum(series.rank < new.rank for series in stack)
    twins = [depth for depth, series in enumerate(stack) if _alike(series, new)]
    # The count starts again. Only plain lists nest in their own style, and then not directly.
    if twins and (new.prominent or new.rank <= 4 or len(twins) > 1 or twins[-1] == len(stack) - 1):
        return twins[-1]
    depth = len(stack)
    while depth and stack[depth - 1].rank > CHAPTER_RANK:
        above = stack[depth - 1]
        outshone = new.prominent and not above.prominent and any(series.prominent for series in stack[:depth])
        outranked = new.rank < above.rank and (new.prominent or not above.prominent) and not twins
        if not (outshone or outranked):
            break
        depth -= 1
    return depth


def _is_short(title: str, limit: int = _TITLE) -> bool:
    return width_of(title) <= limit and not _SENTENCES.search(title)


def _headings_in(
    series: _Series, paragraphs: Sequence[Paragraph], markers: dict[int, Marker], prominent: list[bool]
) -> list[int]:
    members = series.members
    figures = {at for at in members if _FIGURE.search(markers[at].title)}
    if len(figures) > len(members) / 2:
        return []
    titled = [
        at for at in members if at not in figures and any(map(str.isalpha, markers[at].title or paragraphs[at].text))
    ]
    fitting = [at for at in titled if _is_short(markers[at].title, _LONG_TITLE if prominent[at] else _TITLE)]
    bare = {at for at in fitting if not _CLAUSE_END.search(markers[at].title)}
    if series.rank <= CHAPTER_RANK:
        return [at for at in fitting if prominent[at] or at in bare]
    if len(members) == 1:
        has_text = members[0] + 1 < len(paragraphs)
        chapters = bool(bare) and has_text and series.number == 1 and series.style not in ("1", "A.", "I.")
    else:
        # A heading has text of its own before the next one; the items of a list follow each other directly.
        following = dict(pairwise(members))
        votes = [1 if at in bare else 0.6 for at in fitting if following.get(at, 0) > at + 1]
        chapters = sum(votes) >= len(following) / 2 and (bool(bare) or series.rank <= 4)
    return [at for at in fitting if chapters or prominent[at]]
