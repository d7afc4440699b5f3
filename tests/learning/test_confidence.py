from random import Random

import pytest
from msgspec.structs import replace

from annotation.text import tagged
from learning.core.acceptance import tightened
from learning.core.advice import outlook
from learning.core.calibration import Calibration
from learning.core.evidence import Evidence
from learning.core.training import train
from tests.learning.invented import TAGSET, sales, spoiled


def evidence(chance, right, wrong):
    truth = tagged("[1950|year]")
    guesses = [truth] * right + [tagged("[1950|sum]")] * wrong
    return [Evidence(truth, replace(guess, confidence=chance), 100) for guess in guesses]


def test_confidence_comes_to_the_share_of_guesses_that_were_right():
    curve = Calibration.fit(evidence(0.99, 700, 300) + evidence(0.5, 200, 800), 100).section
    assert curve(0.99) == pytest.approx(0.7, abs=0.02)
    assert curve(0.5) == pytest.approx(0.2, abs=0.02)


def test_sure_guesses_that_were_all_wrong_stop_acceptance():
    assert Calibration.fit(evidence(0.9999, 0, 10), 100).section(1.0) < 0.5


def test_a_few_lucky_guesses_do_not_make_a_doubtful_one_sure():
    assert Calibration.fit(evidence(0.5, 10, 0), 100).section(0.5) < 0.7


def test_regular_sections_reach_the_threshold_and_strange_ones_do_not(sales_model):
    *regular, strange = sales_model.predict([*(s.text for s in sales(20, seed=7)), "12 1950 NF 3.000 1951 44.000 7"])
    assert min(guess.confidence for guess in regular) >= 0.9 > strange.confidence
    assert all(part.confidence >= one.confidence for one in regular for part in (*one.spans, *one.records))


def test_nothing_is_sure_when_people_tag_the_same_wording_in_two_ways():
    sections = [*sales(15), *spoiled(sales(15, seed=1))]
    Random(0).shuffle(sections)
    guesses = train(TAGSET, sections).predict([section.text for section in sales(30, seed=7)])
    assert max(guess.confidence for guess in guesses) < 0.9


def test_acceptance_needs_ten_different_verified_sections_whatever_the_starter(sales_model):
    assert not train(TAGSET, sales(9) * 2, starter=sales(40, seed=3)).may_accept
    assert sales_model.may_accept


def test_evidence_never_comes_from_a_model_that_learned_the_section():
    # The label is arbitrary here, so only a model that had seen the section, or its twin, could know it.
    random = Random(0)
    sections = [tagged(f"[{''.join(random.sample('bcdfghklmnprstvz', 7))}|{'ab'[n % 2]}]") for n in range(30)]
    model = train(TAGSET, sections * 2)
    assert len(model.checked()) == 30
    assert sum(truth.spans[0].label in [s.label for s in guess.spans] for truth, guess in model.checked()) <= 22


def test_a_prediction_made_before_a_correction_is_evidence_and_follows_later_edits(sales_model):
    edited, new = spoiled(sales(30)[:1])[0], sales(1, seed=8)[0]
    found = sales_model.evidence_on([edited, new])
    assert [(item.truth, item.learned_from) for item in found] == [(edited, 24), (new, 30)]


def test_a_model_spoiled_by_bad_examples_is_clearly_worse_and_an_honest_one_is_not(sales_model):
    verified = sales(33)
    earlier = sales_model.evidence_on(verified)
    bad = train(TAGSET, verified, accepted=spoiled(sales(500, seed=4)), evidence=earlier)
    assert bad.clearly_worse_than(sales_model, verified)
    assert not train(TAGSET, verified, evidence=earlier).clearly_worse_than(sales_model, verified)


def test_the_one_carelessly_tagged_section_is_disputed():
    verified = sales(30)
    verified[12] = spoiled([verified[12]])[0]
    assert [dispute.place for dispute in train(TAGSET, verified).disputed(verified)] == [12]


@pytest.mark.parametrize(
    ("audits", "corrections", "threshold"),
    [
        ([True] * 50, 0, 0.9),
        ([True] * 50 + [False], 0, 0.95),
        ([False, False], 0, 0.975),
        ([False] + [True] * 9, 0, 0.9),
        ([False, False], 50, 0.95),
    ],
)
def test_failed_audits_tighten_the_threshold_until_passes_or_corrections_undo_it(audits, corrections, threshold):
    assert tightened(0.9, audits, corrections) == threshold


def test_advice_follows_the_trend_and_the_number_of_open_sections():
    rising = [(10, 0.4), (20, 0.5), (40, 0.6)]
    # A tenth more for each doubling: from 40 to 50 is 0.32 doublings.
    assert outlook([(14, 0.4486), *rising[1:]], 1000) == ("pays", 32)
    assert outlook([(14, 0.4486), *rising[1:]], 100) == ("levelled-off", 3)
    assert outlook([(20, 0.8), (30, 0.8), (40, 0.8)], 1000) == ("levelled-off", 0)
    assert outlook(rising[:1], 1000).verdict == "too-early"
