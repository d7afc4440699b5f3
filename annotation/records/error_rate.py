"""What a sample of spot checks says about all the rest."""

from math import sqrt

Z = 1.959964  # 95%


def wilson_interval(wrong: int, done: int) -> tuple[float, float]:
    """The 95% interval of a share (Wilson, 1927), which stays honest when few checks have found no mistake."""
    if not done:
        return 0.0, 1.0
    centre = wrong + Z * Z / 2
    spread = Z * sqrt(wrong * (done - wrong) / done + Z * Z / 4)
    return max(0.0, (centre - spread) / (done + Z * Z)), min(1.0, (centre + spread) / (done + Z * Z))
