"""The CRF layer that both networks end in."""

import torch
from torch import Tensor, nn


class Head(nn.Module):
    """From each token's vector to a score for each state."""

    allowed: Tensor

    def __init__(self, width: int, states: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, states)
        self.transitions = nn.Parameter(torch.zeros(states, states))  # [from, to]
        state = torch.arange(states)
        opens = (state % 2 == 1) | (state == 0)
        self.register_buffer("allowed", opens | ((state[:, None] + 1) // 2 == (state + 1) // 2), persistent=False)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.linear(vectors.float())

    def loss(self, scores: Tensor, lengths: list[int], states: Tensor) -> Tensor:
        """The negative log-likelihood of sequences laid end to end, summed."""
        first = torch.zeros(len(scores), dtype=torch.bool, device=scores.device)
        first[torch.tensor([0, *lengths[:-1]]).cumsum(0)] = True
        truth = scores.gather(1, states[:, None]).sum() + self.transitions[states.roll(1), states][~first].sum()
        return self.log_partition(scores, first) - truth

    def log_partition(self, scores: Tensor, first: Tensor) -> Tensor:
        """The log of the summed weight of all paths, over all sequences together.

        That sum is a product of one matrix for each token. Multiplying neighbours pairwise takes ten calls for a
        thousand tokens, where the usual recursion takes a thousand. A sequence's first token accepts any state before
        it, so the sequences need no padding.
        """
        top = scores.detach().amax(1, keepdim=True)
        moves = torch.where(first[:, None, None], 1.0, self.transitions.double().exp() * self.allowed)
        matrices = moves * (scores - top).double().exp()[:, None, :]
        total = top.sum().double()
        while len(matrices) > 1:
            paired = len(matrices) // 2 * 2
            left, right = matrices[:paired].unflatten(0, (-1, 2)).unbind(1)
            matrices = torch.cat([left @ right, matrices[paired:]])
            scale = matrices.detach().amax((1, 2), keepdim=True)
            matrices, total = matrices / scale, total + scale.log().sum()
        return (total + matrices[0, 0].sum().log()).float()
