from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

import msgspec
from django.core.management.base import CommandParser

from annotation.formats.jsonl import read_jsonl
from annotation.management.base import WorkbenchCommand
from annotation.presets import LANGUAGES, load_preset, load_starter
from annotation.text import InputError
from learning.core.linking import LINKERS
from learning.core.metrics import summary
from learning.core.model import ENOUGH_EVIDENCE, Model, check_free
from learning.core.training import train
from learning.engines import ENGINES
from learning.management.options import add_preset_arguments, at_least, preset_type, read_tagged, tagset_for


class Command(WorkbenchCommand):
    help = "Train a model on a file of tagged sections, as a round would."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="tagged sections, as JSON Lines")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to save the model in")
        parser.add_argument("--engine", choices=list(ENGINES), default="crf")
        parser.add_argument("--linker", choices=list(LINKERS), default="link-tag")
        add_preset_arguments(parser)
        parser.add_argument("--language", choices=list(LANGUAGES))
        parser.add_argument("--unlabelled", type=Path, metavar="FILE", help="further sections, to learn words from")
        parser.add_argument("--seed", type=at_least(0), default=0, metavar="N")
        parser.add_argument(
            "--option", type=setting, action="append", default=[], metavar="KEY=VALUE", help="for a neural engine"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["option"] and options["engine"] == "crf":
            raise InputError("The engine crf has no options. Leave out --option, or choose another --engine.")
        check_free(options["out"])
        preset = preset_type(options["preset"], options["type"])
        sections = read_tagged(options["file"])
        unlabelled = read_jsonl(options["unlabelled"]) if options["unlabelled"] else ()
        language = next((section.language for section in sections if section.language), "")
        shown = {0}

        def progress(done: int, total: int) -> None:
            if (percent := 10 * (10 * done // max(total, 1))) not in shown:
                shown.add(percent)
                self.say(f"Training: {percent}%")

        model = train(
            tagset_for(sections, preset),
            [section.tagged for section in sections],
            starter=load_starter(options["preset"], preset.id) if preset else (),
            unlabelled=[section.tagged.text for section in unlabelled],
            language=options["language"] or language or (load_preset(options["preset"]).language if preset else ""),
            seed=options["seed"],
            engine=options["engine"],
            linker=options["linker"],
            options=dict(options["option"]),
            progress=progress,
        )
        model.save(options["out"])
        self.say(report(model))


def setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not key or not equals:
        raise ArgumentTypeError(f"write “{text}” as KEY=VALUE")
    try:
        return key, msgspec.json.decode(value)
    except msgspec.DecodeError:
        return key, value


def report(model: Model) -> str:
    learned = f"Sections learned from: {model.facts.verified}."
    if not model.may_accept:
        return f"{learned} The model will accept nothing: it was tested on fewer than {ENOUGH_EVIDENCE}."
    scores = summary(model.checked())
    links = "" if scores["link_f1"] is None else f", link F1 {scores['link_f1']}"
    return f"{learned} On {scores['sections']} held out in trial trainings: span F1 {scores['span_f1']}{links}."
