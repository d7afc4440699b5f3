"""Learning curves as an SVG picture."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import cycle

Point = tuple[int, float]  # labelled sections, span F1 in per cent

LEFT, RIGHT, TOP, BOTTOM = 60, 500, 20, 340
# Each line has its own dashes too, for print and for readers who cannot tell the colours apart.
PENS = ("#1b5e8c", "none"), ("#b5451b", "8 4"), ("#3d7a3a", "2 4"), ("#6b4c9a", "10 4 2 4")


def draw_curves(curves: Mapping[str, Sequence[Point]]) -> str:
    points = [point for curve in curves.values() for point in curve]
    step = 5 * -(-max(labelled for labelled, _ in points) // 50)
    most = step * -(-max(labelled for labelled, _ in points) // step)
    lowest = min(int(min(f1 for _, f1 in points)) // 10 * 10, 90)

    def x(labelled: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * labelled / most, 1)

    def y(f1: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (f1 - lowest) / (100 - lowest), 1)

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 390" font-family="sans-serif" font-size="13">',
        "<title>Span F1 by the number of labelled sections</title>",
        '<rect width="680" height="390" fill="white"/>',
        f'<text x="{(LEFT + RIGHT) / 2}" y="380" text-anchor="middle">Labelled sections</text>',
        f'<text transform="translate(18 {(TOP + BOTTOM) / 2}) rotate(-90)" text-anchor="middle">Span F1</text>',
    ]
    for f1 in range(lowest, 101, 5 if lowest >= 70 else 10):
        parts.append(f'<path d="M{LEFT} {y(f1)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(f'<text x="{LEFT - 8}" y="{y(f1) + 4}" text-anchor="end">{f1}</text>')
    for labelled in range(0, most + 1, step):
        parts.append(f'<text x="{x(labelled)}" y="{BOTTOM + 18}" text-anchor="middle">{labelled}</text>')
    for row, ((name, curve), (colour, dashes)) in enumerate(zip(curves.items(), cycle(PENS))):
        pen, legend = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"', TOP + 22 * row
        parts.append(f'<polyline points="{" ".join(f"{x(at)},{y(f1)}" for at, f1 in curve)}" {pen}/>')
        parts += [f'<circle cx="{x(at)}" cy="{y(f1)}" r="3" fill="{colour}"/>' for at, f1 in curve]
        parts.append(f'<path d="M{RIGHT + 20} {legend}h36" {pen}/>')
        parts.append(f'<text x="{RIGHT + 64}" y="{legend + 4}">{escape(name)}</text>')
    return "\n".join([*parts, "</svg>\n"])
