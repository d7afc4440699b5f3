"""From the lattice's probabilities to the chance of being right."""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct

from learning.core.evidence import Evidence


class Calibration(Struct, frozen=True):
    @classmethod
    def fit(cls, evidence: Sequence[Evidence]) -> Self:
        return cls()
