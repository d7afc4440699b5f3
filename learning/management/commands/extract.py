import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from msgspec.structs import replace

from annotation import reading, sectioning
from annotation.formats import holds_sections, read_sections
from annotation.formats.ccks import Notices
from annotation.formats.jsonl import encode_section
from annotation.formats.spreadsheet import write_csv
from annotation.management.base import WorkbenchCommand
from annotation.presets import LANGUAGES, load_preset, preset_names, tells_of_personnel
from annotation.records.tables import records_table
from annotation.records.triples import triples_table
from annotation.text import InputError, TaggedText
from learning.core.extraction import Found, extract, sections_of


class Command(WorkbenchCommand):
    help = "Read files, cut them into sections and tag them with a preset's starter. Nothing is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="read in this order, as one book")
        parser.add_argument("--preset", required=True, metavar="P", help=", ".join(preset_names()))
        parser.add_argument("--language", choices=LANGUAGES, help="default: the preset's")
        parser.add_argument("--year", type=int, help="of the edition")
        parser.add_argument("--format", choices=["csv", "jsonl", "triples", "ccks", "text", "outline"], default="csv")
        parser.add_argument(
            "--fresh-ocr", action="store_true", help="read scans afresh, even where text came with them"
        )
        parser.add_argument("--type", default="", help="only this type; ready-cut sections that name none are of it")

    def handle(self, *args: Any, **options: Any) -> None:
        preset = load_preset(options["preset"])
        rules = sectioning.load_rules(preset.id)
        wanted = options["type"]
        tagsets = [tagset for tagset in preset.types if wanted in ("", tagset.id)]
        if wanted and not tagsets:
            raise InputError(f"Give --type as one of {', '.join(tagset.id for tagset in preset.types)}.")
        if options["format"] == "ccks" and not any(tells_of_personnel(tagset.kinds) for tagset in tagsets):
            raise InputError("The format ccks holds personnel changes only. Give --preset announcements.")
        self.language = options["language"] or preset.language
        self.fresh_ocr = options["fresh_ocr"]
        self.problems = 0
        cut_already = [path for path in options["files"] if holds_sections(path.name)]
        pages = self.pages(path for path in options["files"] if path not in cut_already)
        ready = self.ready_cut(cut_already, wanted, options["year"])

        if options["format"] == "text":
            texts = [sectioning.plain_text(pages, rules), *(item.section.tagged.text for item in ready)]
            self.stdout.write("\n\n".join(filter(None, texts)))
        elif options["format"] == "outline":
            for level, title in sectioning.outline(pages, rules):
                self.stdout.write(f"{level}\t{title}")
        else:
            found = sections_of(sectioning.cut(pages, rules), self.language, options["year"])
            results = (item for item in extract(chain(found, ready), preset) if wanted in ("", item.section.type))
            if options["format"] == "csv":
                write_csv(self.stdout, *records_table(tagsets, results))  # type: ignore[arg-type]
            elif options["format"] == "triples":
                write_csv(self.stdout, *triples_table(tagsets, results))  # type: ignore[arg-type]
            elif options["format"] == "ccks":
                self.stdout.write(Notices(results).encode().decode())
            else:
                for result in results:
                    self.stdout.write(encode_section(result.section, result.meaning.values).decode())
        if self.problems:
            raise CommandError("Not everything could be read; the messages above say what was left out.")

    def pages(self, paths: Iterable[Path]) -> Iterator[reading.Page]:
        for path in paths:
            try:
                # Named with its folder, or two notices of one name would be taken for one.
                listing = reading.list_pages(path, path.as_posix(), neighbours=True)
            except InputError as error:
                self.complain(error)
                yield reading.Page([], gap=True)
                continue
            for problem in listing.problems:
                self.complain(problem)
            results = reading.read_pages(path, listing.pages, self.language, fresh_ocr=self.fresh_ocr, images=False)
            with closing(results):
                for done, (_, result) in enumerate(results, 1):
                    if sys.stderr.isatty():
                        end = "\n" if done == len(listing.pages) else "\r"
                        print(f"{path.name}: page {done} of {len(listing.pages)}", end=end, file=sys.stderr)
                    if isinstance(result, InputError):
                        self.complain(result)
                    yield reading.Page([], gap=True) if isinstance(result, InputError) else result.page

    def ready_cut(self, paths: list[Path], type_id: str, year: int | None) -> Iterator[Found]:
        for path in paths:
            try:
                for number, section in enumerate(read_sections(path), 1):
                    yield Found(
                        replace(
                            section,
                            tagged=TaggedText(section.tagged.text),
                            entry=section.entry or f"{path.name}:{section.company or number}",
                            type=section.type or type_id,
                            language=section.language or self.language,
                            year=section.year or year,
                        )
                    )
            except InputError as error:
                self.complain(error)

    def complain(self, problem: object) -> None:
        self.problems += 1
        self.stderr.write(str(problem))
