from itertools import pairwise, product
from random import Random

import numpy as np
import pytest
import torch

from annotation.text import tagged
from learning.core.augmentation import Swapper
from learning.core.contest import Result, hold_out, recommend
from learning.engines.neural import schedule
from learning.engines.neural.head import Head
from learning.engines.neural.windows import cut_windows, group_by_length, kept_tokens


def test_the_loss_is_what_listing_every_path_gives():
    torch.manual_seed(0)
    head, scores = Head(1, 3), torch.randn(7, 3) * 3
    head.transitions.data = torch.randn(3, 3)

    def weight(rows, path):
        moves = list(pairwise(path))
        total = sum(row[state] for row, state in zip(rows, path, strict=True))
        return torch.tensor(-np.inf) if (0, 2) in moves else total + sum(head.transitions[move] for move in moves)

    expected = sum(
        torch.stack([weight(rows, path) for path in product(range(3), repeat=len(rows))]).logsumexp(0)
        - weight(rows, truth)
        for rows, truth in [(scores[:4], (0, 1, 2, 0)), (scores[4:5], (1,)), (scores[5:], (1, 1))]
    )
    assert head.loss(scores, [4, 1, 2], torch.tensor([0, 1, 2, 0, 1, 1, 1])).item() == pytest.approx(expected.item())


@pytest.mark.parametrize("seed", range(20))
def test_windows_answer_for_each_token_once_and_fit_the_encoder(seed):
    random = np.random.default_rng(seed)
    bounds = np.cumsum([0, *random.integers(0, 200, 4)])
    reached = np.cumsum([0, *random.integers(1, 13, bounds[-1])])
    windows = cut_windows(bounds, reached, 30)
    assert kept_tokens(windows).tolist() == list(range(bounds[-1]))
    for window in windows:
        assert window.first <= window.keep_first < window.keep_end <= window.end
        assert reached[window.end] - reached[window.first] <= 30
        assert not any(window.first < bound < window.end for bound in bounds)


def test_sequences_of_like_length_are_read_together():
    assert group_by_length([90, 10, 500, 12, 95], 200) == [[1, 3], [0, 4], [2]]


def test_a_long_entity_is_swapped_only_for_a_long_one_of_its_label():
    sections = [
        tagged(f"{{[张三|name]因[{reason}|reason]}}辞职") for reason in ("工作调动原因", "已到法定退休年龄", "病")
    ]
    swapper = Swapper(sections, Random(0))
    assert {swapper.copy(sections[0]).text for _ in range(30)} == {sections[0].text, sections[1].text}
    assert all(swapper.copy(sections[0]) in sections[:2] for _ in range(30))


@pytest.mark.parametrize(("seconds_a_step", "steps"), [(0.01, 100), (2, 49), (60, 30)])
def test_a_slow_machine_makes_fewer_passes_but_never_under_three(monkeypatch, seconds_a_step, steps):
    places = []
    monkeypatch.setattr(schedule, "monotonic", lambda: len(places) * seconds_a_step)
    for _, place in schedule.Schedule(97, Random(0), lambda done, total: None).run(lambda: range(10), passes=10):
        places.append(place)
    assert len(places) == steps
    assert places == sorted(places) and places[-1] > 0.95


def test_a_slower_engine_is_recommended_only_for_a_gain_that_is_no_accident():
    crf = Result("crf", "", {}, [2, 2, 2, 2, 2, 2], 1, 1)
    lucky = Result("bilstm", "", {}, [0, 3, 2, 2, 2, 2], 60, 5)
    better = Result("bert", "", {}, [1, 1, 1, 0, 2, 1], 400, 50)
    assert recommend([crf, lucky]) is crf
    assert recommend([crf, lucky, better]) is better


def test_a_repeated_text_is_never_both_learned_and_tested():
    learn, test = hold_out([tagged(f"[{number % 20}|year]") for number in range(60)])
    assert (len(learn), len(test)) == (45, 15)
    assert not {section.text for section in learn} & {section.text for section in test}
