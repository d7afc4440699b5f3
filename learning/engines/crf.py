"""The CRF engine."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from annotation.text import TaggedText
from learning.core.batch import Batch
from learning.core.states import states_of
from learning.core.x import X
from learning.engines.chain import Chain, fit_chain
from learning.engines.features import token_features
from learning.engines.words import Lexicon, describe


class Crf:
    """Gives the lattice a score for each token and state, and the scores of the transitions."""

    def __init__(self, lexicon: Lexicon, chain: Chain) -> None:
        self.lexicon, self.chain = lexicon, chain
        self.transitions = chain.transitions

    @classmethod
    def fit(cls, sections: Sequence[TaggedText], labels: Sequence[str], lexicon: Lexicon) -> Self:
        batch = Batch([section.text for section in sections])
        features = token_features(batch, *describe(batch, lexicon))
        settings = {"c2": X("c2", 0.1), "max_iterations": X("it", 50), "feature.possible_transitions": True}
        states = states_of(batch, sections, labels)
        return cls(lexicon, fit_chain(features, states, batch.bounds, 2 * len(labels) + 1, settings))

    def scores(self, batch: Batch) -> np.ndarray:
        return self.chain.scores(token_features(batch, *describe(batch, self.lexicon)), len(batch.word))

    def save(self, folder: Path) -> None:
        self.chain.save(folder / "tags.npz")
        (folder / "lexicon.json").write_bytes(msgspec.json.encode(self.lexicon, order="sorted"))

    @classmethod
    def load(cls, folder: Path) -> Self:
        lexicon = msgspec.json.decode((folder / "lexicon.json").read_bytes(), type=Lexicon)
        return cls(lexicon, Chain.load(folder / "tags.npz"))
