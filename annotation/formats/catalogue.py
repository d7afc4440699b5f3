"""The formats that are read, and how a file's format is recognised."""

import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from annotation.formats import brat, conll, doccano, inception, jsonl, label_studio, prodigy, section_table
from annotation.formats.bundle import Member, members, unpacked
from annotation.formats.notes import Notes
from annotation.formats.source import Source
from annotation.formats.spreadsheet import is_workbook
from annotation.text import InputError, SectionData
from annotation.text.decoding import decode

Reader = Callable[[Source], Iterator[SectionData]]
Decoder = Callable[[Source, dict[str, Any], int], SectionData | None]

HEAD = 1 << 16
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\]\s*$')
DEEPEST = 2  # INCEpTION's project export is a ZIP of ZIPs
KNOWN = "our JSON Lines, Label Studio, doccano, Prodigy, brat, CoNLL, WebAnno TSV, XMI, CSV or XLSX"


class NotAnnotations(InputError):
    """A file of another kind. In a ZIP or folder it is passed over."""


def holds_sections(name: str) -> bool:
    """Whether a file of this name has ready-cut sections rather than pages."""
    return Path(name).suffix.lower() in (".csv", ".tsv", ".xlsx", ".jsonl", ".json")


def read_sections(path: Path, name: str = "", notes: Notes | None = None) -> Iterator[SectionData]:
    """The sections of a file, ZIP or folder in any known format. `notes` learns the format and what was left out."""
    return _read(Source(path, name, notes), 0)


def _read(source: Source, depth: int) -> Iterator[SectionData]:
    if source.path.is_dir() or (zipfile.is_zipfile(source.path) and not is_workbook(source)):
        yield from _read_bundle(source, depth + 1)
    elif pair := _brat_pair(source.path):
        yield _read_brat(source, *pair)
    else:
        title, read = _recognise(source)
        if title:
            source.notes.formats[title] = None
        yield from read(source)


def _recognise(source: Source) -> tuple[str, Reader]:
    suffix = Path(source.name).suffix.lower()
    if is_workbook(source):
        return "XLSX", section_table.read
    if suffix in (".xlsx", ".xls", ".ods", ".zip"):
        raise source.error("the file is damaged, protected by a password or of an old kind. Save it as XLSX or ZIP")
    try:
        with source.open_text() as stream:
            head = stream.read(HEAD)
    except InputError as error:
        raise NotAnnotations(error) from None
    if not head.strip():
        raise NotAnnotations(f"{source.name}: the file is empty.")
    if JSON_START.match(head) or suffix in (".json", ".jsonl"):
        return "", _read_json
    if head.lstrip().startswith("#FORMAT=WebAnno"):
        return "WebAnno TSV", inception.read_tsv
    if head.lstrip().startswith("<") and "omg.org/XMI" in head:
        return "UIMA XMI", inception.read_xmi
    if suffix == ".ann":
        raise source.error("brat keeps the text in a .txt file of the same name. Give both files")
    if suffix == ".conf" or "<typeSystemDescription" in head:
        raise NotAnnotations(f"{source.name}: this file only describes labels. Give the annotated files beside it.")
    lines = head.splitlines()
    if suffix != ".csv" and (conll.looks_like(lines) or suffix in (".conll", ".iob", ".bio", ".bmes")):
        return "CoNLL", conll.read
    if suffix in (".csv", ".tsv") or section_table.looks_like(lines):
        return "CSV", section_table.read
    raise NotAnnotations(f"{source.name}: the format was not recognised. Use {KNOWN}.")


def _read_json(source: Source) -> Iterator[SectionData]:
    for number, value in source.json_objects():
        title, decode_object = _json_format(value)
        if section := decode_object(source, value, number):
            if section.tagged.spans or not source.notes.formats:
                source.notes.formats[title] = None
            yield section


def _json_format(value: dict[str, Any]) -> tuple[str, Decoder]:
    """Each object is recognised by itself, since one without tags shows little of its format."""
    if "records" in value or ("spans" in value and "entry" in value):
        return "JSON Lines", jsonl.decode_section
    if isinstance(value.get("data"), dict) and "text" not in value:
        return "Label Studio JSON", label_studio.decode
    if "annotation_id" in value or label_studio.region_lists(value):
        return "Label Studio JSON-MIN", label_studio.decode_min
    if "entities" in value or ("spans" not in value and isinstance(value.get("label", value.get("labels")), list)):
        return "doccano", doccano.decode
    if not value.keys().isdisjoint({"_input_hash", "answer", "relations"}):
        return "Prodigy", prodigy.decode
    return "JSON Lines", jsonl.decode_section


def _brat_pair(path: Path) -> tuple[Member, Member] | None:
    if path.suffix not in (".ann", ".txt"):
        return None
    standoff, text = path.with_suffix(".ann"), path.with_suffix(".txt")
    return (Member.on_disk(standoff), Member.on_disk(text)) if standoff.is_file() and text.is_file() else None


def _read_brat(source: Source, standoff: Member, text: Member) -> SectionData:
    source.notes.formats["brat"] = None
    return brat.decode(
        Source(source.path, standoff.name, source.notes),
        Path(standoff.name).stem,
        decode(standoff.read(), standoff.name),
        decode(text.read(), text.name),
    )


def _read_bundle(source: Source, depth: int) -> Iterator[SectionData]:
    if depth > DEEPEST:
        raise source.error("ZIP files are packed in one another too deeply. Unpack them first")
    found = False
    with members(source) as listed:
        for name, member in listed.items():
            stem, _, suffix = name.rpartition(".")
            if suffix == "ann" and f"{stem}.txt" in listed:
                found = True
                yield _read_brat(source, member, listed[f"{stem}.txt"])
            elif not (suffix == "txt" and f"{stem}.ann" in listed) and suffix != "conf":
                try:
                    with unpacked(member) as path:
                        yield from _read(Source(path, name, source.notes), depth)
                    found = True
                except NotAnnotations:
                    source.notes.add("Files left out because they hold no annotations", name)
    if not found:
        raise NotAnnotations(f"{source.name}: no annotations were found in it. Use {KNOWN}.")
