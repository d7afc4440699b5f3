"""Tagging in a real browser."""

import json

from playwright.sync_api import expect

from annotation.models import Section
from annotation.text import Span
from tests.factories import make_section, suggested_section
from tests.review.desk import Desk, records, tags

# The keys of the preset's labels for capital.
PRESENT, CURRENCY, DATE, AMOUNT = "1234"


def test_offsets_count_code_points_and_survive_line_ends_and_loose_accents(project, desk_at):
    astral = suggested_section(project, "𝔐 500")
    lines = suggested_section(project, "a\r\nb\r\n[500|last-amount]")
    accent = suggested_section(project, "e\u0301 [500|last-amount]")
    desk = desk_at(astral)
    desk.click("500")
    desk.press(PRESENT)
    assert desk.save().tagged.spans == (Span(2, 5, "last-amount"),)

    desk.shows(lines)
    assert desk.tags() == [["500", "last-amount"]]
    desk.press("Shift+E", "Control+Home", "x", "Enter")
    desk.word("xa").wait_for()
    saved = desk.save().tagged
    assert (saved.text, saved.spans) == ("xa\r\nb\r\n500", (Span(7, 10, "last-amount"),))

    desk.shows(accent)
    assert desk.tags() == [["500", "last-amount"]]
    assert desk.save().tagged.spans == (Span(3, 6, "last-amount"),)


def test_correcting_the_text_keeps_tags_and_record_and_mends_the_value(project, desk_at):
    desk = desk_at(suggested_section(project, "Captal {[5O0|last-amount] [fr.|currency]}"))
    desk.word("Captal").dblclick()
    desk.press("ArrowLeft", "ArrowLeft", "ArrowLeft", "i", "Enter")
    desk.word("Capital").wait_for()
    desk.press("ArrowRight", "e", "ArrowLeft", "Backspace", "0", "Enter")
    expect(desk.page.locator("#tables td.amount")).to_have_text("500")
    section = desk.save()
    assert section.text == "Capital 500 fr."
    assert records(section.tagged) == [["500", "fr."]]
    assert section.first_reading.text == "Captal 5O0 fr."


def test_one_action_extends_a_tag_inside_its_record(project, desk_at):
    markup = "Porté {en [1949|chg-date] à [15|chg-amount]} millions de francs"
    sections = [suggested_section(project, markup) for _ in range(3)]
    desk = desk_at()
    actions = [
        lambda: desk.press("Shift+ArrowRight"),
        lambda: desk.click("millions", modifiers=["Shift"]),
        lambda: desk.drag(desk.page.locator(".handle[data-edge=end]"), desk.word("millions")),
    ]
    for section, action in zip(sections, actions, strict=True):
        desk.shows(section)
        desk.click("15")
        action()
        assert records(desk.save().tagged) == [["1949", "15 millions"]]


def test_a_french_keyboard_tags_and_saves_without_shift_or_mouse(project, desk_at):
    desk = desk_at(make_section(project, "1943 500 fr."))
    keyboard = desk.page.context.new_cdp_session(desk.page)

    def top_row(sign, digit):
        keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": sign, "code": f"Digit{digit}"})

    desk.press("ArrowRight")
    top_row('"', DATE)
    desk.press("ArrowRight")
    top_row("'", AMOUNT)
    desk.press("ArrowRight", "Shift+ArrowRight")
    top_row("é", CURRENCY)
    saved = desk.save().tagged
    assert tags(saved) == [("1943", "chg-date"), ("500", "chg-amount"), ("fr.", "currency")]
    assert records(saved) == [["1943", "500", "fr."]]


def test_tags_need_no_spaces_around_them_and_can_cut_a_word(project, desk_at):
    desk = desk_at(make_section(project, "张三辞职 500fr. 12NFbis"))
    desk.drag(desk.word("张"), desk.word("三"))
    desk.press(PRESENT)
    desk.click("500")
    desk.press(AMOUNT, "ArrowRight", "Shift+ArrowRight", CURRENCY, "End", *["Alt+Shift+ArrowLeft"] * 3, CURRENCY)
    assert [printed for printed, _ in tags(desk.save().tagged)] == ["张三", "500", "fr.", "NF"]


def test_new_tags_find_their_records_and_two_amounts_share_one_date(project, desk_at):
    desk = desk_at(make_section(project, "Porté en 1949 à 70 000 fr, puis à 90 000 fr ; à 95 000 en 1950"))
    for word, number, key in [("1949", 0, DATE), ("70", 0, AMOUNT), ("fr", 0, CURRENCY), ("fr", 1, CURRENCY)]:
        desk.click(word, number)
        desk.press(key)
    for word, key in [("90", AMOUNT), ("95", AMOUNT), ("1950", DATE)]:
        desk.click(word)
        desk.press(key)
    assert records(desk.save().tagged) == [["1949", "70 000", "fr"], ["1949", "90 000", "fr"], ["95 000", "1950"]]


def test_moving_sharing_splitting_and_merging_take_two_keys_at_most(project, desk_at):
    markup = "{[1949|chg-date] à [70|chg-amount]} et {[90|chg-amount]} ; {[1955|chg-date] à [95|chg-amount]}"
    desk = desk_at(suggested_section(project, markup))

    def letters():
        return desk.page.locator("#text small").evaluate_all("all => all.map(one => one.dataset.records).join(' ')")

    desk.click("1949")
    desk.press("Shift+M", "b")
    assert letters() == "AB A B C C"
    desk.click("95")
    desk.press("m", "Space")
    assert letters() == "AB A B C D"
    desk.press("j")
    assert letters() == "AB A B C C"
    desk.click("90")
    desk.page.hover("[data-record='0'] .remarks")
    desk.page.get_by_role("button", name="Merge").click()
    assert letters() == "A A A B B"
    desk.press("r")
    assert letters() == "AB A B C C"
    desk.press("Control+z")
    assert letters() == "A A A B B"
    desk.press("Control+Shift+Z")
    assert records(desk.save().tagged) == [["1949", "70"], ["1949", "90"], ["1955", "95"]]


def test_values_doubts_attributes_and_checks_are_stored(project, desk_at):
    desk = desk_at(suggested_section(project, "Porté {en [1999|chg-date] à [5O0|chg-amount]} et [7|share-number]"))
    expect(desk.page.locator("#doubts")).to_have_text("2")
    desk.press("n", "x", "n", "=")
    desk.page.keyboard.type("500\n")
    expect(desk.page.locator("#doubts")).to_have_text("0")
    desk.press("u", "Shift+R")
    desk.page.get_by_label("resolved").check()
    desk.page.locator("#record-note").fill("<b>sic</b>")
    desk.press("Enter")
    expect(desk.page.locator(".remarks").first).to_contain_text("resolved · <b>sic</b>")
    desk.click("7")
    desk.press("Delete")
    section = desk.save()
    assert section.tagged.spans[1:] == (Span(16, 19, "chg-amount", typed="500", uncertain=True),)
    assert (section.tagged.records[0].attributes, section.tagged.records[0].note) == (
        {"step": "resolved"},
        "<b>sic</b>",
    )
    assert section.failed == ""


def test_the_model_mends_later_tags_visibly_and_undoably_but_not_those_already_read(project, historian, browser_of):
    markup = "{[1|last-amount]} {[2|last-amount]} puis {[1949|ini-date] à [70|ini-amount]} fr"
    section = suggested_section(project, markup)
    stored = json.loads(section.suggestion.data)
    stored["spans"] = [span | {"confidence": 0.5} for span in stored["spans"]]
    section.suggestion.data = json.dumps(stored)
    section.suggestion.save()
    guessed = [(0, 1, "share-price"), (2, 3, "last-amount"), (16, 18, "chg-amount"), (19, 21, "currency")]
    answer = [{"start": start, "end": end, "label": label, "confidence": 0.9} for start, end, label in guessed]
    page = browser_of(historian)
    page.route("**/redecode/", lambda route: route.fulfill(json={"spans": answer}))
    desk = Desk(page, section)

    desk.click("1949")
    desk.press(DATE)
    expect(page.locator("#text .adjusted")).to_have_text(["70", "fr"])
    desk.press("Control+z")
    assert desk.tags()[2:] == [["1949", "chg-date"], ["70", "ini-amount"]]
    desk.press("Control+y")
    saved = desk.save().tagged
    assert [label for _, label in tags(saved)] == ["last-amount", "last-amount", "chg-date", "chg-amount", "currency"]
    assert records(saved)[-1] == ["1949", "70", "fr"]


def test_splitting_a_section_keeps_unsaved_corrections_and_offers_both_parts(project, desk_at):
    section = suggested_section(project, "[500|chg-amount] fr. CONSTITUTION : en 1900.")
    desk = desk_at(section)
    desk.click("500")
    desk.press(PRESENT)
    desk.click("CONSTITUTION")
    desk.press("Shift+F")
    desk.page.get_by_label("The second is of type").select_option(str(project.types.get(key="constitution").pk))
    desk.page.get_by_label("is its heading").check()
    desk.page.get_by_role("button", name="Split").click()
    expect(desk.page.locator("#text")).to_have_text("500 fr.")
    first, second = Section.objects.order_by("position")
    assert tags(desk.save().tagged) == [("500", "last-amount")]
    desk.shows(second)
    assert (second.heading, second.text, second.type.key) == ("CONSTITUTION", "en 1900.", "constitution")
    assert Section.with_retired.get(successors=first) == section
