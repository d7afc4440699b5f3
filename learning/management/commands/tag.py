from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.formats.jsonl import read_jsonl
from annotation.management.base import WorkbenchCommand
from annotation.text import InputError
from learning.core.model import Model
from learning.core.starters import starter_model
from learning.core.streaming import tagged_lines
from learning.management.options import add_preset_arguments, preset_type


class Command(WorkbenchCommand):
    help = "Tag sections with a trained model or a preset's starter, and write them as JSON Lines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="sections, as JSON Lines")
        parser.add_argument("--model", type=Path, metavar="DIR", help="a folder written by `train`")
        add_preset_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        model = choose_model(options["model"], options["preset"], options["type"])
        for lines in tagged_lines(model, read_jsonl(options["file"])):
            self.stdout.write(lines.decode())


def choose_model(folder: Path | None, preset_name: str, type_id: str) -> Model:
    if bool(folder) == bool(preset_name or type_id):
        raise InputError("Give either --model DIR, or --preset P with --type T.")
    if folder:
        return Model.load(folder)
    preset_type(preset_name, type_id)
    model = starter_model(preset_name, type_id)
    if model is None:
        raise InputError(f"The preset {preset_name} has no starter for {type_id}. Train a model, and give --model.")
    return model
