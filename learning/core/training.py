"""Training a model, and testing it on sections that it has not learned from."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from math import ceil
from random import Random
from typing import Any, cast

from annotation.presets import TagSet, tells_of_personnel
from annotation.text import InputError, TaggedText
from learning.core.calibration import Calibration
from learning.core.evidence import Evidence
from learning.core.linking import Linker, LinkerName, LinkTag, MinimumDistance, Succession
from learning.core.model import Facts, Model, fingerprint
from learning.core.tagger import Tagger
from learning.engines import Engine, Lesson, Progress, SlowEngine, engine_class
from learning.engines.rules import lists_persons
from learning.engines.words import learn_lexicon

LEXICON_TEXTS = 1000
STARTER_HALVED_AT = 15  # verified sections
RULES_HALVED_AT = 8
LEAST_WORTH = 0.1  # of a starter example or an accepted section, where a verified one is worth 1
MOST_ACCEPTED = 30_000  # characters. More are alike, and only slow the round
FOLDS = 5
FEWEST_TO_TEST = 5  # distinct texts
FULL_TEST = 25_000  # characters. Beyond this, three folds stand in for five
MOST_TESTED = 600  # sections that one training holds out, in all folds together


def train(
    tagset: TagSet,
    verified: Sequence[TaggedText],
    *,
    starter: Sequence[TaggedText] = (),
    unlabelled: Sequence[str] = (),
    accepted: Sequence[TaggedText] = (),
    evidence: Sequence[Evidence] = (),
    untestable: Container[str] = (),
    language: str = "",
    seed: int = 0,
    engine: str = "crf",
    linker: LinkerName = "link-tag",
    options: Mapping[str, Any] | None = None,
    progress: Progress = lambda done, total: None,
) -> Model:
    """`evidence` is `evidence_on(verified)` of the model before. The more it covers, the less is tested anew.

    Sections whose text is `untestable` are never held out.
    """
    verified = [section for section in verified if section.text.strip()]
    share = STARTER_HALVED_AT / (STARTER_HALVED_AT + len(verified))
    worth = max(share**2, LEAST_WORTH)
    supplement = [*_faded(starter, share), *_some(accepted, seed)]
    sections = [*verified, *supplement]
    labels = sorted({span.label for section in sections for span in section.spans})
    if not labels:
        raise InputError("There is nothing to learn from: no section has a tag. Tag a few sections first.")
    sample = Random(seed).sample(unlabelled, min(len(unlabelled), LEXICON_TEXTS))
    lexicon = learn_lexicon([*(section.text for section in sections), *sample])
    lesson = Lesson(
        labels,
        verified,
        supplement,
        unlabelled,
        lexicon,
        language,
        seed,
        options or {},
        progress,
        worth,
    )
    kind = engine_class(engine)

    def tagger(trained: Engine, part: Lesson) -> Tagger:
        rules = 1 + 5 * RULES_HALVED_AT / (RULES_HALVED_AT + len(verified)) if lists_persons(labels) else 0
        return Tagger(labels, trained, _fit_linker(linker, tagset, part), rules)

    known = {item.truth.text: item for item in evidence}
    trained = None
    for held in _folds([each for each in verified if each.text not in untestable], known, kind.quick, seed):
        part = replace(
            lesson,
            verified=[section for section in verified if section.text not in held],
            supplement=[section for section in supplement if section.text not in held],
        )
        trained = kind.fit(part)
        for truth, guess in zip(held.values(), tagger(trained, part).tag(list(held)), strict=True):
            known[truth.text] = Evidence(truth, guess, len(part.verified))
    if trained and not kind.quick:
        cast(SlowEngine, trained).catch_up(lesson)
    else:
        trained = kind.fit(lesson)

    evidence = [known[text] for text in dict.fromkeys(section.text for section in verified) if text in known]
    facts = Facts(
        tagset=tagset,
        engine=engine,
        language=language,
        labels=labels,
        learned=frozenset(fingerprint(section.text) for section in sections),
        verified=len(verified),
        calibration=Calibration.fit(evidence, len(verified)),
    )
    return Model(facts, tagger(trained, lesson), evidence)


def _faded(starter: Sequence[TaggedText], share: float) -> list[TaggedText]:
    """A share of the starter's examples: always the same ones, so that a round's model is much like the last."""
    return Random(0).sample(starter, round(len(starter) * share))


def _some(accepted: Sequence[TaggedText], seed: int) -> list[TaggedText]:
    size = sum(len(section.text) for section in accepted)
    return Random(seed).sample(accepted, len(accepted) * MOST_ACCEPTED // max(size, MOST_ACCEPTED))


def _fit_linker(name: LinkerName, tagset: TagSet, lesson: Lesson) -> Linker | None:
    if name == "succession" or (name == "link-tag" and tells_of_personnel(lesson.labels)):
        return Succession(lesson.labels)
    linked = [one for one in [*lesson.verified, *lesson.supplement] if one.spans and one.records is not None]
    if name == "link-tag" and linked:
        return LinkTag.fit(linked, lesson.labels, lesson.lexicon)
    # With no links to learn from, the record shapes are all that is known about them.
    shapes = [shape.labels for shape in tagset.shapes]
    shapes = shapes or [
        tuple(one.spans[at].label for at in record.spans) for one in linked for record in one.records or ()
    ]
    return MinimumDistance.fit(shapes, lesson.labels) if shapes else None


def _folds(
    verified: Sequence[TaggedText], known: Mapping[str, Evidence], quick: bool, seed: int
) -> list[dict[str, TaggedText]]:
    """Which sections to hold out, by text, in each trial training.

    One fold is always tested, since it shows whether the new model is worse than the old. It takes the sections whose
    evidence is oldest. Further folds are tested only while sections lack a guess by a model with half as many examples.
    """
    sections = list({section.text: section for section in verified}.values())
    if len(sections) < FEWEST_TO_TEST:
        return []
    Random(seed).shuffle(sections)
    taught = {text: item.learned_from for text, item in known.items()}
    sections.sort(key=lambda section: taught.get(section.text, -1))
    count = FOLDS if not quick or sum(len(section.text) for section in sections) <= FULL_TEST else 3
    size = min(ceil(len(sections) / count), MOST_TESTED // 3)
    fresh = sum(known[section.text].speaks_for(len(verified)) for section in sections if section.text in known)
    wanted = max(min(len(sections), MOST_TESTED) - fresh, 1) if quick else 1
    return [{one.text: one for one in sections[first : first + size]} for first in range(0, wanted, size)]
