"""Label Studio, doccano and Prodigy hand back keys that they do not know. What they cannot show travels in those."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from annotation.formats import jsonl
from annotation.formats.links import Link, links_of, records_of, resolve
from annotation.formats.marks import settle
from annotation.formats.source import Source
from annotation.text import InputError, Record, SectionData, Span, TaggedText

KEY = "workbench"
UNREVIEWED = frozenset({"new", "queued", "waiting", "accepted"})
RELATION_NAMES = "Relations that became records without their names"


def pack(section: SectionData) -> dict[str, Any]:
    """The section's facts under their own names, for the other tool to show, and everything else under one key."""
    line = jsonl.section_object(section)
    rest = {key: value for key, value in line.items() if key != "text" and key not in jsonl.FACTS}
    packed = jsonl.facts_of(section)
    packed["section_id"] = packed.pop("id", "")  # the tools number their tasks themselves
    return packed | {KEY: rest}


def unpack(
    source: Source,
    number: int,
    text: str,
    marks: Mapping[Any, Span],
    relations: Iterable[tuple[Hashable, Hashable]] | None,
    keys: Mapping[str, Any],
) -> SectionData:
    """The section as the tool left it. `relations` is None where the format has none."""
    spans, index = settle(source, text, marks)
    links = None if relations is None else resolve(source, relations, index)
    facts = _facts(keys)
    before = as_exported(source, text, keys.get(KEY))
    if before is None:
        return facts.section(TaggedText(text, spans, records_of(spans, links) if links else None), number)
    return facts.section(_merge(before.tagged, spans, links), number, kinds=before.kinds, extra=before.extra)


def mark_as_reviewed(section: SectionData) -> None:
    """A person has passed it in the other tool. Tags tell so themselves; their absence needs a status to."""
    if section.status in UNREVIEWED or not (section.status or section.tagged.spans):
        section.status = "verified"


def _facts(keys: Mapping[str, Any]) -> jsonl.Facts:
    given = {name: keys[name] for name in jsonl.FACTS if name in keys}
    if "section_id" in keys:
        given["id"] = keys["section_id"]
    try:
        return msgspec.convert(given, jsonl.Facts, strict=False)
    except msgspec.ValidationError:
        # Someone else's project, where "year" or "type" means something else.
        return jsonl.Facts(id=given["id"] if isinstance(given.get("id"), int | str) else None)


def as_exported(source: Source, text: str, packed: object) -> SectionData | None:
    if not isinstance(packed, dict):
        return None
    try:
        return jsonl.decode_section(source, packed | {"text": text}, 0)
    except InputError:
        source.note("Sections whose text no longer fits their typed values and record notes, which were left out")
        return None


def _merge(before: TaggedText, spans: tuple[Span, ...], links: list[Link] | None) -> TaggedText:
    """What was exported, where the other tool changed nothing; otherwise its tags, with what still applies to them."""
    old = {(span.start, span.end, span.label): span for span in before.spans}
    new = {(span.start, span.end, span.label): at for at, span in enumerate(spans)}
    if old.keys() == new.keys() and (links is None or set(links) == set(links_of(before.records))):
        return before
    places = list(old)
    surviving: dict[tuple[int, ...], Record] = {}
    for record in before.records or ():
        if all(places[at] in new for at in record.spans):
            members = tuple(sorted(new[places[at]] for at in record.spans))
            surviving[members] = replace(record, spans=members, confidence=None)
    records = None
    if links or (links is not None and before.records is not None):
        linked = {at for link in links for at in link}
        alone = [record for members, record in surviving.items() if len(members) == 1 and members[0] not in linked]
        joined = [surviving.get(record.spans, record) for record in records_of(spans, links)]
        records = tuple(sorted(joined + alone, key=lambda record: record.spans))
    kept = tuple(replace(old.get(place, spans[at]), confidence=None) for place, at in new.items())
    return TaggedText(before.text, kept, records, before.dismissed)
