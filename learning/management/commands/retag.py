import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from msgspec.structs import replace

from annotation.formats import jsonl, read_sections
from annotation.formats.notes import Notes
from annotation.formats.retagging import read_known, retag_sections
from annotation.management.base import WorkbenchCommand
from annotation.presets import LANGUAGES, TagSet, load_preset
from annotation.text import InputError
from learning.management.options import add_preset_arguments, preset_type


class Command(WorkbenchCommand):
    help = "Tag sections from a table of known values. Those with a doubtful value get the status “queued”."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the sections, in any format that `convert` reads")
        parser.add_argument("--values", type=Path, required=True, help="CSV, XLSX or CCKS 2019 JSON")
        add_preset_arguments(parser)
        parser.add_argument("--language", choices=LANGUAGES, help="of sections that do not state theirs")

    def handle(self, *args: Any, file: Path, values: Path, **options: Any) -> None:
        tagset = preset_type(options["preset"], options["type"]) or TagSet("")
        language = options["language"] or (load_preset(options["preset"]).language if tagset.id else "")
        notes = Notes()
        rows = read_known(values, values.name, tagset.labels, notes)
        labels = {fact.label for row in rows for fact in row.facts}
        kinds: dict[str, str] = {**tagset.kinds} or {label: kind_in_name(label) for label in labels}
        sections = [
            replace(section, language=section.language or language, kinds=kinds)
            for section in read_sections(file, file.name, notes)
            if not tagset.id or section.type in ("", tagset.id)
        ]
        found = []
        for at, (tagged, doubts) in retag_sections(sections, rows, kinds, notes):
            extra = sections[at].extra | ({"review": [str(doubt) for doubt in doubts]} if doubts else {})
            found.append(replace(sections[at], tagged=tagged, status="queued" if doubts else "accepted", extra=extra))
        if not found:
            raise InputError(" ".join([f"{values.name}: no row fits a section of {file.name}.", *notes.lines()]))
        sys.stdout.buffer.writelines(jsonl.write(found, notes))
        queued = sum(section.status == "queued" for section in found)
        for line in [*notes.lines(), f"Tagged {len(found)} of {len(sections)} sections; {queued} need a review."]:
            self.say(line)


def kind_in_name(label: str) -> str:
    """Without a preset, `chg-amount` is an amount and `ini-startdate` a date."""
    return next((kind for kind in jsonl.KINDS if label.casefold().endswith(kind)), "text")
