"""What the two networks share: reading a batch window by window, and their files."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Protocol, Self

import msgspec
import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from annotation.text import InputError
from learning.core.batch import Batch
from learning.engines import Lesson
from learning.engines.neural.hardware import device
from learning.engines.neural.head import Head
from learning.engines.neural.recipe import Recipe
from learning.engines.neural.schedule import Schedule
from learning.engines.neural.windows import Window, group_by_length, kept_tokens


class Prepared(Protocol):
    """A batch as one network takes it in."""

    windows: list[Window]
    lengths: list[int]


class Network(nn.Module):
    name: ClassVar[str]
    settings_type: ClassVar[Any]
    reading_size: ClassVar[int]  # places in a group of windows, when not training
    settings: Any  # what the constructor needs, besides the labels
    labels: list[str]
    head: Head

    @classmethod
    def untrained(cls, lesson: Lesson, recipe: Recipe, schedule: Schedule) -> tuple[Self, Schedule]:
        """A network that knows the language but no tags, and what is left of the schedule."""
        raise NotImplementedError

    def learn(self, lesson: Lesson, recipe: Recipe, schedule: Schedule) -> None:
        raise NotImplementedError

    def prepare(self, batch: Batch) -> Any:
        raise NotImplementedError

    def forward(self, prepared: Any, windows: Sequence[Window]) -> Tensor:
        """The scores of the kept tokens of these windows, end to end."""
        raise NotImplementedError

    @property
    def transitions(self) -> np.ndarray:
        return self.head.transitions.detach().cpu().numpy()

    def scores(self, batch: Batch) -> np.ndarray:
        self.eval()
        scores = np.zeros((len(batch.word), len(self.head.transitions)), np.float32)
        with torch.no_grad():
            prepared: Prepared = self.prepare(batch)
            for group in group_by_length(prepared.lengths, self.reading_size):
                windows = [prepared.windows[index] for index in group]
                scores[kept_tokens(windows)] = self(prepared, windows).cpu().numpy()
        return scores

    def round_weights(self) -> None:
        """Weights are saved in half precision. Rounding them at once makes the saved network tag as this one does."""
        for weights in self.state_dict().values():
            if weights.is_floating_point():
                weights.copy_(weights.half())

    def save(self, folder: Path) -> None:
        (folder / "network.json").write_bytes(msgspec.json.encode([self.labels, self.settings]))
        save_file(dict(self._halved()), folder / "network.safetensors")

    @classmethod
    def load(cls, folder: Path) -> Self:
        shape = tuple[list[str], cls.settings_type]  # type: ignore[name-defined]
        try:
            network = cls(*msgspec.json.decode((folder / "network.json").read_bytes(), type=shape))
            network.load_state_dict(load_file(folder / "network.safetensors"))
        except (SafetensorError, RuntimeError, ValueError, msgspec.DecodeError) as error:
            raise InputError(f"{folder}: the network's files are damaged. Copy or train the model again.") from error
        return network.to(device())

    def _halved(self) -> Iterator[tuple[str, Tensor]]:
        for name, weights in self.state_dict().items():
            kind = torch.half if weights.is_floating_point() else weights.dtype
            yield name, weights.to("cpu", kind, copy=True).contiguous()


def text_to_read(lesson: Lesson, characters: int) -> list[str]:
    """The project's text, tagged or not, or a random part of about that size."""
    texts = list(dict.fromkeys([*(each.text for each in [*lesson.verified, *lesson.supplement]), *lesson.unlabelled]))
    Random(lesson.seed).shuffle(texts)
    before = accumulate(map(len, texts), initial=0)
    return [text for text, size in zip(texts, before, strict=False) if size < characters]
