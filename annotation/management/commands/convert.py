import shutil
import sys
import tempfile
from argparse import ArgumentParser
from itertools import chain
from pathlib import Path
from typing import Any

from annotation.formats import read_sections
from annotation.formats.notes import Notes
from annotation.formats.writers import WRITERS
from annotation.management.base import WorkbenchCommand
from annotation.text import InputError

ALIASES = {"labelstudio": "label-studio", "conll-iob2": "conll"}


class Command(WorkbenchCommand):
    help = "Convert annotations between formats. The input's format is recognised."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file, a ZIP or a folder")
        parser.add_argument("--to", required=True, choices=WRITERS, type=lambda name: ALIASES.get(name, name))
        parser.add_argument("--out", type=Path, help="write this file instead of standard output")

    def handle(self, *args: Any, file: Path, to: str, out: Path | None, **options: Any) -> None:
        writer, notes = WRITERS[to], Notes()
        if writer.suffix == "zip" and not out and sys.stdout.isatty():
            raise InputError(f"{writer.title} is written as a ZIP. Name a file with --out.")
        # Through a temporary file, so that a fault on the last line leaves no half result.
        with tempfile.TemporaryFile() as result:
            try:
                sections = read_sections(file, file.name, notes)
                if (first := next(sections, None)) is None:
                    raise InputError(" ".join([f"{file.name}: no section was found in it.", *notes.lines()]))
                result.writelines(writer.write(chain([first], sections), notes))
            except InputError as error:
                raise InputError(f"{error} Nothing was converted.") from None
            result.seek(0)
            if out:
                with out.open("wb") as stream:
                    shutil.copyfileobj(result, stream)
            else:
                shutil.copyfileobj(result, sys.stdout.buffer)
        for line in filter(None, [*notes.lines(), writer.limits]):
            self.say(line)
