"""Two models side by side, never on sections that either has learned from."""

from typing import NamedTuple

from annotation.models import Section
from annotation.services.suggestions import open_sections
from learning.core.metrics import entirely_right, summary
from learning.core.model import fingerprint
from learning.models import ModelVersion
from learning.services.reports import MOST_SHOWN, Difference, differences
from learning.services.training import verified_tags
from learning.services.versions import load_version

SAMPLE = 200


class Comparison(NamedTuple):
    scores: list[dict[str, float | int | None]]  # of each model, on verified sections that are new to both
    tried: int  # open sections
    differing: int
    examples: list[tuple[Section, Difference]]


def compare_versions(one: ModelVersion, other: ModelVersion) -> Comparison:
    section_type, models = one.type, [load_version(one), load_version(other)]
    learned = models[0].facts.learned | models[1].facts.learned
    unseen = [truth for truth in verified_tags(section_type).values() if fingerprint(truth.text) not in learned]
    unseen = unseen[-SAMPLE:]
    sections = list(open_sections(section_type).select_related("entry").order_by("pk")[:SAMPLE])
    texts = [truth.text for truth in unseen] + [section.text for section in sections]
    ones, others = ([section_type.tagset.merged(guess) for guess in model.predict(texts)] for model in models)
    rest = slice(len(unseen), None)
    differing = [
        (section, differences(first, second, section_type.worded))
        for section, first, second in zip(sections, ones[rest], others[rest], strict=True)
        if not entirely_right(first, second)
    ]
    scores = [summary(list(zip(unseen, guesses, strict=False)), section_type.accept_at) for guesses in (ones, others)]
    return Comparison(scores if unseen else [], len(sections), len(differing), differing[:MOST_SHOWN])
