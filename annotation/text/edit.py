"""Carrying tags and word boxes through a change of the text."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from annotation.text.section import WordBox


def follow(old: str, new: str) -> Callable[[int, int], tuple[int, int] | None]:
    """Where a range of the old text stands in the new one; None if nothing of it is left."""
    places: list[int | None] = [None] * len(old)
    for change in Levenshtein.opcodes(old, new):
        if change.tag in ("equal", "replace"):
            places[change.src_start : change.src_end] = range(change.dest_start, change.dest_end)

    def moved(start: int, end: int) -> tuple[int, int] | None:
        kept = [place for place in places[start:end] if place is not None]
        return (kept[0], kept[-1] + 1) if kept else None

    return moved


def carry_boxes(boxes: Sequence[WordBox], old: str, new: str) -> list[WordBox]:
    if old == new:
        return list(boxes)
    moved = follow(old, new)
    return [replace(box, start=to[0], end=to[1]) for box in boxes if (to := moved(box.start, box.end))]
