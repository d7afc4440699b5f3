"""A company's year-end capital, laid out for drawing.

Each currency has a panel and a scale of its own, and a line joins two years only where the book accounts for both.
"""

import math
from collections.abc import Callable, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from annotation.records.panel import Claim, PanelYear
from annotation.records.tables import REVIEWED

WIDTH, HEIGHT = 640, 190
LEFT, RIGHT, TOP, BOTTOM = 100, 620, 14, 162
LOGARITHMIC_FROM = 50  # the ratio of largest to smallest at which the early years would lie on the axis
BROKEN_BY = {"undated-step-follows"}
DOUBTS = ("failed", "uncertain", "unconfirmed")


class Point(NamedTuple):
    x: int
    y: int
    year: int
    claim: Claim
    sure: bool


class Stroke(NamedTuple):
    path: str
    sure: bool


class Panel(NamedTuple):
    unit: str
    first: int
    last: int
    logarithmic: bool
    levels: list[tuple[int, int]]  # the ticks: y, and the amount there
    years: list[tuple[int, int]]  # x, and the year there
    points: list[Point]
    strokes: list[Stroke]
    unknown: list[tuple[int, int]]  # x and width


def is_sure(cell: PanelYear) -> bool:
    if cell.claim is None or cell.dissent or cell.claim.source.section.status not in REVIEWED:
        return False
    return not any(flag.startswith(DOUBTS) for flag in cell.claim.figure.flags)


def panels(years: Sequence[PanelYear]) -> list[Panel]:
    runs: list[list[PanelYear]] = []
    unit = None
    for cell in years:
        if cell.claim and cell.claim.figure.unit != unit:
            unit = cell.claim.figure.unit
            runs.append([])
        if runs:
            runs[-1].append(cell)
    return [_panel(run) for run in runs]


def _panel(run: list[PanelYear]) -> Panel:
    known = [(cell, cell.claim) for cell in run if cell.claim]
    first, last = run[0].year, run[-1].year
    logarithmic, ticks, height_of = _scale([float(claim.figure.level) for _, claim in known])
    each = (RIGHT - LEFT) / (last - first + 1)

    def x_of(year: float) -> int:
        return round(LEFT + (year - first + 0.5) * each)

    def y_of(level: float) -> int:
        return round(BOTTOM - height_of(level) * (BOTTOM - TOP))

    placed = [Point(x_of(c.year), y_of(float(claim.figure.level)), c.year, claim, is_sure(c)) for c, claim in known]
    strokes: list[Stroke] = []
    points, unknown = placed[:1], []
    for before, point in pairwise(placed):
        joined = point.year == before.year + 1 and BROKEN_BY.isdisjoint(before.claim.figure.flags)
        if joined:
            step, sure = f"H{point.x}V{point.y}", before.sure and point.sure
            # One path for as long as it can be, or the dashes of a doubtful line would start anew every year.
            goes_on = strokes and strokes[-1].sure == sure and strokes[-1].path.endswith(f"H{before.x}V{before.y}")
            strokes.append(Stroke((strokes.pop().path if goes_on else f"M{before.x} {before.y}") + step, sure))
        else:
            unknown.append((before.x, point.x - before.x))
        if not joined or point.y != before.y or point.claim.figure.basis != "carried":
            points.append(point)
    if placed[-1].year < last:
        unknown.append((placed[-1].x, RIGHT - placed[-1].x))
    every = next(step for step in (1, 2, 5, 10, 20, 50, 100, 500, 10_000) if (last - first) / step < 9)
    years = [(x_of(year), year) for year in range(first, last + 1) if year % every == 0]
    levels = [(y_of(tick), tick) for tick in ticks]
    return Panel(known[0][1].figure.unit, first, last, logarithmic, levels, years, points, strokes, unknown)


def _scale(levels: list[float]) -> tuple[bool, list[int], Callable[[float], float]]:
    """Whether it is logarithmic, its ticks, and the height of a level from 0 to 1."""
    least, most = min(levels), max(*levels, 1)
    if least >= 1 and most / least >= LOGARITHMIC_FROM:
        low, high = math.floor(math.log10(least)), math.ceil(math.log10(most))
        powers = range(low, high + 1, math.ceil((high - low) / 6))
        return True, [10**power for power in powers], lambda level: (math.log10(level) - low) / (high - low)
    step = next(size for power in count() for digit in (1, 2, 5) if most / (size := digit * 10**power) <= 4)
    top = math.ceil(most / step) * step
    return False, list(range(0, top + 1, step)), lambda level: max(level, 0) / top
