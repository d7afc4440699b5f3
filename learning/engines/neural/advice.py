"""The CRF with a network's stored scores added, so that quick rounds and pages have its judgement without torch."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

import numpy as np

from learning.core.batch import Batch
from learning.engines import Lesson
from learning.engines.crf import Crf

# With these weights the sum is about as sure of itself as the CRF alone, which calibration starts from.
CRF_WEIGHT, NETWORK_WEIGHT = 0.5, 0.7
STEP = 1 / 8  # a stored score is a byte: how many steps it lies under its token's best


class Advice(NamedTuple):
    labels: Sequence[str]  # the network's
    look_up: Callable[[Sequence[str]], Mapping[str, bytes]]  # packed scores, for those of the texts that it has read


def pack(scores: np.ndarray) -> bytes:
    steps = (scores.max(axis=1, keepdims=True) - scores) / STEP
    return zlib.compress(steps.round().clip(0, 255).astype(np.uint8).tobytes(), 1)


class Advised:
    """The option `advice` gives the scores, which are not saved. A text without any gets the CRF's tags, less sure."""

    quick: ClassVar[bool] = True

    def __init__(self, crf: Crf) -> None:
        self.crf, self.transitions = crf, CRF_WEIGHT * crf.transitions
        self.advice: Advice | None = None

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        engine = cls(Crf.fit(lesson))
        engine.take(lesson.options["advice"], lesson.labels)
        return engine

    def take(self, advice: Advice, labels: Sequence[str]) -> None:
        # A label that is newer than the network gets a column of zeros, which leaves it to the CRF.
        known = {label: 2 * number + 1 for number, label in enumerate(advice.labels)}
        self.columns = [0, *(known[label] + on if label in known else -1 for label in labels for on in (0, 1))]
        self.advice = advice

    def scores(self, batch: Batch) -> np.ndarray:
        scores = CRF_WEIGHT * self.crf.scores(batch)
        if self.advice:
            packed, states = self.advice.look_up(batch.texts), 2 * len(self.advice.labels) + 1
            for text, (first, end) in zip(batch.texts, pairwise(batch.bounds), strict=True):
                steps = np.frombuffer(zlib.decompress(packed[text]) if text in packed else b"", np.uint8)
                if len(steps) == (end - first) * states:
                    padded = np.zeros((end - first, states + 1), np.float32)
                    padded[:, :-1] = steps.reshape(-1, states)
                    scores[first:end] -= STEP * padded[:, self.columns]
        return scores

    def save(self, folder: Path) -> None:
        self.crf.save(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Crf.load(folder))
