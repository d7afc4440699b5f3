"""Starter examples are written as templates, each of which stands for many tagged texts."""

import random
import re

from msgspec import Struct
from msgspec.structs import replace

from annotation.text import Record, TaggedText, tagged

CHOICE = re.compile(r"<([^<>]*)>")
BAR = re.compile(r"\|(?![\w-]+\])")  # the bar of a tag separates no alternatives
RANGE = re.compile(r"(\d+)\.\.(\d+)")
SECOND_STOP = re.compile(r"(\.(?:\|[\w-]+\])?\}*)\.")  # an abbreviation's full stop also ends its sentence


class Starter(Struct, frozen=True, forbid_unknown_fields=True):
    """A file of `starters/`. See docs/presets.md for the notation."""

    count: int  # how many texts to draw
    texts: list[str]
    parts: dict[str, list[str]] = {}
    once: list[str] = []  # parts that are drawn once for each text, such as a name that it repeats
    borrow: dict[str, str] = {}  # a record with the first label but not the second shares that of the record before
    borrow_next: dict[str, str] = {}  # or that of the record after


def expand(starter: Starter) -> list[TaggedText]:
    """Draw the examples: always the same ones, with every template used in turn."""
    draw = random.Random(0)
    kept: dict[str, str] = {}

    def choose(found: re.Match[str]) -> str:
        inside = found[1]
        if len(alternatives := BAR.split(inside)) > 1:
            return draw.choice(alternatives)
        if bounds := RANGE.fullmatch(inside):
            return str(draw.randint(int(bounds[1]), int(bounds[2])))
        return kept.get(inside) or fill(draw.choice(starter.parts[inside]))

    def fill(template: str) -> str:
        while CHOICE.search(template):
            template = CHOICE.sub(choose, template)
        return template

    examples = []
    for number in range(starter.count):
        kept.update({part: fill(draw.choice(starter.parts[part])) for part in starter.once})
        markup = fill(starter.texts[number % len(starter.texts)])
        example = tagged(SECOND_STOP.sub(r"\1", markup).strip())
        if example.records:
            records = _share(example, example.records, starter.borrow)
            example = replace(example, records=_share(example, records[::-1], starter.borrow_next)[::-1])
        examples.append(example)
    return examples


def _share(example: TaggedText, given: tuple[Record, ...], borrow: dict[str, str]) -> tuple[Record, ...]:
    records: list[Record] = []
    for record in given:
        labels = {example.spans[index].label for index in record.spans}
        wanted = {borrow[label] for label in labels & borrow.keys()} - labels
        lent = [index for last in records[-1:] for index in last.spans if example.spans[index].label in wanted]
        records.append(Record(tuple(sorted((*lent, *record.spans)))))
    return tuple(records)
