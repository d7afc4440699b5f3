"""Entries whose names open a paragraph, or match a pattern."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import translate

from annotation.sectioning.flow import join
from annotation.sectioning.rows import Row, split_row
from annotation.sectioning.title_lines import see_word
from annotation.sectioning.titles import HEADING_LINE, Block, with_lookahead
from annotation.sectioning.vocabulary import Vocabulary, is_capitals

NAME = re.compile(r"\W{0,2}(?P<name>[A-ZÀ-Þ][^:(—]{5,120}?)(?P<place> ?\([^)]{2,30}\))?(?= ?[:(—])")
FOUNDED = re.compile(r"(?i)\W*(?:incorporated|organized|chartered|established|founded|formed|inc\. in|controlled by)")
COMPANY = re.compile(r"\b(?:CO|CORP|INC|LTD|COMPANY|CORPORATION|BANK|TRUST|ASSN|ASSOCIATION|RY|RAILWAY|RAILROAD)\b")


def run_in_blocks(rows: Iterable[Row], vocabulary: Vocabulary) -> Iterator[Block]:
    block = Block("unassigned", [])
    pending, remaining = False, 0
    for row, ahead in with_lookahead(rows):
        if not pending and is_capitals(row.text[:12]):
            opening = join([row, *list(ahead)[:3]]).text
            if remaining := _name_length(opening, row, block, vocabulary):
                yield block
                see = see_word(opening[remaining:].lstrip(" :.—(").lower()[:6], vocabulary.rules.alias_words)
                block, pending = Block("alias" if see and see.start() == 0 else "company", []), True
        if pending:
            # The colon or dash after the name stays with it.
            block.rows += split_row(row, [len(row.text) - len(row.text[remaining:].lstrip(" :—"))])
            block.title += 1
            remaining -= len(row.text) + 1
            pending = remaining > 0
        else:
            block.rows.append(row)
    yield block


def _name_length(opening: str, row: Row, block: Block, vocabulary: Vocabulary) -> int:
    """How much of a paragraph's opening is a company's name; 0 where it is a heading or a sentence."""
    match = NAME.match(opening)
    if not match or not is_capitals(match["name"]) or vocabulary.lookup(match["name"]):
        return 0
    if len(match["name"]) > len(row.text) and (row.short or re.search(r"\d", row.text)):
        return 0
    if block.rows and not (row.gap or row.top or block.rows[-1].short or block.rows[-1].text[-1] in ".)"):
        return 0
    founded = FOUNDED.match(opening, match.end("name")) or FOUNDED.match(opening, match.end())
    # A subsidiary's name in small capitals heads a section of its parent's entry.
    prominent = row.scale is None or row.gap or row.bold or row.scale > 1.08
    if not (founded or (COMPANY.search(match["name"]) and prominent and match["name"].isupper())):
        return 0
    return match.end("name") if FOUNDED.search(match["place"] or "") else match.end()


def pattern_blocks(rows: Iterable[Row], vocabulary: Vocabulary) -> Iterator[Block]:
    patterns = [re.compile(translate(pattern.replace("#", "[0-9]"))) for pattern in vocabulary.rules.name_patterns]
    block = Block("unassigned", [])
    for row in rows:
        heading = HEADING_LINE.match(row.text)
        if any(pattern.match(row.text) for pattern in patterns) and not (heading and vocabulary.lookup(heading[1])):
            yield block
            block = Block("company", [], 1)
        elif block.title == len(block.rows) > 0 and not heading and block.rows[-1].text[-1] in ",-":
            block.title += 1
        block.rows.append(row)
    yield block
