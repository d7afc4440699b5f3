"""Starter examples are written as templates, which stand for many tagged texts."""

import random
import re

from msgspec import Struct

from annotation.text import TaggedText, tagged

CHOICE = re.compile(r"<([^<>]*)>")
BAR = re.compile(r"\|(?![\w-]+\])")  # the bar of a tag separates no alternatives
RANGE = re.compile(r"(\d+)\.\.(\d+)")


class Starter(Struct, frozen=True, forbid_unknown_fields=True):
    """A file of `starters/`. See docs/presets.md for the notation."""

    count: int  # how many texts to draw
    texts: list[str]
    parts: dict[str, list[str]] = {}


def expand(starter: Starter) -> list[TaggedText]:
    """Draw the examples: always the same ones, with every template used in turn."""
    draw = random.Random(0)

    def choose(found: re.Match[str]) -> str:
        inside = found[1]
        if len(alternatives := BAR.split(inside)) > 1:
            return draw.choice(alternatives)
        if bounds := RANGE.fullmatch(inside):
            return str(draw.randint(int(bounds[1]), int(bounds[2])))
        return fill(draw.choice(starter.parts[inside]))

    def fill(template: str) -> str:
        while "<" in template:
            template = CHOICE.sub(choose, template)
        return template

    return [tagged(fill(starter.texts[n % len(starter.texts)])) for n in range(starter.count)]
