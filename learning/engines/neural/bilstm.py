"""String embeddings into a BiLSTM-CRF, as Swaileh et al. (2020) set it up: 64×2 units, rate 0.2, batches of 8."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from learning.core.augmentation import Swapper
from learning.core.batch import Batch
from learning.engines import Lesson
from learning.engines.neural.characters import CharacterModel, Shape
from learning.engines.neural.engine import NeuralEngine
from learning.engines.neural.fitting import Examples, descend
from learning.engines.neural.hardware import device
from learning.engines.neural.head import Head
from learning.engines.neural.network import Network, text_to_read
from learning.engines.neural.recipe import Recipe
from learning.engines.neural.schedule import FEWEST_PASSES, Schedule
from learning.engines.neural.windows import Window, cut_windows

UNITS, RATE, BATCH = 64, 0.2, 8
WINDOW = 512  # tokens
TOKENS = 2_500_000  # read in all, by default
MOST_PASSES = 120
COPIES = 4  # with swapped entities, at most
KEPT_NUMBERS = 200_000_000  # of the copies' embeddings, in memory


class Embedded(NamedTuple):
    vectors: Tensor
    windows: list[Window]
    lengths: list[int]


class BiLstmNetwork(Network):
    name = "bilstm"
    settings_type = list[Shape]
    reading_size = 8192

    def __init__(self, labels: Sequence[str], settings: list[Shape], models: Sequence[CharacterModel] = ()) -> None:
        super().__init__()
        self.labels, self.settings = list(labels), settings
        self.models = nn.ModuleList(models or map(CharacterModel, settings)).requires_grad_(False)
        self.width = sum(shape.projection or shape.hidden for shape in settings)
        # Two LSTMs, since torch's own two-way one leaves its fast kernel when sequences differ in length.
        self.rightward, self.leftward = nn.LSTM(self.width, UNITS), nn.LSTM(self.width, UNITS)
        self.head = Head(2 * UNITS, 2 * len(labels) + 1)

    @classmethod
    def untrained(cls, lesson: Lesson, recipe: Recipe, schedule: Schedule) -> tuple[Self, Schedule]:
        if recipe.encoder:
            models = [CharacterModel.from_flair(recipe.encoder, backward=backward) for backward in (False, True)]
        else:
            first, schedule = schedule.split(0.5)
            batch = Batch(text_to_read(lesson, 3_000_000))
            halves = zip(first.split(0.5), (False, True), strict=True)
            models = [CharacterModel.trained(batch, half, backward=backward) for half, backward in halves]
        return cls(lesson.labels, [model.shape for model in models], models).to(device()), schedule

    def learn(self, lesson: Lesson, recipe: Recipe, schedule: Schedule) -> None:
        sections, random = [*lesson.verified, *lesson.supplement], schedule.random
        # The language models no longer change, so each text is embedded once for all passes.
        versions = [Examples(self, sections)]
        size = max(len(versions[0].states), 1)
        swapper = Swapper(sections, random)
        for _ in range(min(COPIES, KEPT_NUMBERS // (size * self.width)) if recipe.swap else 0):
            versions.append(Examples(self, [*map(swapper.copy, sections)]))

        def steps_of_pass() -> list[tuple[Examples, list[int]]]:
            examples = random.choice(versions)
            lengths = examples.prepared.lengths
            order = sorted(range(len(lengths)), key=lambda index: lengths[index] * random.uniform(0.7, 1.3))
            steps = [(examples, order[start : start + BATCH]) for start in range(0, len(order), BATCH)]
            return random.sample(steps, len(steps))

        self.train()
        passes = recipe.passes or min(max(TOKENS / size, FEWEST_PASSES), MOST_PASSES)
        optimizer = torch.optim.SGD([each for each in self.parameters() if each.requires_grad], RATE, fused=True)
        steps = schedule.run(steps_of_pass, passes)
        descend(optimizer, steps, lambda step: Examples.loss(*step), clip=5)

    def prepare(self, batch: Batch) -> Embedded:
        windows = cut_windows(batch.bounds, np.arange(len(batch.word) + 1), WINDOW)
        vectors = torch.cat([model.embed(batch) for model in self.models], 1)  # type: ignore[operator]
        return Embedded(vectors, windows, [window.end - window.first for window in windows])

    def forward(self, prepared: Embedded, windows: Sequence[Window]) -> Tensor:
        first, end, keep_first, keep_end = torch.tensor(windows, device=device()).T
        step = torch.arange(int((end - first).max()), device=device())[:, None]
        tokens = (first + step).minimum(end - 1)  # [step, window]
        mirror = (end - first - 1 - step).clamp(min=0), torch.arange(len(windows), device=device())
        vectors = self._dropped(prepared.vectors[tokens].float(), 0.3, 0.05)
        states = torch.cat([self.rightward(vectors)[0], self.leftward(vectors[mirror])[0][mirror]], 2)
        kept = (first + step >= keep_first) & (first + step < keep_end)
        return self.head(self._dropped(states, 0.3, 0).transpose(0, 1)[kept.T])

    def _dropped(self, vectors: Tensor, of_units: float, of_words: float) -> Tensor:
        """flair's two dropouts: the same units all along a sequence, and whole words."""
        if not self.training:
            return vectors
        units = nn.functional.dropout(torch.ones_like(vectors[:1]), of_units)
        return vectors * units * (torch.rand_like(vectors[:, :, :1]) >= of_words)


class BiLstm(NeuralEngine):
    members = (BiLstmNetwork,)
