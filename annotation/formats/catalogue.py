"""The formats that are read and written, and how a file's format is recognised."""

from collections.abc import Iterator
from pathlib import Path

from annotation.formats import jsonl, section_table
from annotation.formats.notes import Notes
from annotation.formats.source import Source
from annotation.text import SectionData


def read_sections(path: Path, name: str = "", notes: Notes | None = None) -> Iterator[SectionData]:
    source = Source(path, name, notes)
    return (jsonl.read if source.name.lower().endswith((".jsonl", ".json")) else section_table.read)(source)
