"""What `train`, `tag` and `simulate` read from their arguments."""

from argparse import ArgumentTypeError
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

from django.core.management.base import CommandParser
from msgspec.structs import replace

from annotation.formats.jsonl import read_jsonl
from annotation.presets import Kind, Label, TagSet, load_preset
from annotation.text import InputError, SectionData


def add_preset_arguments(parser: CommandParser) -> None:
    parser.add_argument("--preset", metavar="P", help="the preset whose labels and starter to use")
    parser.add_argument("--type", metavar="T", help="the preset's section type, such as capital")


def at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"give a whole number of {least} or more")
        return int(text)

    return number


def preset_type(preset_name: str | None, type_id: str | None) -> TagSet | None:
    """The section type that `--preset` and `--type` name, if they are given."""
    if not preset_name and not type_id:
        return None
    if not preset_name:
        raise InputError("--type names a section type of a preset. Give --preset too.")
    types = {tagset.id: tagset for tagset in load_preset(preset_name).types if tagset.labels}
    if not types:
        raise InputError(f"The preset {preset_name} has no labels. Train without --preset, on the file's own labels.")
    if type_id not in types:
        raise InputError(f"With --preset {preset_name}, give --type as one of {', '.join(types)}.")
    return types[type_id]


def read_tagged(path: Path) -> list[SectionData]:
    sections = list(read_jsonl(path))
    if not any(section.tagged.spans for section in sections):
        raise InputError(f"{path}: no section has a tag, so there is nothing to learn or to score. Tag a few first.")
    return sections


def tagset_for(sections: Sequence[SectionData], preset: TagSet | None) -> TagSet:
    """The preset's section type, or a new one, with any further labels that the sections use."""
    tagset = preset or TagSet(sections[0].type)
    kinds = {label: kind for section in sections for label, kind in section.kinds.items()}
    further = {span.label for section in sections for span in section.tagged.spans} - tagset.kinds.keys()
    labels = [Label(label, cast(Kind, kinds.get(label, "text"))) for label in sorted(further)]
    return replace(tagset, labels=(*tagset.labels, *labels))
