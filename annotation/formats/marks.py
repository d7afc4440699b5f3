"""Other tools' spans, which may nest and come in any order, made into our tags."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import accumulate
from typing import Any

from annotation.formats.notes import Notes
from annotation.formats.source import Source
from annotation.text import InputError, SectionData, Span, TaggedText
from annotation.text.tokens import TOKEN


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


def in_code_points(text: str, marks: dict[Any, Span], quotes: Mapping[Any, Any]) -> dict[Any, Span]:
    """Offsets win over the words that a file quotes beside them, unless the quotes prove the offsets to be UTF-16."""
    misfits = [key for key, span in marks.items() if quotes[key] and text[span.start : span.end] != quotes[key]]
    if not misfits:
        return marks
    move = from_utf16(text)
    moved = {key: Span(move(span.start), move(span.end), span.label) for key, span in marks.items()}
    return moved if all(text[moved[key].start : moved[key].end] == quotes[key] for key in misfits) else marks


def tokens_of(section: SectionData, notes: Notes) -> Iterator[tuple[int, int, int | None]]:
    """Each token's start, end and span. A tag that ends inside a word splits the word."""
    text, reached = section.tagged.text, 0
    for at, span in enumerate(section.tagged.spans):
        yield from ((*match.span(), None) for match in TOKEN.finditer(text, reached, span.start))
        yield from ((*match.span(), at) for match in TOKEN.finditer(text, span.start, span.end))
        if text[span.start : span.end].isspace():
            notes.add("Tags left out because they cover only blank space", f"section {section.id}")
        reached = span.end
    yield from ((*match.span(), None) for match in TOKEN.finditer(text, reached))


def one_word(label: str, notes: Notes) -> str:
    """A label for formats in which a space ends it."""
    word = "_".join(label.split()) or "_"
    if word != label:
        notes.add("Tags whose label was written with underscores for spaces", label)
    return word
