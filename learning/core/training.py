"""Training a model, and testing it on sections that it has not learned from."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotation.presets import TagSet
from annotation.text import InputError, TaggedText
from learning.core.calibration import Calibration
from learning.core.evidence import Evidence
from learning.core.linking import LinkTag
from learning.core.model import Facts, Model, fingerprint
from learning.core.tagger import Tagger
from learning.engines import Lesson, Progress, engine_class
from learning.engines.words import learn_lexicon


def train(
    tagset: TagSet,
    verified: Sequence[TaggedText],
    *,
    starter: Sequence[TaggedText] = (),
    unlabelled: Sequence[str] = (),
    accepted: Sequence[TaggedText] = (),
    evidence: Sequence[Evidence] = (),
    language: str = "",
    seed: int = 0,
    engine: str = "crf",
    options: Mapping[str, Any] | None = None,
    progress: Progress = lambda done, total: None,
) -> Model:
    sections = [*verified, *starter, *accepted]
    labels = sorted({span.label for section in sections for span in section.spans})
    if not labels:
        raise InputError("There is nothing to learn from: no section has a tag. Tag a few sections first.")
    lexicon = learn_lexicon([*(section.text for section in sections), *unlabelled[:1000]])
    linked = [section for section in sections if section.records]
    links = LinkTag.fit(linked, labels, lexicon) if linked else None
    lesson = Lesson(
        labels, verified, [*starter, *accepted], unlabelled, lexicon, language, seed, options or {}, progress
    )
    facts = Facts(
        tagset=tagset,
        engine=engine,
        language=language,
        labels=labels,
        learned=frozenset(fingerprint(section.text) for section in sections),
        verified=len(verified),
        calibration=Calibration.fit(evidence),
    )
    return Model(facts, Tagger(labels, engine_class(engine).fit(lesson), links), list(evidence))
