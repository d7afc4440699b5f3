"""What the learner's benchmarks share: the reference corpora, and the yardstick to compare with."""

import importlib
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

from msgspec.structs import replace

from annotation.formats.jsonl import read_jsonl
from annotation.presets import TagSet
from annotation.text import TaggedText

NO_PRESET = TagSet("")


def arguments(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("reference", nargs="?", type=Path, default=Path("../shared"), help="holds corpora, yardstick")
    return parser


def yardstick(reference: Path) -> ModuleType:
    """`paper_crf`, which also holds the scorer."""
    sys.dont_write_bytecode = True
    sys.path.append(str(reference / "yardstick"))
    return importlib.import_module("paper_crf")


def corpus(reference: Path, name: str, rules: bool = True) -> list[TaggedText]:
    """Without `rules`, the labels get other names, so that the rules for lists of persons do not recognise them."""
    sections = [section.tagged for section in read_jsonl(reference / "corpora" / f"{name}.jsonl")]
    if rules:
        return sections
    return [replace(one, spans=tuple(replace(s, label=s.label.upper()) for s in one.spans)) for one in sections]


def plain(sections: Iterable[TaggedText]) -> list[dict[str, Any]]:
    """As the yardstick reads them."""
    return [
        {
            "id": number,
            "text": section.text,
            "spans": [{"start": span.start, "end": span.end, "label": span.label} for span in section.spans],
            "confidence": section.confidence or 0,
            **({} if section.records is None else {"records": [sorted(record.spans) for record in section.records]}),
        }
        for number, section in enumerate(sections)
    ]


def row(*cells: object) -> None:
    shown = ("" if cell is None else f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def head(*titles: str) -> None:
    row(*titles)
    row(*["---"] * len(titles))
