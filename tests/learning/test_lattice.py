from itertools import pairwise, product

import numpy as np
import pytest

from learning.core.lattice import Lattice
from learning.core.states import allowed_moves


def every_path(scores, transitions):
    weights = {
        path: np.exp(scores[range(len(path)), path].sum() + sum(transitions[move] for move in pairwise(path)))
        for path in product(range(len(transitions)), repeat=len(scores))
    }
    total = sum(weights.values())
    return {path: weight / total for path, weight in weights.items()}


@pytest.mark.parametrize("seed", range(6))
def test_the_best_path_and_its_probabilities_are_those_found_by_trying_every_path(seed):
    random = np.random.default_rng(seed)
    bounds = np.array([0, 3, 4, 4, 8, 10])
    scores, transitions = random.normal(0, 2, (10, 5)), random.normal(0, 1, (5, 5))
    scores[5, 1:3] = -np.inf
    if seed % 2:
        transitions[~allowed_moves(5)] = -np.inf
    lattice = Lattice(scores.copy(), transitions, bounds)
    for number, (first, end) in enumerate(pairwise(bounds)):
        if first == end:
            continue
        paths = every_path(scores[first:end], transitions)
        best = max(paths, key=paths.get)
        assert tuple(lattice.path[first:end]) == best
        assert lattice.whole()[number] == pytest.approx(paths[best], rel=1e-4)
        ending = sum(chance for path, chance in paths.items() if path[-2:] == best[-2:])
        assert lattice.stretch(np.array([max(first, end - 2)]), np.array([end]))[0] == pytest.approx(ending, rel=1e-4)


def test_a_very_long_sequence_with_extreme_scores_keeps_finite_probabilities():
    random = np.random.default_rng(0)
    transitions = np.where(allowed_moves(5), random.normal(0, 6, (5, 5)), -np.inf)
    lattice = Lattice(random.normal(0, 30, (3000, 5)), transitions, np.array([0, 3000]))
    chances = lattice.stretch(np.arange(3000), np.arange(3000) + 1)
    assert ((chances >= 0) & (chances <= 1)).all()
    assert np.median(chances) > 0.9
