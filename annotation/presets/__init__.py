"""Ready-made set-ups for known books. Each is a folder of data.

`preset.toml` holds the section types, `rules.toml` the rules that cut the book, and `starters/` invented examples.
"""

from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from annotation.presets.schema import LANGUAGES, Kind, Label, Preset, Shape, TagSet, tells_of_personnel
from annotation.presets.templates import Starter, expand
from annotation.text import InputError, TaggedText

__all__ = [
    "FOLDER",
    "LANGUAGES",
    "Kind",
    "Label",
    "Preset",
    "Shape",
    "TagSet",
    "load_preset",
    "load_starter",
    "preset_names",
    "tells_of_personnel",
]

FOLDER = Path(__file__).parent


def preset_names() -> list[str]:
    return sorted(path.parent.name for path in FOLDER.glob("*/preset.toml"))


@cache
def load_preset(name: str) -> Preset:
    if name not in preset_names():
        raise InputError(f"There is no preset “{name}”. Choose from {', '.join(preset_names())}.")
    preset = msgspec.toml.decode((FOLDER / name / "preset.toml").read_bytes(), type=Preset)
    return replace(preset, types=tuple(replace(tagset, starter=name) for tagset in preset.types))


def load_starter(preset_name: str, type_id: str) -> list[TaggedText]:
    """The invented examples that let a section type be tagged before anyone has corrected a section."""
    files = {path.stem: path for path in FOLDER.glob("*/starters/*.toml") if path.parts[-3] == preset_name}
    if type_id not in files:
        return []
    return expand(msgspec.toml.decode(files[type_id].read_bytes(), type=Starter))
