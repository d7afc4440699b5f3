"""Reading in 8-bit integers, which a processor without bf16 multiplies twice as fast as single precision."""

from copy import deepcopy

import torch
from torch import Tensor, nn

# AVX2 adds two products in 16 bits, and silently clips. With one bit less in the weights, the sum always fits.
WIDEST_WEIGHT, WIDEST_INPUT = 63, 255


class IntegerLinear(nn.Module):
    """Each token is scaled by itself, so that a section's scores do not depend on those that are read with it.

    torch's own dynamic quantization has one scale for a whole batch, and torchao's has no fast kernel for AVX2.
    """

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias  # some encoders look at these
        weight = layer.weight.detach()
        self.scales = weight.abs().amax(1).clamp(min=1e-12) / WIDEST_WEIGHT
        whole = (weight / self.scales[:, None]).round_()
        self.packed = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        bias = torch.zeros(len(weight)) if layer.bias is None else layer.bias.detach()
        self.offsets = torch.stack([whole.sum(1) * self.scales, bias])

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        least = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - least).clamp(min=1e-12) / WIDEST_INPUT
        whole = torch.addcmul(0.5 - least / step, rows, 1 / step).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, 0, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        # What was taken off each token to make it positive comes back with the bias.
        product.mul_(step).addmm_(torch.cat([least, torch.ones_like(least)], 1), self.offsets)
        return product.unflatten(0, inputs.shape[:-1])


def in_integers(network: nn.Module) -> nn.Module:
    """A copy for reading only, which shares all but the linear layers."""
    replaced: dict[int, object] = {id(each): each for each in network.parameters()}
    replaced |= {id(layer): IntegerLinear(layer) for layer in network.modules() if type(layer) is nn.Linear}
    return deepcopy(network, replaced).eval()
