"""The CRF engine."""

from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from learning.core.batch import Batch
from learning.core.states import states_of
from learning.engines import Lesson
from learning.engines.chain import Chain, fit_chain
from learning.engines.features import token_features
from learning.engines.words import Lexicon, describe


class Crf:
    quick: ClassVar[bool] = True

    def __init__(self, lexicon: Lexicon, chain: Chain) -> None:
        self.lexicon, self.chain = lexicon, chain
        self.transitions = chain.transitions

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        sections = [*lesson.verified, *lesson.supplement]
        batch = Batch([section.text for section in sections])
        features = token_features(batch, *describe(batch, lesson.lexicon))
        settings = {"c2": 0.1, "max_iterations": 50, "feature.possible_transitions": True}
        states = states_of(batch, sections, lesson.labels)
        return cls(lesson.lexicon, fit_chain(features, states, batch.bounds, 2 * len(lesson.labels) + 1, settings))

    def scores(self, batch: Batch) -> np.ndarray:
        return self.chain.scores(token_features(batch, *describe(batch, self.lexicon)), len(batch.word))

    def save(self, folder: Path) -> None:
        self.chain.save(folder / "tags.npz")
        self.lexicon.save(folder / "lexicon.json")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Lexicon.load(folder / "lexicon.json"), Chain.load(folder / "tags.npz"))
