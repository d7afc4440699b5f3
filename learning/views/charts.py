"""The geometry of the dashboard's charts. Coordinates are whole numbers, which no language spells with a comma."""

from collections.abc import Sequence
from typing import NamedTuple

from learning.services.thresholds import BINS, Spread

LEFT, WIDTH, FLOOR, HEIGHT = 40, 440, 170, 140  # of the plot, in a picture of 500 by 210


class Bar(NamedTuple):
    x: int
    y: int
    height: int
    low: int  # per cent
    high: int
    sections: int


def across(share: float) -> int:
    return LEFT + round(share * WIDTH)


def up(share: float) -> int:
    return FLOOR - round(share * HEIGHT)


def histogram(spread: Spread) -> list[Bar]:
    counts = [0] * BINS
    for confidence, _, count in spread:
        counts[min(int(confidence * BINS + 1e-9), BINS - 1)] += count
    tallest = max(counts)
    return [
        Bar(across(n / BINS) + 1, FLOOR - height, height, n * 100 // BINS, (n + 1) * 100 // BINS, count)
        for n, count in enumerate(counts)
        if count
        for height in [max(FLOOR - up(count / tallest), 2)]
    ]


def curve(points: Sequence[tuple[int, float]], widest: int) -> list[tuple[int, int]]:
    """Shares by the number of verified sections. Of several points at one place, the last counts."""
    return sorted({across(count / max(widest, 1)): up(share) for count, share in points}.items())
