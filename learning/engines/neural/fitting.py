"""Gradient steps, and the loss on tagged sections."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor

from annotation.text import TaggedText
from learning.core.batch import Batch
from learning.core.states import states_of
from learning.engines.neural.hardware import device
from learning.engines.neural.network import Network
from learning.engines.neural.windows import kept_tokens

WARM_UP = 0.08


def descend(
    optimizer: torch.optim.Optimizer, steps: Iterable[tuple[Any, float]], loss_of: Callable[[Any], Tensor], clip: float
) -> None:
    """Take the steps with a fused optimizer, at a rate that rises briefly and then falls to nothing."""
    peaks = [group["lr"] for group in optimizer.param_groups]
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    for step, place in steps:
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * min((place + 0.01) / WARM_UP, (1 - place) / (1 - WARM_UP), 1)
        loss_of(step).backward()
        norm = torch.nn.utils.get_total_norm([each.grad for each in parameters if each.grad is not None])
        if norm.isfinite():
            # A fused step divides the gradients by this as it reads them, which saves clipping its own pass.
            optimizer.grad_scale = (norm / clip).clamp(min=1)  # type: ignore[attr-defined]
            optimizer.step()
        optimizer.zero_grad()


class Examples:
    """Tagged sections, prepared for one network."""

    def __init__(self, network: Network, sections: Sequence[TaggedText]) -> None:
        batch = Batch([section.text for section in sections])
        self.network, self.prepared = network, network.prepare(batch)
        self.states = torch.from_numpy(states_of(batch, sections, network.labels)).to(device())

    def loss(self, group: Sequence[int]) -> Tensor:
        windows = [self.prepared.windows[index] for index in group]
        lengths = [window.keep_end - window.keep_first for window in windows]
        return self.network.head.loss(self.network(self.prepared, windows), lengths, self.states[kept_tokens(windows)])
