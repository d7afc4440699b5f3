"""The models that presets tag with before anyone has corrected a section."""

from functools import cache

from annotation.presets import load_preset, load_starter
from learning.core.model import Model
from learning.core.training import train


@cache
def starter_model(preset_name: str, type_id: str) -> Model | None:
    preset = load_preset(preset_name)
    examples = load_starter(preset_name, type_id)
    tagset = next((tagset for tagset in preset.types if tagset.id == type_id), None)
    return train(tagset, (), starter=examples, language=preset.language) if tagset and examples else None
