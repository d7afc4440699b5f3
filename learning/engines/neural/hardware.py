"""Where, and in what precision, a network runs."""

from functools import cache

import torch


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def has_bf16() -> bool:
    """Whether bf16 is native. It is then several times faster than single precision, and otherwise far slower."""
    if device().type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # oneDNN does the bf16 products, and its limit on instructions (ONEDNN_MAX_CPU_ISA) is not the processor's.
    return bool(torch.cpu.get_capabilities().get("avx512_bf16") and torch.ops.mkldnn._is_mkldnn_bf16_supported())


def reads_in_integers() -> bool:
    """Whether a trained encoder is best run in 8-bit integers. oneDNN has fast kernels for them from AVX2 on."""
    able = torch.cpu.get_capabilities().get("avx2") and torch.backends.mkldnn.is_available()
    return bool(able) and device().type == "cpu" and not has_bf16()


def mixed_precision() -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16, enabled=has_bf16())
