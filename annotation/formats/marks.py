"""Other tools' spans, which may nest and come in any order, made into our tags."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import accumulate
from typing import Any

from annotation.formats.source import Source
from annotation.text import InputError, Span, TaggedText


def settle(source: Source, text: str, marks: Mapping[Any, Span]) -> tuple[tuple[Span, ...], dict[Hashable, int]]:
    """The spans in text order, and where each key ended up. Of two that overlap, the outer or earlier one stays."""
    kept: list[Span] = []
    index: dict[Hashable, int] = {}
    reached = 0
    for key, span in sorted(marks.items(), key=lambda item: (item[1].start, -item[1].end)):
        if not (0 <= span.start < span.end <= len(text) and span.label):
            try:
                TaggedText(text, (span,)).validate()
            except InputError as error:
                raise source.error(error) from None
        if span.start >= reached:
            kept.append(span)
            reached = span.end
        elif (span.start, span.end, span.label) != (kept[-1].start, kept[-1].end, kept[-1].label):
            source.note(
                "Tags left out because they lie inside or across another",
                f"{span.label} “{text[span.start : span.end][:40]}” in {kept[-1].label}",
            )
            continue
        index[key] = len(kept) - 1
    return tuple(kept), index


def from_utf16(text: str) -> Callable[[int], int]:
    """Turns the offsets of Java and JavaScript, where a character such as 𝔐 counts twice, into code points."""
    starts = list(accumulate((2 if character > "\uffff" else 1 for character in text), initial=0))
    return lambda offset: bisect_left(starts, offset) if 0 <= offset <= starts[-1] else offset


def counted_in_utf16(text: str, quotes: Iterable[tuple[int, int, str | None]]) -> bool:
    """Whether the words that a file quotes for its spans fit UTF-16 offsets better than code points."""
    misfits = [(start, end, quote) for start, end, quote in quotes if quote and text[start:end] != quote]
    if not misfits:
        return False
    moved = from_utf16(text)
    return all(text[moved(start) : moved(end)] == quote for start, end, quote in misfits)
