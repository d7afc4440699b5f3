"""Carrying tags, records and word boxes through a change of the text, a split or a merge."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace
from rapidfuzz.distance import Indel, Levenshtein

from annotation.text.section import WordBox
from annotation.text.spans import Span, TaggedText
from annotation.text.tokens import tokenize

Range = tuple[int, int]
Move = Callable[[int, int], Range | None]  # where a range stands afterwards; None if nothing of it is left

MORE_THOUSANDS = re.compile(r"(?<=\d)(?:\s\d{3})+(?!\d)")


def changes(old: str, new: str) -> Iterator[tuple[Range, Range]]:
    """The stretches that differ, as whole tokens: each as a range of the old text and of the new."""
    # Not by characters: taking "1943 " out of "1943 1950" would keep the "19" of the one and the "50" of the other.
    old_tokens, new_tokens = tokenize(old), tokenize(new)
    blocks = Indel.opcodes([old[a:b] for a, b in old_tokens], [new[a:b] for a, b in new_tokens]).as_matching_blocks()
    pairs = [(old_tokens[block.a + n], new_tokens[block.b + n]) for block in blocks for n in range(block.size)]
    old_at = new_at = 0
    for was, now in [*pairs, ((len(old), len(old)), (len(new), len(new)))]:
        if old[old_at : was[0]] != new[new_at : now[0]]:
            yield (old_at, was[0]), (new_at, now[0])
        old_at, new_at = was[1], now[1]


def follow(old: str, new: str) -> Move:
    """Where ranges of the old text stand in the new one. What is typed onto the edge of a word belongs to it."""
    places: list[int | None] = []
    shift = 0
    for (start, end), (new_start, new_end) in changes(old, new):
        places += range(len(places) + shift, start + shift)
        for step in Levenshtein.opcodes(old[start:end], new[new_start:new_end]):
            if step.tag == "delete":
                places += [None] * (step.src_end - step.src_start)
            elif step.tag != "insert":
                places += range(new_start + step.dest_start, new_start + step.dest_end)
        shift = new_end - end
    places += range(len(places) + shift, len(old) + shift)
    typed = set(range(len(new))).difference(places)
    token_at = {place: token for token in tokenize(new) for place in range(*token)}

    def moved(start: int, end: int) -> Range | None:
        kept = [place for place in places[start:end] if place is not None and place in token_at]
        if not kept:
            return None
        start, end = kept[0], kept[-1] + 1
        if typed.issuperset(range(token_at[start][0], start)):
            start = token_at[start][0]
        if typed.issuperset(range(end, token_at[end - 1][1])):
            end = token_at[end - 1][1]
        if (more := MORE_THOUSANDS.match(new, end)) and typed.issuperset(range(end + 1, more.end())):
            end = more.end()
        return start, end

    return moved


def window(start: int, end: int, to: int = 0) -> Move:
    """The move that keeps only `start:end` of a text, and puts it at `to`."""

    def moved(first: int, last: int) -> Range | None:
        first, last = max(first, start), min(last, end)
        return (first - start + to, last - start + to) if first < last else None

    return moved


def keep_spans(tagged: TaggedText, spans: dict[int, Span]) -> TaggedText:
    """Only these tags, given by their present index, and what is left of the records."""
    index = {old: new for new, old in enumerate(spans)}
    records = tagged.records and tuple(
        replace(record, spans=members)
        for record in tagged.records
        if (members := tuple(index[old] for old in record.spans if old in index))
    )
    return replace(tagged, spans=tuple(spans.values()), records=records)


def move_tags(tagged: TaggedText, text: str, moved: Move) -> TaggedText:
    spans = {}
    for number, span in enumerate(tagged.spans):
        if to := moved(span.start, span.end):
            # A machine's confidence was in the words that it saw.
            confidence = span.confidence if text[to[0] : to[1]] == tagged.printed(span) else None
            spans[number] = replace(span, start=to[0], end=to[1], confidence=confidence)
    return replace(keep_spans(tagged, spans), text=text)


def move_boxes(boxes: Sequence[WordBox], moved: Move) -> list[WordBox]:
    return [replace(box, start=to[0], end=to[1]) for box in boxes if (to := moved(box.start, box.end))]


def carry(tagged: TaggedText, new_text: str) -> TaggedText:
    """The same tags and records on a corrected text. A tag goes only when all of its words do."""
    return tagged if new_text == tagged.text else move_tags(tagged, new_text, follow(tagged.text, new_text))


def carry_boxes(boxes: Sequence[WordBox], old: str, new: str) -> list[WordBox]:
    return list(boxes) if old == new else move_boxes(boxes, follow(old, new))


def excerpt(tagged: TaggedText, start: int, end: int) -> TaggedText:
    """Part of a text, with the tags that are in it. One that the cut goes through is shortened."""
    return move_tags(tagged, tagged.text[start:end], window(start, end))


def concatenate(parts: Sequence[TaggedText]) -> TaggedText:
    """One text after another. The links are unknown if they are for any part that has tags."""
    whole = TaggedText("")
    records = []
    for part in parts:
        shift, first = len(whole.text), len(whole.spans)
        spans = tuple(replace(span, start=span.start + shift, end=span.end + shift) for span in part.spans)
        records += [replace(record, spans=tuple(first + n for n in record.spans)) for record in part.records or ()]
        dismissed = tuple(dict.fromkeys(whole.dismissed + part.dismissed))
        whole = TaggedText(whole.text + part.text, whole.spans + spans, dismissed=dismissed)
    unknown = any(part.spans and part.records is None for part in parts)
    return whole if unknown else replace(whole, records=tuple(records))
