"""Tags follow a correction of the text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.text import tagged
from annotation.text.edit import carry


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Captal {[5O0|a] [fr.|c]}", "Capital {[500|a] [fr.|c]}"),
        ("à [50|a] fr.", "à [500|a] fr."),
        ("à [00|a] fr.", "à [500|a] fr."),
        ("RM [17|a].—", "RM [17 500|a].—"),
        ("RM [17500|a].—", "RM [17 500|a].—"),
        ("[1943|d] [1950|e]", "[1950|e]"),
        ("[RM|c][500|a]", "[RM|c] [500|a]"),
        ("[Mül- ler|n], Köln", "[Müller|n], Köln"),
        ("à [SOO|a] fr.", "à [500|a] fr."),
        ("𝔐 [500|a]", "M. [500|a]"),
        ("[张二|n]辞职", "[张三|n]辞职"),
        ("en [1949|d]", "vers la fin, en [1949|d] ou plus tard"),
    ],
)
def test_a_correction_keeps_each_tag_on_its_words(before, after):
    assert carry(tagged(before), tagged(after).text) == tagged(after)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, 30), st.integers(0, 12), st.text("05 .fé𝔐\n", max_size=8))
def test_no_correction_leaves_tags_empty_or_overlapping(start, length, typed):
    before = tagged("{en [1949|d] à [15 000|a][fr.|c]} et {[5|a] [000|a]}")
    carry(before, before.text[:start] + typed + before.text[start + length :]).validate()
