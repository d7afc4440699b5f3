import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.management.base import WorkbenchCommand
from annotation.presets import load_starter
from annotation.text import InputError
from learning.core.curves import Point, draw_curves
from learning.core.simulation import BATCHES, simulate
from learning.management.options import add_preset_arguments, at_least, preset_type, read_tagged, tagset_for


class Command(WorkbenchCommand):
    help = "Play the loop with a file's tags in place of the historian, and write a JSON line for each round."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="tagged sections to pick from, as JSON Lines")
        parser.add_argument("--test", type=Path, required=True, metavar="FILE", help="other sections, to score on")
        parser.add_argument("--strategy", choices=list(BATCHES), action="append", help="may be given several times")
        parser.add_argument("--budget", type=at_least(1), default=50, metavar="N", help="sections to label in all")
        parser.add_argument("--batch", type=at_least(1), metavar="N", help="sections to label in each round")
        parser.add_argument("--seed", type=at_least(0), default=0, metavar="N")
        parser.add_argument("--curves", type=Path, metavar="FILE.svg", help="draw the learning curves in this file")
        add_preset_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        picture = options["curves"]
        if picture and (picture.suffix.lower() != ".svg" or not picture.parent.is_dir()):
            raise InputError(f"{picture}: give --curves a name that ends in .svg, in a folder that exists.")
        preset = preset_type(options["preset"], options["type"])
        pool, test = read_tagged(options["file"]), read_tagged(options["test"])
        texts = {section.tagged.text for section in pool}
        if shared := sum(section.tagged.text in texts for section in test):
            self.stderr.write(f"{shared} of {len(test)} test sections are also in the pool, which flatters the scores.")
        curves: dict[str, list[Point]] = {}
        for strategy in dict.fromkeys(options["strategy"] or ["default"]):
            rounds = simulate(
                tagset_for(pool, preset),
                [section.tagged for section in pool],
                [section.tagged for section in test],
                strategy,
                budget=options["budget"],
                batch=options["batch"],
                seed=options["seed"],
                starter=load_starter(options["preset"], preset.id) if preset else (),
            )
            for number, played in enumerate(rounds, 1):
                line = {
                    "strategy": strategy,
                    "round": number,
                    "labelled": [pool[place].id for place in played.labelled],
                    "characters": sum(len(pool[place].tagged.text) for place in played.labelled),
                    "automatic": played.automatic,
                }
                self.stdout.write(json.dumps(line | played.scores, ensure_ascii=False))
                self.stdout.flush()
                curves.setdefault(strategy, []).append((len(played.labelled), played.scores["span_f1"] or 0))
        if picture:
            picture.write_text(draw_curves(curves), encoding="utf-8")
