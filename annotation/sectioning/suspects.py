"""Entries that are probably cut wrongly."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from annotation.sectioning.headings import SINGLE_TYPES

Cause = Literal["nameless", "stray", "twice", "none"]
RARELY = 0.05


class Outline(NamedTuple):
    """An entry, stored or on trial."""

    name: str
    kind: str
    page: int
    page_number: str
    types: Sequence[str]  # of its sections


class Suspects(NamedTuple):
    cause: Cause
    type: str
    entries: list[Outline]


def suspects(entries: Sequence[Outline]) -> list[Suspects]:
    """By cause, the likeliest mistakes first. Whether a type may come twice, or be lacking, is told by the book."""
    companies = [entry for entry in entries if entry.kind == "company"]
    found = [
        Suspects("nameless", "", [entry for entry in companies if not entry.name]),
        Suspects("stray", "", [entry for entry in entries if entry.kind == "unassigned" and any(entry.types)]),
    ]
    lacking = []
    for type_id, count in Counter(each for entry in companies for each in set(entry.types) if each).most_common():
        twice = [entry for entry in companies if entry.types.count(type_id) > 1]
        if type_id in SINGLE_TYPES or len(twice) <= RARELY * count:
            found.append(Suspects("twice", type_id, twice))
        if type_id == "capital" or count > len(companies) / 2:
            lacking.append(Suspects("none", type_id, [entry for entry in companies if type_id not in entry.types]))
    return [group for group in found + lacking if group.entries]
