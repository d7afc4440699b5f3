"""Cutting long sections into overlapping windows, and grouping sequences of like length."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np


class Window(NamedTuple):
    """The network reads the tokens `first:end`, and answers for `keep_first:keep_end`. The rest is context."""

    first: int
    end: int
    keep_first: int
    keep_end: int


def cut_windows(bounds: np.ndarray, reached: np.ndarray, limit: int) -> list[Window]:
    """Windows of at most `limit` pieces that answer for each token once. `reached[t]` pieces come before token `t`."""
    margin = limit // 8
    windows = []
    for start, stop in pairwise(bounds.tolist()):
        done = start
        while done < stop:
            first = max(start, int(reached.searchsorted(reached[done] - margin)))
            end = min(stop, int(reached.searchsorted(reached[first] + limit, "right")) - 1)
            kept = end if end == stop else max(done + 1, int(reached.searchsorted(reached[end] - margin)))
            windows.append(Window(first, end, done, kept))
            done = kept
    return windows


def group_by_length(lengths: Sequence[int], size: int, random: Random | None = None) -> list[list[int]]:
    """Groups of indexes that take about `size` places once padded. With `random`, they differ at each call."""
    keys = [length * random.uniform(0.85, 1.15) for length in lengths] if random else lengths
    groups: list[list[int]] = []
    longest = 0
    for index in sorted(range(len(lengths)), key=keys.__getitem__):
        longest = max(longest, lengths[index])
        if not groups or longest * (len(groups[-1]) + 0.5) > size:
            groups.append([])
            longest = lengths[index]
        groups[-1].append(index)
    if random:
        random.shuffle(groups)
    return groups


def kept_tokens(windows: Sequence[Window]) -> np.ndarray:
    return np.concatenate([np.arange(window.keep_first, window.keep_end) for window in windows])
