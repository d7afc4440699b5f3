"""doccano's JSON Lines, for projects with relations and without."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from annotation.formats import luggage
from annotation.formats.jsonl import ENCODER
from annotation.formats.links import RELATION, links_of
from annotation.formats.notes import Notes
from annotation.formats.source import Source
from annotation.text import SectionData, Span

Triple = tuple[int, int, str]


class Entity(Struct):
    start_offset: int
    end_offset: int
    label: str
    id: int | str | None = None


class Relation(Struct):
    from_id: int | str
    to_id: int | str
    type: str = RELATION


class Example(Struct):
    text: str | None = None
    data: Any = None  # the text, before version 1.6
    label: list[Triple] = []
    labels: list[Triple] = []
    entities: list[Entity | Triple] | None = None
    relations: list[Relation] = []


def decode(source: Source, value: dict[str, Any], number: int) -> SectionData | None:
    example: Example = source.convert(value, Example)
    text = example.data if example.text is None else example.text
    if not isinstance(text, str):
        source.note("Lines left out because they have no text, as doccano leaves them out")
        return None
    marks: dict[Any, Span] = {}
    for at, entity in enumerate(example.entities or example.label or example.labels):
        if isinstance(entity, Entity):
            key = (at,) if entity.id is None or entity.id in marks else entity.id
            marks[key] = Span(entity.start_offset, entity.end_offset, entity.label)
        else:
            marks[at] = Span(*entity)
    for relation in example.relations:
        if relation.type != RELATION:
            source.notes.add(luggage.RELATION_NAMES, relation.type)
    relations = None if example.entities is None else [(r.from_id, r.to_id) for r in example.relations]
    meta = value.get("meta")
    return luggage.unpack(source, number, text, marks, relations, meta | value if isinstance(meta, dict) else value)


def write(sections: Iterable[SectionData], notes: Notes) -> Iterator[bytes]:
    for section in sections:
        tagged = section.tagged
        entities = [Entity(span.start, span.end, span.label, at) for at, span in enumerate(tagged.spans)]
        relations = [
            {"id": at, "from_id": head, "to_id": tail, "type": RELATION}
            for at, (head, tail) in enumerate(links_of(tagged.records))
        ]
        yield _line(section, entities=entities, relations=relations)


def write_spans(sections: Iterable[SectionData], notes: Notes) -> Iterator[bytes]:
    for section in sections:
        yield _line(section, label=[(span.start, span.end, span.label) for span in section.tagged.spans])


def _line(section: SectionData, **tags: object) -> bytes:
    return ENCODER.encode({"text": section.tagged.text, **tags, **luggage.pack(section)}) + b"\n"
