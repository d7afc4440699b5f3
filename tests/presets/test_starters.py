"""What the starters make of invented sections that are not among their examples."""

import pytest

from annotation.text import SectionData, TaggedText, tagged
from learning.core.scoring import score_sections
from learning.core.starters import starter_model
from learning.engines.rules import read_persons

EDITIONS = {"desfosses": 1962, "handbuch": 1937, "moodys": 1928}


def read(preset, type_id, text):
    section = SectionData(tagged=TaggedText(text), year=EDITIONS[preset])
    [(section, meaning)] = score_sections(starter_model(preset, type_id), [section])
    assert section.status != "accepted"
    return [{cell.label: cell.value for cell in row.cells if cell.span is not None} for row in meaning.rows]


def test_french_capital_tells_new_shares_from_the_total():
    text = (
        "840.000 NF, divisé en 16.800 actions de 50 NF. A l'origine, 3 millions. "
        "Porté en 1954 à 84 millions par émission de 5.600 actions de 5.000 fr."
    )
    assert read("desfosses", "capital", text) == [
        {"last-amount": "840000", "currency": "NF", "share-number": "16800", "share-price": "50"},
        {"ini-date": None, "ini-amount": "3000000"},
        {"chg-date": "1954", "chg-amount": "84000000", "new-shares": "5600", "share-price": "5000"},
    ]


def test_a_par_value_includes_its_unit():
    [section] = starter_model("desfosses", "capital").predict(["630.000 NF, divisé en 8.400 actions de 75 NF."])
    assert [section.printed(span) for span in section.spans if span.label == "share-price"] == ["75 NF"]


def test_a_french_founding_gives_form_date_and_term():
    text = "Société anonyme belge, constituée le 17 février 1904, pour une durée de 65 ans."
    assert read("desfosses", "constitution", text) == [
        {"ini-status": "Société anonyme belge", "ini-startdate": "1904-02-17", "ini-period": "65"}
    ]


def test_a_french_board_gives_a_record_for_each_member():
    assert read("desfosses", "board", "MM. T. Valbrègue, P.-D.G. ; J.-N. de Sorbac, Cie Minière du Tarvel.") == [
        {"given-name": "T.", "family-name": "Valbrègue", "position": "P.-D.G."},
        {"given-name": "J.-N.", "family-name": "de Sorbac"},
        {"comment": "Cie Minière du Tarvel"},
    ]


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("RM 1 275 000.—", ["1275000"]),
        ("RM 6500.—", ["6500"]),
        ("Stammkapital RM 64 000.—", ["64000"]),
        ("RM 90 000.— (davon dänische Beteiligung RM 31 000.—)", ["90000"]),
        ("RM 700 0000.—", []),
        ("RM 1O5 000.—", []),
        ("500 Kuxe.", []),
    ],
)
def test_the_handbook_of_1937_gives_the_printed_capital_or_none(text, amounts):
    assert [row["last-amount"] for row in read("handbuch", "capital", text) if row.get("last-amount")] == amounts


def test_a_german_increase_is_told_from_the_new_total():
    text = "M. 900 000 in 900 Aktien à M. 1000. Urspr. M. 650 000, erhöht 1907 um M. 250 000 (auf M. 900 000)."
    assert read("handbuch", "capital", text)[-1] == {
        "chg-date": "1907",
        "currency": "Mark",
        "cap-incr": "250000",
        "chg-amount": "900000",
    }


@pytest.mark.parametrize(
    ("text", "later"),
    [
        ("1871; seit 1922 A.-G.", [{"chg-startdate": "1922", "chg-status": "A.-G."}]),
        ("1871; eingetr. 1902.", [{"registered": "1902"}]),
        ("1871; handelsgerichtl. Eintragung 1902.", [{"registered": "1902"}]),
        ("1871 (hervorgegangen aus der 1840 gegründeten Firma Zirbel & Co.).", []),
    ],
)
def test_a_german_founding_is_a_record_apart_from_what_came_later(text, later):
    assert read("handbuch", "constitution", text) == [{"ini-startdate": "1871"}, *later]


def test_brothers_share_their_family_name():
    assert read("handbuch", "board", "Egon u. Bernhard Zirbel, Plauen.") == [
        {"given-name": "Egon", "family-name": "Zirbel"},
        {"given-name": "Bernhard", "family-name": "Zirbel", "residence": "Plauen"},
    ]


def test_moodys_tells_outstanding_stock_from_authorised_and_from_holdings():
    text = "Authorized, $750,000; outstanding, $612,500; par $50. $400,000 owned by Halverton Securities Corp."
    assert read("moodys", "capital", text) == [
        {"currency": "USD", "authorised-amount": "750000", "last-amount": "612500", "share-price": "50"}
    ]


def test_moodys_founding_passes_over_the_parent_and_later_dates():
    text = "(Controlled by Halverton Corp.): Incorporated in Vermont, May 6, 1911. Number of employees, Dec., 1926, 40."
    assert read("moodys", "constitution", text) == [
        {"ini-status": "Incorporated", "jurisdiction": "Vermont", "ini-startdate": "1911-05-06"}
    ]


@pytest.mark.parametrize(
    "markup",
    [
        "{[Vors.|position]: [Geh. Baurat|title] [Egon|given-name] [von Zirbel|family-name], [Gera|residence]}",
        "Frau {[Ida|given-name] [Zirbel|family-name] [geb. Maurach|comment], [Dresden-N. 6|residence]}, Lindenstr. 4.",
        "{[Egon|given-name]}, {[Udo|given-name]} u. {[Max|given-name] [Zirbel|family-name] [jun.|comment]}",
        "{[Zirbel & Co.|firm], [Gera|residence]}; Die Anteileigner.",
        "{[A.|given-name] [Halver|family-name], [Jr.|comment], [Exec. Vice-Pres.|position], [Troy, N. Y.|residence]}",
    ],
)
def test_the_rules_alone_read_a_list_of_persons(markup):
    assert read_persons(tagged(markup).text, ["residence"]) == tagged(markup)
