import pytest

from annotation.presets import load_preset, load_starter, preset_names
from annotation.presets.templates import Starter, expand
from annotation.sectioning import load_rules
from annotation.text import InputError, Record, tagged

TAGGED = [(name, tagset) for name in preset_names() for tagset in load_preset(name).types if tagset.labels]
each_type = pytest.mark.parametrize(("preset", "tagset"), TAGGED, ids=[f"{name}-{kind.id}" for name, kind in TAGGED])


def test_an_unknown_preset_is_refused_with_the_choices():
    with pytest.raises(InputError, match="announcements, blank, desfosses, handbuch, moodys"):
        load_preset("../handbuch")


@pytest.mark.parametrize("preset", preset_names())
def test_the_rules_cut_only_types_that_the_preset_has(preset):
    rules = load_rules(preset)
    assert {*rules.headings, *rules.phrases} <= {tagset.id for tagset in load_preset(preset).types}


@each_type
def test_every_label_has_a_key_a_guideline_an_example_and_a_record_shape(preset, tagset):
    keys = [label.key for label in tagset.labels]
    assert len(set(keys)) == len(keys)
    assert set(keys) <= set("0123456789abcdghiklopqtvwy")  # the correction screen's commands have the rest
    assert {label for shape in tagset.shapes for label in shape.labels} == set(tagset.kinds)
    for label in tagset.labels:
        assert label.title and label.guideline
        assert label.id in {span.label for example in label.examples for span in tagged(example).spans}


@each_type
def test_the_starter_shows_every_label_and_leaves_no_notation_in_its_texts(preset, tagset):
    examples = load_starter(preset, tagset.id)
    assert {span.label for example in examples for span in example.spans} == set(tagset.kinds)
    for example in examples:
        example.validate()
        assert set(example.text).isdisjoint("<>[]{}|"), example.text


def test_templates_are_used_in_turn_and_always_give_the_same_examples():
    starter = Starter(40, ["[<1900..1902>|date] <verb>", "<a|b>"], {"verb": ["<porté|réduit>"]})
    texts = [example.text for example in expand(starter)]
    assert set(texts[::2]) == {f"{year} {verb}" for year in (1900, 1901, 1902) for verb in ("porté", "réduit")}
    assert set(texts[1::2]) == {"a", "b"}
    assert expand(starter) == expand(starter)


def test_a_part_drawn_once_repeats_within_a_text_only():
    texts = {example.text for example in expand(Starter(20, ["<who> <who>"], {"who": ["A", "B"]}, once=["who"]))}
    assert texts == {"A A", "B B"}


def test_a_record_borrows_from_the_one_before_or_after():
    [before] = expand(Starter(1, ["{[1949|date] [5|sum]}, {[6|sum]}"], borrow={"sum": "date"}))
    [after] = expand(Starter(1, ["{[Otto|given]} u. {[Max|given] [Zirk|family]}"], borrow_next={"given": "family"}))
    assert before.records == (Record((0, 1)), Record((0, 2)))
    assert after.records == (Record((0, 2)), Record((1, 2)))


def test_an_abbreviation_at_the_end_of_a_sentence_has_one_full_stop():
    assert expand(Starter(1, ["{[A.-G.|form]}."]))[0].text == "A.-G."
