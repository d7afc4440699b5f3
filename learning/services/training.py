"""The learning half of a round: whether to train, and whether the result replaces the model in use."""

import hashlib
from collections.abc import Mapping, Sequence

import msgspec

from annotation.models import SectionType, State
from annotation.models.sections import TAGS
from annotation.presets import load_starter
from annotation.text import TaggedText
from learning.core.metrics import summary
from learning.core.starters import starter_model
from learning.core.training import train
from learning.models import Round
from learning.services.versions import model_in_use, put_in_use, store_version


def verified_tags(section_type: SectionType) -> dict[int, TaggedText]:
    """By section, in the order of verification."""
    rows = section_type.sections.filter(state=State.VERIFIED).order_by("revision").values_list("pk", "revision__data")
    return {pk: section_type.tagset.merged(TAGS.decode(data)) for pk, data in rows}


def refresh_model(section_type: SectionType, verified: Mapping[int, TaggedText], unlabelled: Sequence[str]) -> str:
    tagset = section_type.tagset
    examples = list(verified.values())
    signature = hashlib.sha256(msgspec.json.encode([examples, tagset.labels])).hexdigest()
    newest = section_type.versions.last()
    if newest and newest.signature == signature:
        return Round.Outcome.UNCHANGED
    old = model_in_use(section_type)
    starter = load_starter(section_type.project.preset, section_type.key)
    if not starter and not any(example.spans for example in examples):
        return Round.Outcome.UNTRAINED
    new = train(
        tagset, examples, starter=starter, unlabelled=unlabelled, evidence=old.evidence_on(examples) if old else ()
    )
    put_in_use(store_version(section_type, new, trained_on=len(examples), signature=signature))
    return Round.Outcome.TRAINED


def threshold_after_audits(section_type: SectionType) -> float:
    return section_type.accept_at
