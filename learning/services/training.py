"""The learning half of a round: whether to train, and whether the result replaces the model in use."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, cast

import msgspec
from django.db.models import Count

from annotation.models import SectionType, State
from annotation.models.sections import TAGS
from annotation.presets import TagSet, load_starter
from annotation.text import TaggedText
from annotation.text.edit import keep_spans
from learning.core.linking import LinkerName
from learning.core.metrics import summary
from learning.core.model import Model
from learning.core.training import train
from learning.models import Borrowed, NeuralModel, Round
from learning.services.engines import network_in_use
from learning.services.reports import report_on
from learning.services.stored_advice import advised_by, first_evidence
from learning.services.versions import load_version, put_in_use, store_version, version_in_use

MOST_ACCEPTED = 500  # sections that a type which learns from accepted ones adds to the verified


def teachable(tagged: TaggedText, tagset: TagSet) -> TaggedText:
    """The tags as the tag set now stands: merged labels read as their target, and retired ones left out."""
    tagged = tagset.merged(tagged)
    offered = {label.id for label in tagset.labels if not label.retired}
    kept = {index: span for index, span in enumerate(tagged.spans) if span.label in offered}
    return tagged if len(kept) == len(tagged.spans) else keep_spans(tagged, kept)


def verified_tags(section_type: SectionType) -> dict[int, TaggedText]:
    """By section, in the order of verification."""
    rows = section_type.sections.filter(state=State.VERIFIED).order_by("revision").values_list("pk", "revision__data")
    return {pk: teachable(TAGS.decode(data), section_type.tagset) for pk, data in rows}


def borrowed_tags(section_type: SectionType) -> list[TaggedText]:
    borrowed = Borrowed.objects.filter(type=section_type).first()
    return msgspec.json.decode(borrowed.data, type=list[TaggedText]) if borrowed else []


def starter_of(section_type: SectionType) -> list[TaggedText]:
    examples = [*load_starter(section_type.starter, section_type.key), *borrowed_tags(section_type)]
    return [teachable(example, section_type.tagset) for example in examples]


def accepted_tags(section_type: SectionType) -> list[TaggedText]:
    if not section_type.train_on_accepted:
        return []
    surest = section_type.sections.filter(state=State.ACCEPTED).order_by("-confidence", "pk")[:MOST_ACCEPTED]
    rows = surest.values_list("suggestion__data", flat=True)
    return [teachable(TAGS.decode(data), section_type.tagset) for data in rows]


def language_of(section_type: SectionType) -> str:
    documents = section_type.project.documents.exclude(language="").values_list("language").annotate(count=Count("pk"))
    return (documents.order_by("-count", "language").first() or [""])[0]


def signature_of(section_type: SectionType, verified: Mapping[int, TaggedText], network: NeuralModel | None) -> str:
    """Differs whenever a model trained now could differ. Titles, guidelines and thresholds teach nothing."""
    tagset = section_type.tagset
    labels = [(label.id, label.kind, label.retired, label.merged_into) for label in tagset.labels]
    lesson = [list(verified.values()), labels, [shape.labels for shape in tagset.shapes]]
    lesson.append([network.pk, network.readings] if network else [])
    return hashlib.sha256(
        msgspec.json.encode([lesson, borrowed_tags(section_type), section_type.train_on_accepted, section_type.linker])
    ).hexdigest()


def train_on(
    section_type: SectionType, verified: Mapping[int, TaggedText], unlabelled: Sequence[str], **choices: Any
) -> Model:
    """Train with all that the project has. `choices` go to `learning.core.training.train`."""
    return train(
        section_type.tagset,
        list(verified.values()),
        starter=starter_of(section_type),
        unlabelled=unlabelled,
        accepted=accepted_tags(section_type),
        language=language_of(section_type),
        linker=cast(LinkerName, section_type.linker),
        **choices,
    )


def offer(
    section_type: SectionType, model: Model, verified: Mapping[int, TaggedText], network: NeuralModel | None
) -> str:
    """Keep a new model, and put it in use unless it is clearly worse or an admin holds on to another."""
    current = version_in_use(section_type)
    version = store_version(
        section_type,
        model,
        engine=network.engine if network else "crf",
        network=network and network.pk,
        trained_on=len(verified),
        signature=signature_of(section_type, verified, network),
        scores=summary(model.checked(), section_type.accept_at),
        report=msgspec.to_builtins(report_on(model, verified)),
    )
    if current and not current.held and verified and current.network == version.network:
        old = load_version(current)
        # After a change of labels, the old model's merits are beside the point.
        if old.facts.labels == model.facts.labels and model.clearly_worse_than(old, list(verified.values())):
            return Round.Outcome.WORSE
    if not put_in_use(version):
        return Round.Outcome.HELD
    return Round.Outcome.TRAINED if verified else Round.Outcome.STARTER


def refresh_model(section_type: SectionType, verified: Mapping[int, TaggedText], unlabelled: Sequence[str]) -> str:
    """Train the quick engine, if there is anything new to learn."""
    current = version_in_use(section_type)
    newest, network = section_type.versions.last(), network_in_use(section_type)
    if current and newest and newest.signature == signature_of(section_type, verified, network):
        return Round.Outcome.HELD if current.held else Round.Outcome.UNCHANGED if verified else Round.Outcome.STARTER
    if not any(example.spans for example in [*verified.values(), *starter_of(section_type)]):
        return Round.Outcome.UNTRAINED
    if newest and newest.network == (network and network.pk):
        evidence = load_version(newest).evidence_on(list(verified.values()))
    else:
        evidence = first_evidence(network, verified.values())
    model = train_on(section_type, verified, unlabelled, evidence=evidence, **advised_by(network, verified.values()))
    return offer(section_type, model, verified, network)
