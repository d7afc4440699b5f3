"""Training the CRF for tags by softmax-margin: each wrong state gets a head start that the weights must overcome.

crfsuite has no such loss, no weights for examples, and no way for states to share what they learn. With few sections
these are worth about two points of F1.
"""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from learning.core.lattice import FLOOR, Layout
from learning.core.states import allowed_moves
from learning.engines.chain import Chain, Group, number_features

MARGIN = 4.5
PENALTY = 0.9  # on the squared weights
FEWEST_STEPS, MOST_STEPS = 40, 120
TOKENS_PER_STEP = 600  # the more there is to fit, the more steps it takes
FREQUENCY_DAMPING = 0.05  # frequent features pay a little more for their weights, so that rare ones learn too
MOST_WEIGHTS = 4_000_000  # beyond this the rarest features go, which bounds memory

Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]


def fit_margin(
    groups: Sequence[Group], states: np.ndarray, bounds: np.ndarray, labels: Sequence[str], worth: np.ndarray
) -> Chain:
    """`worth` weighs each sequence."""
    size, layout = 2 * len(labels) + 1, Layout(bounds)
    keys, features, scale = _design(groups, layout.order, MOST_WEIGHTS // size)
    by_feature, kinship, allowed = features.T, _kinship(labels), allowed_moves(size)
    gold, columns = states[layout.order], np.arange(len(states))
    weight = np.repeat(worth, np.diff(bounds))[layout.order].astype(np.float32)
    later = slice(layout.steps[0].stop, None)
    before = layout.column[layout.order[later] - 1]
    gold_moves = np.zeros((size, size), np.float32)
    np.add.at(gold_moves, (gold[before], gold[later]), weight[later])
    head_start = np.float32(MARGIN) * (np.arange(size)[:, None] != gold)
    head_start[2::2, layout.steps[0]] = FLOOR

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        transitions, weights = np.split(point.reshape(-1, size), [size])
        scores = kinship @ (features @ weights).T + head_start
        scores -= scores.max(axis=0)
        ahead, moves = np.exp(np.maximum(scores, FLOOR)), np.exp(transitions) * allowed
        forward, backward, scales = layout.sum_paths(ahead, moves)
        forward *= weight
        expected_moves = forward.take(before, axis=1) @ ahead[:, later].T * moves
        forward *= backward
        forward[gold, columns] -= weight
        value = ((np.log(scales) - scores[gold, columns]) * weight).sum(dtype=float) - (transitions * gold_moves).sum()
        slope = np.vstack([expected_moves - gold_moves, by_feature @ (forward.T @ kinship)]).ravel()
        slope += 2 * PENALTY * point
        return float(value + PENALTY * (point @ point)), slope

    steps = min(max(len(states) // TOKENS_PER_STEP, FEWEST_STEPS), MOST_STEPS)
    with np.errstate(all="ignore"):  # a step that overflows is too long, and the line search shortens it
        found = _descend(loss, np.zeros((size + len(keys)) * size, np.float32), steps).reshape(-1, size)
    return Chain(keys, found[size:] @ kinship * scale[:, None], found[:size])


def _design(groups: Sequence[Group], order: np.ndarray, most: int) -> tuple[np.ndarray, csr_array, np.ndarray]:
    """The features' keys, which item has which, and each feature's value."""
    keys, numbers, values = number_features(groups)
    counts = np.bincount(numbers.ravel(), minlength=len(keys))
    scale = (values * counts.clip(1) ** -FREQUENCY_DAMPING).astype(np.float32)
    members = numbers.T[order].ravel()
    starts = np.arange(len(order) + 1, dtype=np.int32) * len(numbers)
    features = csr_array((scale[members], members, starts), (len(order), len(keys)))
    kept = np.sort(np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))])
    return keys[kept], features[:, kept], scale[kept]


def _kinship(labels: Sequence[str]) -> np.ndarray:
    """Spreads what a state learns to its kin: from `chg-amount` to `ini-amount`, and from a tag's start to its inside.

    It is the square root of the covariance of a feature's weights.
    """
    states = [("", "", "", 0)]
    states += [(label, label.split("-")[0], label.split("-")[-1], part) for label in labels for part in (1, 2)]
    label, prefix, suffix, part = (np.equal.outer(column, column) for column in zip(*states, strict=True))
    outside = np.arange(len(states)) == 0
    shared = 2.0 * label + suffix + (suffix & part) + 0.5 * prefix + 0.5 * part + np.equal.outer(outside, outside)
    shared += np.eye(len(states))
    values, vectors = np.linalg.eigh(shared / shared[0, 0])
    return (vectors * np.sqrt(values) @ vectors.T).astype(np.float32)


def _descend(loss: Loss, point: np.ndarray, steps: int) -> np.ndarray:
    """L-BFGS in single precision. SciPy's spends longer on its own sums than on the loss."""
    value, slope = loss(point)
    history: deque[tuple[np.ndarray, np.ndarray, np.float32]] = deque(maxlen=6)
    for _ in range(steps):
        step, shares = -slope, []
        for moved, turned, curve in reversed(history):
            shares.append(moved @ step / curve)
            step -= shares[-1] * turned
        step *= history[-1][2] / (history[-1][1] @ history[-1][1]) if history else 1 / np.linalg.norm(slope)
        for (moved, turned, curve), share in zip(history, reversed(shares), strict=True):
            step += (share - turned @ step / curve) * moved
        for _ in range(12):
            new_value, new_slope = loss(point + step)
            if np.isfinite(new_value) and new_value <= value + 1e-4 * (slope @ step):
                break
            step *= 0.4
        else:
            break
        turned = new_slope - slope
        if (curve := step @ turned) > 1e-10:
            history.append((step, turned, curve))
        point, gain, value, slope = point + step, value - new_value, new_value, new_slope
        if gain < 1e-4 * value:
            break
    return point
