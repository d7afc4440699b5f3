"""The models that presets tag with before anyone has corrected a section.

Each is trained once and kept in the user's cache, under a name that changes with the preset and with the code.
"""

import hashlib
import shutil
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

import annotation.text
import learning
from annotation.presets import FOLDER, load_preset, load_starter
from annotation.text import InputError
from learning.core.model import Model
from learning.core.training import train

KEPT_SECONDS = 7 * 24 * 3600  # another installation may still be using an older one


@cache
def starter_model(preset_name: str, type_id: str) -> Model | None:
    preset = load_preset(preset_name)
    tagset = next((tagset for tagset in preset.types if tagset.id == type_id), None)
    if tagset is None or not tagset.labels:
        return None
    cached = user_cache_path("yearbook-workbench", appauthor=False) / "starters"
    folder = cached / preset_name / type_id / _signature(preset_name)
    with suppress(InputError, OSError):
        return Model.load(folder)
    examples = load_starter(preset_name, type_id)
    if not examples:
        return None
    model = train(tagset, (), starter=examples, language=preset.language)
    # Where nothing can be written, or another process was quicker, the model serves all the same.
    with suppress(InputError, OSError):
        for old in folder.parent.glob("*"):
            if old == folder or old.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(old)
        model.save(folder)
    return model


@cache
def _signature(preset_name: str) -> str:
    code = Path(learning.__file__).parent
    sources = [
        *(FOLDER / preset_name).rglob("*.toml"),
        *(
            path
            for folder in (FOLDER, code / "core", code / "engines", code / "engines/personnel")
            for path in folder.glob("*.py")
        ),
        *Path(annotation.text.__file__).parent.glob("*.py"),
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:16]
