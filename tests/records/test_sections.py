"""Values in their place, and the checks."""

import pytest
from msgspec.structs import replace

from annotation.presets import load_preset
from annotation.records import Context, interpret
from annotation.text import tagged

FRENCH, GERMAN = Context("fr", 1962), Context("de", 1914)


def read(markup, context=FRENCH, type="capital", **changes):
    preset = load_preset("desfosses" if context.language == "fr" else "handbuch")
    tagset = next(kind for kind in preset.types if kind.id == type)
    return interpret(replace(tagged(markup), **changes), tagset, context)


def amounts(meaning):
    """Value and currency of each amount; a question mark where the currency is inferred."""
    cells = [cell for row in meaning.rows for cell in row.cells if cell.currency]
    return [(cell.value, cell.currency + "?" * cell.currency_inferred) for cell in cells]


def change(year, amount):
    return f"{{en [{year}|chg-date] à [{amount}|chg-amount]}}, "


def test_old_and_new_francs_are_told_apart_in_one_entry():
    meaning = read(
        "{[3 millions|last-amount] de [NF|currency]}. Porté {en [1958|chg-date] à [200 millions|chg-amount] de fr.}, "
        + change(1960, "2.500.000")
        + change(1961, "3 millions")
    )
    assert amounts(meaning) == [("3000000", "NF"), ("200000000", "old-franc?"), ("2500000", "NF?"), ("3000000", "NF?")]


@pytest.mark.parametrize(
    ("present", "earlier"), [("fr. C.F.A.", "CFA?"), ("fr. belges", "BEF?"), ("dirhams", "Moroccan-franc?")]
)
def test_plain_francs_are_those_of_the_companys_country(present, earlier):
    meaning = read(f"{{[9.000|last-amount] [{present}|currency]}}. {{En [1950|chg-date], [5.000|chg-amount] frs}}")
    assert amounts(meaning)[1] == ("5000", earlier)


def test_an_article_after_an_amount_is_no_currency():
    assert amounts(read("{[60 millions|chg-amount] le [2 juillet 1946|chg-date]}")) == [("60000000", "old-franc?")]


def test_a_scale_stated_once_holds_for_the_amounts_but_not_for_the_par_value():
    meaning = read("(en millions de NF) {[1,250|last-amount] en actions de [50|share-price]}")
    assert amounts(meaning)[0] == ("1250000", "NF")
    assert meaning.values[1] == "50"
    assert read("[12|last-amount]", replace(FRENCH, heading="CAPITAL (en milliers de fr.)")).values == ("12000",)


def test_a_misread_mark_is_inferred_and_one_amount_in_two_currencies_is_one():
    assert amounts(read("{[31.|currency] [500000|last-amount]}", GERMAN)) == [("500000", "Mark?")]
    [row] = read("{[Tlr.|currency] [200|share-price] = [M.|currency] [600|share-price]}", GERMAN).rows
    assert (row.cell("share-price").value, row.cell("share-price").also) == ("200", "M. 600")


def test_the_edition_dates_the_last_amount_and_the_founding_the_first():
    markup = "{[5.000|last-amount]} {[A l'origine|ini-date] [1.000|ini-amount]}"
    last, first = read(markup, replace(FRENCH, founded="1899-05")).rows
    dates = [last.cell("last-date"), first.cell("ini-date")]
    assert [(cell.value, cell.inferred) for cell in dates] == [("1962", True), ("1899-05", True)]
    [dated] = read("{Au [30 juin 1960|last-date], [5.000|last-amount]}").rows
    assert (dated.cell("last-date").value, dated.cell("last-date").inferred) == ("1960-06-30", False)


def test_one_date_with_two_amounts_gives_two_rows():
    rows = read("{En [1949|chg-date] à [70 millions|chg-amount], puis à [90 millions|chg-amount]}").rows
    assert [[cell.value for cell in row.cells[:2]] for row in rows] == [["1949", "70000000"], ["1949", "90000000"]]


@pytest.mark.parametrize(
    ("markup", "check"),
    [
        ("RM [600 000|last-amount]0.—", "cut-short"),
        ("RM [600|last-amount] 0000.—", "cut-short"),
        ("RM 1 [250 000|last-amount]", "cut-short"),
        ("RM [1|last-amount] .317.500", "cut-short"),
        ("RM [15|last-amount] Millionen", "cut-short"),
        ("M. [75|last-amount]U.000", "cut-short"),
        ("M. [3000|last-amount] Q00", "cut-short"),
        ("M. [2|last-amount] G 000000", "cut-short"),
        ("M. [90|last-amount] Ob ° 000", "cut-short"),
        ("M. [1|last-amount]l50000", "cut-short"),
        ("M. 1O[50000|last-amount]", "cut-short"),
        ("M. 75U.[500|last-amount]", "cut-short"),
        ("M. 75U [000|last-amount]", "unreadable"),
        ("[1000|last-amount] Kuxe", "unreadable"),
    ],
)
def test_part_of_a_number_or_a_count_of_mine_shares_gives_no_amount(markup, check):
    meaning = read(markup, GERMAN)
    assert (meaning.values, [found.check for found in meaning.failures]) == ((None,), [check])


@pytest.mark.parametrize("rest", [" am 01.07.1913", " in 600 Aktien", " à 100", "M. 1913"])
def test_a_short_word_after_an_amount_is_no_misread_digit(rest):
    assert read("M. [600000|last-amount]" + rest, GERMAN).values == ("600000",)


SHARES = "M. [%s|last-amount] in [500|share-number] à M. [1000|share-price] u. [100|share-number] à [200|share-price]"
INCREASE = "{Urspr. M. [300000|ini-amount]}, {[1905|chg-date] um M. [200000|cap-incr] auf M. [%s|chg-amount]}"
LAST = "{[%s|last-amount] [NF|currency]}. " + change(1958, "300 millions")
EXPIRY = "{Constituée en [%s|ini-startdate], expirant en [2040|ini-enddate]}."


@pytest.mark.parametrize(
    ("check", "wrong", "right", "context"),
    [
        ("shares-times-par", SHARES % 530000, SHARES % 520000, GERMAN),
        ("increase", INCREASE % 600000, INCREASE % 500000, GERMAN),
        ("last-change", LAST % "8.000.000", LAST % "3.000.000", FRENCH),
        ("date-order", change(1950, 10) + change(1948, 20), change("mai 1950", 10) + change(1950, 20), FRENCH),
        ("after-edition", change(1968, 10), change("mai 1962", 10), FRENCH),
        ("jump", change(1950, 900) + change(1951, 9), change(1950, 900) + change(1951, 90), FRENCH),
    ],
)
def test_a_check_fails_on_a_wrong_figure_and_passes_on_the_right_one(check, wrong, right, context):
    assert [found.check for found in read(wrong, context).failures] == [check]
    assert read(right, context).failures == ()


def test_an_expiry_date_may_follow_the_edition_but_a_founding_may_not():
    assert read(EXPIRY % 1941, type="constitution").failures == ()
    assert [found.check for found in read(EXPIRY % 1971, type="constitution").failures] == ["after-edition"]


def test_restatements_inflation_and_stretches_raise_no_alarm():
    restated = change(1913, "M. 100000") + change(1923, "M. 90000000") + change(1924, "RM 80000")
    assert read(restated, Context("de", 1937)).failures == ()
    assert read(change(1920, "5.000") + "par étapes successives " + change(1950, "9 millions")).failures == ()


def test_a_dismissal_lasts_until_the_figures_change():
    [found] = read(SHARES % 530000, GERMAN).failures
    assert read("Jetzt " + SHARES % 530000, GERMAN, dismissed=(found.key,)).failures[0].dismissed
    assert not read(SHARES % 540000, GERMAN, dismissed=(found.key,)).failures[0].dismissed


def test_digits_that_the_ocr_doubted_are_pointed_out():
    [found] = read("RM [17 500|last-amount]", replace(GERMAN, doubtful=((6, 9),))).failures
    assert found.check == "doubtful-digit"
