"""From the lattice's probabilities to the chance of being right.

Each curve is a logistic regression on the log-odds of the lattice's probability. Fifteen corrections cannot fix a
curve, so it starts from one that holds across the reference corpora, and the project's evidence moves it.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
from msgspec import Struct

from learning.core.evidence import Evidence
from learning.core.metrics import entirely_right, members_of, tags_of

# Intercept and slope.
USUAL_SECTION, USUAL_RECORD, USUAL_TAG = (-1.3, 0.8), (-1.0, 0.6), (-0.6, 0.55)
SPREAD = np.array([0.8, 0.25])  # how far a project's curve may be expected to lie from those
CAUTION = 0.25  # standard deviations by which a curve stays under its best estimate
LEAST_SLOPE = 0.05  # whatever the evidence, a higher probability never gives a lower confidence
EXTREME = 1e-5  # nearer to 0 or 1, single precision says nothing more

Observation = tuple[float, bool, float]  # the lattice's probability, whether the guess was right, and its weight


class Curve(Struct, frozen=True):
    intercept: float
    slope: float

    @classmethod
    def fit(cls, usual: tuple[float, float], observations: Sequence[Observation]) -> Self:
        chance, right, weight = np.array(observations, float).reshape(-1, 3).T
        inputs, prior = np.stack([np.ones(len(chance)), _log_odds(chance)]), np.diag(SPREAD**-2.0)
        point = np.array(usual)
        for _ in range(60):
            expected = _logistic(point @ inputs)
            curvature = inputs * (weight * expected * (1 - expected)) @ inputs.T + prior
            step = np.linalg.solve(curvature, inputs @ (weight * (right - expected)) - prior @ (point - usual))
            point += step / max(1, np.abs(step / SPREAD).max())  # Newton's method overshoots from afar
        # The doubt is taken where it matters: about where the usual curve reaches 0.9.
        critical = np.array([1, (np.log(9) - usual[0]) / usual[1]])
        doubt = np.sqrt(critical @ np.linalg.solve(curvature, critical))
        return cls(float(point[0] - CAUTION * doubt), max(float(point[1]), LEAST_SLOPE))

    def __call__(self, chances: np.ndarray | float) -> np.ndarray:
        # Rounded down, so that nothing reaches a threshold by rounding.
        return np.floor(_logistic(self.intercept + self.slope * _log_odds(chances)) * 1e4) / 1e4


class Calibration(Struct, frozen=True):
    section: Curve
    record: Curve
    tag: Curve

    @classmethod
    def fit(cls, evidence: Sequence[Evidence], verified: int) -> Self:
        sections: list[Observation] = []
        records: list[Observation] = []
        tags: list[Observation] = []
        for item in evidence:
            truth, guess = item.truth, item.guess
            # The guess of a model with far fewer examples says less about this one.
            weight = min(1, 2 * (item.learned_from + 1) / (verified + 1))
            sections.append((guess.confidence or 0, entirely_right(truth, guess), weight))
            true_tags = set(tags_of(truth))
            for span, tag in zip(guess.spans, tags_of(guess), strict=True):
                tags.append((span.confidence or 0, tag in true_tags, weight))
            if truth.records is not None:
                true_records = {members_of(truth, record) for record in truth.records}
                for record in guess.records or ():
                    records.append((record.confidence or 0, members_of(guess, record) in true_records, weight))
        return cls(Curve.fit(USUAL_SECTION, sections), Curve.fit(USUAL_RECORD, records), Curve.fit(USUAL_TAG, tags))


def _log_odds(chances: np.ndarray | float) -> np.ndarray:
    clipped = np.clip(np.asarray(chances, float), EXTREME, 1 - EXTREME)
    return np.log(clipped / (1 - clipped))


def _logistic(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
