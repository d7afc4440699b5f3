import pytest
from msgspec.structs import replace

from annotation.presets import TagSet
from annotation.text import InputError, Record, Span, TaggedText, tagged
from learning.core.training import train
from tests.learning.invented import TAGSET, printed, sales, spoiled

UNSEEN = "Ventes en 1913, 77.250 NF ; en 1914, 5.100 NF. Effectif : 310 ouvriers."


def groups(section):
    return [record.spans for record in section.records]


@pytest.mark.parametrize("linker", ["link-tag", "minimum-distance"])
def test_four_sections_teach_tags_and_records_for_unseen_numbers(linker):
    [guess] = train(TAGSET, sales(4, seed=1), linker=linker).predict([UNSEEN])
    assert [text for text, _ in printed(guess)] == ["1913", "77.250", "NF", "1914", "5.100", "NF"]
    assert [label for _, label in printed(guess)] == ["year", "sum", "unit"] * 2
    assert groups(guess) == [(0, 1, 2), (3, 4, 5)]


def test_sections_with_unknown_links_teach_tags_but_do_not_teach_that_there_are_no_links():
    unlinked = [replace(section, records=None) for section in sales(20, seed=2)]
    [guess] = train(TagSet(""), [*sales(4, seed=1), *unlinked]).predict([UNSEEN])
    assert groups(guess) == [(0, 1, 2), (3, 4, 5)]


def test_with_no_known_links_the_record_shapes_link_and_without_shapes_the_links_stay_unknown():
    unlinked = [replace(section, records=None) for section in sales(4, seed=1)]
    assert groups(train(TAGSET, unlinked).predict([UNSEEN])[0]) == [(0, 1, 2), (3, 4, 5)]
    assert train(TagSet(""), unlinked).predict([UNSEEN])[0].records is None


def test_tags_that_people_leave_out_of_records_are_not_linked():
    [guess] = train(TAGSET, [replace(section, records=()) for section in sales(6)]).predict([UNSEEN])
    assert (len(guess.spans), guess.records) == (6, ())


def test_touching_chinese_tags_of_one_label_stay_apart():
    names = ["张伟", "王芳", "李强", "赵敏"]
    model = train(TagSet(""), [tagged(f"[{name}|name]任[董事|post][经理|post]。") for name in names])
    assert printed(model.predict(["陈静任董事经理。"])[0]) == [("陈静", "name"), ("董事", "post"), ("经理", "post")]


def test_a_date_that_governs_two_amounts_is_shared_by_two_records():
    sections = [
        replace(tagged(f"En [19{n}0|year] à [{n}00|sum] puis à [{n}50|sum]."), records=(Record((0, 1)), Record((0, 2))))
        for n in range(1, 5)
    ]
    assert groups(train(TAGSET, sections).predict(["En 1960 à 700 puis à 950."])[0]) == [(0, 1), (0, 2)]


def test_corrections_overrule_a_starter_that_tags_otherwise():
    starter = spoiled(sales(60, seed=5))
    assert printed(train(TAGSET, [], starter=starter).predict([UNSEEN])[0])[0] == ("1913", "sum")
    assert printed(train(TAGSET, sales(15), starter=starter).predict([UNSEEN])[0])[0] == ("1913", "year")


def test_rules_read_names_of_a_form_that_no_example_showed():
    model = train(
        TagSet(""), [tagged("MM. {[A.|given-name] [Roux|family-name]}, {[B.|given-name] [Petit|family-name]}.")]
    )
    [guess] = model.predict(["M. Gaston de Verlac."])
    assert printed(guess) == [("Gaston", "given-name"), ("de Verlac", "family-name")]


def test_the_same_seed_gives_the_same_model(sales_model):
    assert train(TAGSET, sales(30), language="fr").predict([UNSEEN]) == sales_model.predict([UNSEEN])


def test_a_section_is_tagged_alike_alone_and_among_others(sales_model):
    [alone] = sales_model.predict([UNSEEN])
    among = sales_model.predict(["", "Néant.", *(section.text for section in sales(40, seed=9)), UNSEEN])[-1]
    assert (printed(among), groups(among)) == (printed(alone), groups(alone))
    assert among.confidence == pytest.approx(alone.confidence, abs=0.002)


@pytest.mark.parametrize("text", ["", " \n", ".", "𝔐 500 NF", "e\u0301 1950\r\n500 NF", "\x00٣٤ ² ½", "1" * 5000])
def test_odd_texts_get_valid_tags_and_a_confidence(sales_model, text):
    [guess] = sales_model.predict([text])
    guess.validate()
    assert guess.text == text
    assert 0 <= guess.confidence <= 1


def test_blank_sections_and_tags_inside_a_word_or_on_a_space_do_not_stop_training():
    odd = [TaggedText(" "), TaggedText("1950500 NF", (Span(0, 4, "year"), Span(4, 7, "sum"), Span(7, 8, "unit")))]
    model = train(TAGSET, [*odd, *sales(6), TaggedText("Néant.", records=())])
    assert printed(model.predict([UNSEEN])[0])[0] == ("1913", "year")


def test_training_without_any_tag_says_so():
    with pytest.raises(InputError, match="nothing to learn"):
        train(TAGSET, [TaggedText("Néant.")])


def test_redecoding_keeps_a_persons_tags_and_leaves_cleared_places_empty(sales_model):
    fixed = [Span(UNSEEN.index("310"), UNSEEN.index("310") + 2, "staff", typed="31")]
    result = sales_model.redecode(TaggedText(UNSEEN), fixed, [(UNSEEN.index("1914"), UNSEEN.index("1914") + 4)])
    assert result.spans[-1] == fixed[0]
    assert [text for text, _ in printed(result)] == ["1913", "77.250", "NF", "5.100", "NF", "31"]
