"""The workbench's own section format: one JSON object a line."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec import Struct

from annotation.formats.marks import settle
from annotation.formats.notes import Notes
from annotation.formats.source import Source
from annotation.presets.schema import Kind, Label, TagSet
from annotation.records import Context, Currency, interpret
from annotation.text import Record, SectionData, Span, TaggedText

logger = logging.getLogger(__name__)
KINDS = get_args(Kind)
ENCODER = msgspec.json.Encoder()


class Facts(Struct, kw_only=True):
    """What any format may say about a section besides its text and tags."""

    id: str | int | None = None
    language: str | None = None
    year: int | None = None
    entry: str | int | None = None
    company: str | None = None
    type: str | None = None
    heading: str | None = None
    page: int | str | None = None
    status: str | None = None

    def section(self, tagged: TaggedText, number: int, **more: Any) -> SectionData:
        return SectionData(
            tagged=tagged,
            id=number if self.id is None else self.id,
            language=self.language or "",
            year=self.year,
            entry="" if self.entry is None else str(self.entry),
            company=self.company or "",
            type=self.type or "",
            heading=self.heading or "",
            page=self.page,
            status=self.status or "",
            **more,
        )


class LineSpan(Struct, gc=False):
    start: int
    end: int
    label: str
    kind: str | None = None
    typed: str | None = None
    uncertain: bool = False
    confidence: float | None = None


class RecordDetails(Struct, omit_defaults=True):
    attributes: dict[str, str] = {}
    note: str = ""
    confidence: float | None = None


class Line(Facts, kw_only=True):
    text: str
    spans: list[LineSpan] | None = None
    records: list[list[int]] | None = None
    record_details: list[RecordDetails] | None = None
    dismissed: tuple[str, ...] = ()
    confidence: float | None = None


FACTS = Facts.__struct_fields__
DEFINED = frozenset(Line.__struct_fields__)
NO_DETAILS = RecordDetails()


def read_jsonl(path: Path | str) -> Iterator[SectionData]:
    """The sections of a file, checked. What had to be left out is logged."""
    source = Source(Path(path))
    yield from read(source)
    for line in source.notes.lines():
        logger.warning(line)


def read(source: Source) -> Iterator[SectionData]:
    for number, value in source.json_objects():
        yield decode_section(source, value, number)


def decode_section(source: Source, value: dict[str, Any], number: int) -> SectionData:
    line: Line = source.convert(value, Line)
    given = line.spans or ()
    marks = {at: Span(s.start, s.end, s.label, s.typed, s.uncertain, s.confidence) for at, s in enumerate(given)}
    spans, index = settle(source, line.text, marks)
    kinds: dict[str, str] = {}
    for span in given:
        if span.kind and span.kind not in KINDS:
            raise source.error(f"the kind “{span.kind}” is unknown. Use one of {', '.join(KINDS)}")
        if span.kind and kinds.setdefault(span.label, span.kind) != span.kind:
            raise source.error(f"the label “{span.label}” has two kinds. Give each kind a label of its own")
    records = None if line.records is None else tuple(_records(source, line, index))
    tagged = TaggedText(line.text, spans, records, line.dismissed, line.confidence)
    return line.section(tagged, number, kinds=kinds, extra={key: value[key] for key in value if key not in DEFINED})


def _records(source: Source, line: Line, index: dict[Any, int]) -> Iterator[Record]:
    records = line.records or []
    details = line.record_details or [NO_DETAILS] * len(records)
    if len(details) != len(records):
        raise source.error("record_details needs one item for each record")
    for number, (members, detail) in enumerate(zip(records, details, strict=True), 1):
        if not members:
            raise source.error(f"record {number} is empty")
        if min(members) < 0 or max(members) >= len(line.spans or ()):
            raise source.error(f"record {number} names a span that does not exist")
        if kept := tuple(dict.fromkeys(index[member] for member in members if member in index)):
            yield Record(kept, dict(detail.attributes), detail.note, detail.confidence)


def facts_of(section: SectionData) -> dict[str, Any]:
    """The facts that are known."""
    return {name: value for name in FACTS if (value := getattr(section, name)) not in ("", None)}


def encode_section(section: SectionData, values: Sequence[str | None] | None = None) -> bytes:
    """One line of the section format. `values` has one item per span."""
    return ENCODER.encode(section_object(section, values)) + b"\n"


def section_object(section: SectionData, values: Sequence[str | None] | None = None) -> dict[str, Any]:
    tagged = section.tagged
    line: dict[str, Any] = {
        "id": section.id,
        "text": tagged.text,
        "entry": "",
        "company": "",
        "type": "",
        "heading": "",
    }
    line.update(facts_of(section))
    if tagged.confidence is not None:
        line["confidence"] = tagged.confidence
    line["spans"] = spans = msgspec.to_builtins(tagged.spans)
    for at, span in enumerate(spans):
        kind = section.kinds.get(span["label"])
        if kind:
            span["kind"] = kind
        if values is not None and (kind or values[at] is not None):
            span["value"] = values[at]
    if tagged.records is not None:
        line["records"] = [record.spans for record in tagged.records]
        details = [RecordDetails(record.attributes, record.note, record.confidence) for record in tagged.records]
        if any(detail != NO_DETAILS for detail in details):
            line["record_details"] = msgspec.to_builtins(details)
    if tagged.dismissed:
        line["dismissed"] = tagged.dismissed
    for key, value in section.extra.items():
        line.setdefault(key, value)
    return line


def write(sections: Iterable[SectionData], notes: Notes, currencies: tuple[Currency, ...] = ()) -> Iterator[bytes]:
    """The sections, with a value for each span whose kind is known."""
    for section in sections:
        tagged, kinds = section.tagged, section.kinds
        values = None
        if kinds and tagged.spans:
            # Read in their place, since the text or heading may state a scale for all its amounts.
            context = Context(section.language, section.year, heading=section.heading, currencies=currencies)
            read = interpret(tagged, _tagset(tuple(kinds.items())), context).values
            values = [value if span.label in kinds else None for span, value in zip(tagged.spans, read, strict=True)]
        yield encode_section(section, values)


@lru_cache(maxsize=32)
def _tagset(kinds: tuple[tuple[str, Kind], ...]) -> TagSet:
    return TagSet("", labels=tuple(Label(*pair) for pair in kinds))
