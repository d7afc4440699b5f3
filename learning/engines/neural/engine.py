"""A network as an engine, alone or combined with the lighter ones and the CRF."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import ClassVar, Self

import msgspec
import numpy as np
import torch

from learning.core.batch import Batch
from learning.engines import Lesson
from learning.engines.crf import Crf
from learning.engines.neural.advice import CRF_WEIGHT, NETWORK_WEIGHT
from learning.engines.neural.network import Network
from learning.engines.neural.recipe import Recipe
from learning.engines.neural.schedule import Schedule

# Of the training, kept for when the sections that were held out to test the engine join the others.
CATCHING_UP = 0.3


class NeuralEngine:
    """The members err in different places, so the sum of their scores beats each."""

    quick: ClassVar[bool] = False
    members: ClassVar[tuple[type[Network], ...]]  # the engine's own network first

    def __init__(self, networks: Sequence[Network], crf: Crf | None) -> None:
        self.networks, self.crf = networks, crf
        self.transitions = CRF_WEIGHT * crf.transitions if crf else networks[0].transitions

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        recipe = Recipe.read(lesson.options)
        torch.manual_seed(lesson.seed)
        networks = []
        for kind, own, schedule in cls._plan(lesson, recipe, 0, 1 - CATCHING_UP):
            network, schedule = kind.untrained(lesson, own, schedule)
            network.learn(lesson, own, schedule)
            network.round_weights()
            networks.append(network)
        return cls(networks, Crf.fit(lesson) if recipe.combine else None)

    def catch_up(self, lesson: Lesson) -> None:
        """Finish the training, on the whole lesson."""
        plan = self._plan(lesson, Recipe.read(lesson.options), 1 - CATCHING_UP, 1)
        for network, (_, recipe, schedule) in zip(self.networks, plan, strict=True):
            network.learn(lesson, recipe, schedule)
            network.round_weights()
        if self.crf:
            self.crf = Crf.fit(lesson)
        self.transitions = CRF_WEIGHT * self.crf.transitions if self.crf else self.networks[0].transitions

    @classmethod
    def _plan(
        cls, lesson: Lesson, recipe: Recipe, start: float, end: float
    ) -> list[tuple[type[Network], Recipe, Schedule]]:
        schedule = Schedule(60 * recipe.minutes, Random(lesson.seed + start), lesson.progress, start, end, end - start)
        if len(cls.members) == 1 or not recipe.combine:
            return [(cls.members[0], recipe, schedule)]
        recipes = recipe, Recipe(swap=recipe.swap)
        return list(zip(cls.members, recipes, schedule.split(0.7), strict=True))

    def advice(self, batch: Batch) -> np.ndarray:
        """What the networks add to the CRF's scores."""
        return NETWORK_WEIGHT * np.sum([network.scores(batch) for network in self.networks], axis=0)

    def scores(self, batch: Batch) -> np.ndarray:
        return CRF_WEIGHT * self.crf.scores(batch) + self.advice(batch) if self.crf else self.networks[0].scores(batch)

    def save(self, folder: Path) -> None:
        for name, part in [*((network.name, network) for network in self.networks), ("crf", self.crf)]:
            if part:
                (folder / name).mkdir(exist_ok=True)
                part.save(folder / name)
        (folder / "members.json").write_bytes(msgspec.json.encode({"combined": self.crf is not None}))

    @classmethod
    def load(cls, folder: Path) -> Self:
        if msgspec.json.decode((folder / "members.json").read_bytes(), type=dict[str, bool]).get("combined"):
            return cls([kind.load(folder / kind.name) for kind in cls.members], Crf.load(folder / "crf"))
        return cls([cls.members[0].load(folder / cls.members[0].name)], None)
