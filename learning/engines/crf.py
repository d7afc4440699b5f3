"""The CRF engine."""

from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from annotation.presets import tells_of_personnel
from learning.core.augmentation import altered_copies
from learning.core.batch import Batch
from learning.core.states import states_of
from learning.engines import Lesson
from learning.engines.chain import Chain, Group
from learning.engines.features import token_features
from learning.engines.words import Lexicon, describe

COPIES = 3  # altered ones, of each verified section
COPY_WORTH = 0.3
ENOUGH = 25_000  # characters. Beyond this, copies cost time and teach nothing more


class Crf:
    quick: ClassVar[bool] = True

    def __init__(self, lexicon: Lexicon, chain: Chain, personnel: bool = False) -> None:
        self.lexicon, self.chain, self.personnel = lexicon, chain, personnel
        self.transitions = chain.transitions

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        from learning.engines.margin import fit_margin  # SciPy, which tagging should not wait for

        sections = [*lesson.verified, *lesson.supplement]
        worth = [1.0] * len(lesson.verified) + [lesson.supplement_worth] * len(lesson.supplement)
        size = sum(len(section.text) for section in sections)
        copies = min(COPIES * len(lesson.verified), (ENOUGH - size) * len(sections) // size)
        sections += altered_copies(lesson.verified, copies, lesson.seed)
        worth += [COPY_WORTH] * (len(sections) - len(worth))
        batch = Batch([section.text for section in sections])
        personnel = tells_of_personnel(lesson.labels)
        features = _features(batch, lesson.lexicon, personnel)
        states = states_of(batch, sections, lesson.labels)
        chain = fit_margin(features, states, batch.bounds, lesson.labels, np.array(worth))
        return cls(lesson.lexicon, chain, personnel)

    def scores(self, batch: Batch) -> np.ndarray:
        return self.chain.scores(_features(batch, self.lexicon, self.personnel), len(batch.word))

    def save(self, folder: Path) -> None:
        self.chain.save(folder / "tags.npz")
        self.lexicon.save(folder / "lexicon.json")
        if self.personnel:
            (folder / "personnel").write_text("The rules for personnel changes are among the features.\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            Lexicon.load(folder / "lexicon.json"), Chain.load(folder / "tags.npz"), (folder / "personnel").exists()
        )


def _features(batch: Batch, lexicon: Lexicon, personnel: bool) -> list[Group]:
    features = token_features(batch, *describe(batch, lexicon))
    if personnel:
        from learning.engines.personnel.features import rule_features

        features.append(rule_features(batch))
    return features
