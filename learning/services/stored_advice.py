"""Giving a round's model the scores that the type's network has stored."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from annotation.text import TaggedText
from learning.core.evidence import Evidence
from learning.core.model import Model, fingerprint
from learning.engines import ADVISED
from learning.engines.neural.advice import Advice, Advised
from learning.models import ModelVersion, NeuralModel, StoredScores


def advice_of(network_id: int, labels: Sequence[str]) -> Advice:
    def look_up(texts: Sequence[str]) -> dict[str, bytes]:
        by_fingerprint = {fingerprint(text): text for text in texts}
        rows = StoredScores.objects.filter(network=network_id, fingerprint__in=by_fingerprint)
        return {by_fingerprint[key]: bytes(data) for key, data in rows.values_list("fingerprint", "data") if data}

    return Advice(labels, look_up)


def advised_by(network: NeuralModel | None, verified: Iterable[TaggedText]) -> dict[str, Any]:
    """What to pass to `train` for a round."""
    if network is None:
        return {}
    advice, texts = advice_of(network.pk, network.labels), {section.text for section in verified}
    # A test on a section without advice would calibrate the CRF alone.
    return {"engine": ADVISED, "options": {"advice": advice}, "untestable": texts - advice.look_up([*texts]).keys()}


def with_advice(model: Model, version: ModelVersion) -> Model:
    """A version whose network has been replaced finds no scores, and is its CRF alone."""
    engine = model.tagger.engine
    if isinstance(engine, Advised) and engine.advice is None:
        for pk, labels in NeuralModel.objects.filter(pk=version.network or 0).values_list("pk", "labels"):
            engine.take(advice_of(pk, labels), model.facts.labels)
    return model


def first_evidence(network: NeuralModel | None, verified: Iterable[TaggedText]) -> list[Evidence]:
    """Another engine's record says nothing of how far this one's confidence can be trusted."""
    stored = msgspec.json.decode(network.evidence, type=list[Evidence]) if network else []
    known = {item.truth.text: item for item in stored}
    return [replace(known[section.text], truth=section) for section in verified if section.text in known]
