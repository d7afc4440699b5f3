"""Prodigy's JSON Lines, from its recipes for spans and for relations."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from annotation.formats import luggage
from annotation.formats.jsonl import ENCODER
from annotation.formats.links import RELATION, links_of
from annotation.formats.marks import in_code_points, tokens_of
from annotation.formats.notes import Notes
from annotation.formats.source import Source
from annotation.text import SectionData, Span

NO_RELATION = re.compile(r"no[-_ ]?rel(ation)?", re.IGNORECASE)


class Stretch(Struct):
    start: int
    end: int
    label: str | None = None  # a relation may join plain tokens
    text: str | None = None


class Relation(Struct):
    head_span: Stretch
    child_span: Stretch
    label: str = RELATION


class Task(Struct):
    text: str
    spans: list[Stretch] | None = None
    relations: list[Relation] | None = None
    answer: str | None = None
    meta: dict[str, Any] = {}


def decode(source: Source, value: dict[str, Any], number: int) -> SectionData | None:
    task: Task = source.convert(value, Task)
    if task.answer in ("reject", "ignore"):
        source.note("Tasks left out because they were rejected or ignored in Prodigy")
        return None
    marks = {_key(span): Span(span.start, span.end, span.label or "") for span in task.spans or ()}
    quotes = {_key(span): span.text for span in task.spans or ()}
    relations = []
    for relation in task.relations or ():
        if NO_RELATION.fullmatch(relation.label):
            source.notes.add("Relations left out because they say that there is none", relation.label)
            continue
        relations.append((_key(relation.head_span), _key(relation.child_span)))
        if relation.label != RELATION:
            source.notes.add(luggage.RELATION_NAMES, relation.label)
    marks = in_code_points(task.text, marks, quotes)
    linked = None if task.relations is None else relations
    section = luggage.unpack(source, number, task.text, marks, linked, task.meta | value)
    if task.answer:
        luggage.mark_as_reviewed(section)
    return section


def _key(span: Stretch) -> tuple[int, int, str | None]:
    return span.start, span.end, span.label


def write(sections: Iterable[SectionData], notes: Notes) -> Iterator[bytes]:
    for section in sections:
        tagged = section.tagged
        tokens: list[dict[str, Any]] = []
        spans: dict[int, dict[str, Any]] = {}
        for place, (start, end, at) in enumerate(tokens_of(section, notes)):
            spaced = tagged.text[end : end + 1].isspace()
            tokens.append({"text": tagged.text[start:end], "start": start, "end": end, "id": place, "ws": spaced})
            if at is not None:
                span = tagged.spans[at]
                spans.setdefault(at, {"start": span.start, "end": span.end, "label": span.label, "token_start": place})
                spans[at]["token_end"] = place
        relations = [
            {
                "head": spans[head]["token_end"],
                "child": spans[tail]["token_end"],
                "head_span": spans[head],
                "child_span": spans[tail],
                "label": RELATION,
            }
            for head, tail in links_of(tagged.records)
            if head in spans and tail in spans
        ]
        meta = luggage.pack(section)
        task: dict[str, Any] = {
            "text": tagged.text,
            "tokens": tokens,
            "spans": list(spans.values()),
            "relations": relations,
        }
        # Prodigy prints `meta` on every card, so only the facts go there.
        task |= {luggage.KEY: meta.pop(luggage.KEY), "meta": meta}
        if section.status not in luggage.UNREVIEWED and (section.status or spans):
            task["answer"] = "accept"
        yield ENCODER.encode(task) + b"\n"
