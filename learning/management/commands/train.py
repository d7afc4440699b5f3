from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.formats.jsonl import read_jsonl
from annotation.management.base import WorkbenchCommand
from annotation.presets import LANGUAGES, load_preset, load_starter
from learning.core.training import train
from learning.management.options import add_preset_arguments, preset_type, read_tagged, tagset_for


class Command(WorkbenchCommand):
    help = "Train a model on a file of tagged sections, as a round would."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="tagged sections, as JSON Lines")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to save the model in")
        parser.add_argument("--engine", choices=["crf"], default="crf")
        add_preset_arguments(parser)
        parser.add_argument("--language", choices=list(LANGUAGES))
        parser.add_argument("--unlabelled", type=Path, metavar="FILE", help="further sections, to learn words from")
        parser.add_argument("--seed", type=int, default=0, metavar="N")

    def handle(self, *args: Any, **options: Any) -> None:
        preset = preset_type(options["preset"], options["type"])
        sections = read_tagged(options["file"])
        unlabelled = read_jsonl(options["unlabelled"]) if options["unlabelled"] else ()
        model = train(
            tagset_for(sections, preset),
            [section.tagged for section in sections],
            starter=load_starter(options["preset"], preset.id) if preset else (),
            unlabelled=[section.tagged.text for section in unlabelled],
            language=options["language"] or (load_preset(options["preset"]).language if preset else ""),
            seed=options["seed"],
        )
        model.save(options["out"])
