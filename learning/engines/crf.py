"""The CRF engine."""

from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from learning.core.augmentation import altered_copies
from learning.core.batch import Batch
from learning.core.states import states_of
from learning.engines import Lesson
from learning.engines.chain import Chain
from learning.engines.features import token_features
from learning.engines.words import Lexicon, describe

COPIES = 3  # altered ones, of each verified section
COPY_WORTH = 0.3
ENOUGH = 25_000  # characters. Beyond this, copies cost time and teach nothing more


class Crf:
    quick: ClassVar[bool] = True

    def __init__(self, lexicon: Lexicon, chain: Chain) -> None:
        self.lexicon, self.chain = lexicon, chain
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
        features = token_features(batch, *describe(batch, lesson.lexicon))
        states = states_of(batch, sections, lesson.labels)
        return cls(lesson.lexicon, fit_margin(features, states, batch.bounds, lesson.labels, np.array(worth)))

    def scores(self, batch: Batch) -> np.ndarray:
        return self.chain.scores(token_features(batch, *describe(batch, self.lexicon)), len(batch.word))

    def save(self, folder: Path) -> None:
        self.chain.save(folder / "tags.npz")
        self.lexicon.save(folder / "lexicon.json")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Lexicon.load(folder / "lexicon.json"), Chain.load(folder / "tags.npz"))
