"""Tagged text on pages that only show it."""

from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any

from django import template

from annotation.presets import TagSet
from annotation.records.agreement import Reading
from annotation.text import TaggedText
from annotation.text.edit import changes
from annotation.wording import ATTRIBUTES, worded

register = template.Library()


def letter(index: int) -> str:
    """A record's name: A to Z, then AA."""
    return (letter(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def differing_tags(tagged: TaggedText, other: TaggedText) -> set[int]:
    """The tags that the other version lacks, or has in other records."""
    ours, theirs = Reading(tagged, other.text), Reading(other, other.text)
    common = set(ours.tags) & set(theirs.tags)
    relinked = {tag for link in ours.links ^ theirs.links if link <= common for tag in link}
    return {index for index, tag in enumerate(ours.tags) if tag not in common or tag in relinked}


def runs(text: str, start: int, end: int, changed: list[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """The text of a range, in pieces that are changed or not."""
    for first, last in changed:
        if max(first, start) < min(last, end):
            yield text[start : max(first, start)], False
            yield text[max(first, start) : min(last, end)], True
            start = min(last, end)
    yield text[start:end], False


@register.filter
def attribute(term: str) -> str:
    """The name or a value of a record's attribute."""
    return str(ATTRIBUTES.get(term, term))


@register.inclusion_tag("annotation/glossed.html")
def glossed(tagged: TaggedText, tagset: TagSet | None, other: TaggedText | None = None) -> dict[str, Any]:
    """The text with its labels and record letters. Where it differs from `other`, that is marked."""
    titles = worded(tagset).titles if tagset else {}
    labels = {label: (place % 10, title) for place, (label, title) in enumerate(titles.items())}
    differing = differing_tags(tagged, other) if other else set()
    changed = [now for _, now in changes(other.text, tagged.text)] if other else []
    records = list(enumerate(tagged.records or ()))
    pieces: list[dict[str, Any]] = []
    reached = 0
    for index, span in enumerate(tagged.spans):
        hue, title = labels.get(span.label, (0, span.label))
        pieces.append({"runs": list(runs(tagged.text, reached, span.start, changed))})
        pieces.append(
            {
                "runs": list(runs(tagged.text, span.start, span.end, changed)),
                "hue": hue,
                "gloss": "? " * span.uncertain + title + (f" = {span.typed}" if span.typed else ""),
                "records": "".join(letter(number) for number, record in records if index in record.spans),
                "differs": index in differing,
            }
        )
        reached = span.end
    pieces.append({"runs": list(runs(tagged.text, reached, len(tagged.text), changed))})
    remarks = [(letter(number), record) for number, record in records if record.attributes or record.note]
    return {"pieces": pieces, "remarks": remarks}
