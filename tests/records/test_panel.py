"""Invented histories. Each expected panel was worked out from the text alone."""

from decimal import Decimal

from msgspec.structs import replace

from annotation.presets import load_preset
from annotation.records import Context, interpret
from annotation.records.panel import PANEL, company_years, panel_row
from annotation.records.tables import Sourced
from annotation.text import SectionData, tagged

PRESETS = {"fr": "desfosses", "de": "handbuch", "en": "moodys"}


def edition(language, year, markup, founded=None, status="verified", marks=None):
    text = tagged(markup)
    records = [replace(record, attributes=(marks or {}).get(at, {})) for at, record in enumerate(text.records)]
    text = replace(text, records=tuple(records))
    tagset = next(kind for kind in load_preset(PRESETS[language]).types if kind.id == "capital")
    meaning = interpret(text, tagset, Context(language, year, founded))
    return Sourced(SectionData(tagged=text, id=year, year=year, status=status), meaning)


def panel(*editions):
    names = [column.name for column in PANEL.columns]
    return {cell.year: dict(zip(names, panel_row(1, "", cell), strict=True)) for cell in company_years(editions)}


def column(rows, name="capital"):
    return {year: row[name] for year, row in rows.items()}


def years(first, *values):
    return dict(enumerate(values, first))


def test_a_full_history_is_carried_between_its_changes():
    rows = panel(
        edition(
            "fr",
            1958,
            "{[90 millions|last-amount] de [fr|currency].} {[A l'origine|ini-date], [10 millions|ini-amount]}. Porté "
            "{en [1954|chg-date] à [40 millions|chg-amount]} et {en [1956|chg-date] à [90 millions|chg-amount]}.",
            founded="1952-06-01",
        )
    )
    assert column(rows) == years(1952, 10e6, 10e6, 40e6, 40e6, 90e6, 90e6, 90e6)
    assert column(rows, "basis") == years(
        1952, "printed", "carried", "printed", "carried", "printed", "carried", "edition"
    )
    assert "date-inferred" in rows[1952]["flags"]
    assert rows[1955]["records"] == "s1958r3"


def test_changes_within_a_year_keep_their_printed_order():
    rows = panel(
        edition(
            "fr",
            1952,
            "{[30 millions|last-amount]}. Porté {en [1950|chg-date] à [50 millions|chg-amount]}, ramené "
            "{en [1950|chg-date] à [20 millions|chg-amount]} et reporté {la [même année|chg-date] à "
            "[30 millions|chg-amount]}.",
        )
    )
    assert column(rows) == years(1950, 30e6, 30e6, 30e6)


def test_an_undated_stretch_stays_empty():
    rows = panel(
        edition(
            "fr",
            1951,
            "{[80 millions|last-amount]}. {[A l'origine|ini-date], [2 millions|ini-amount]}, porté par étapes "
            "successives {à [25 millions|chg-amount] en [1948|chg-date]}, puis {en [1950|chg-date] à "
            "[80 millions|chg-amount]}.",
            founded="1944",
        )
    )
    assert column(rows) == years(1944, 2e6, None, None, None, 25e6, 25e6, 80e6, 80e6)
    assert rows[1946]["basis"] == "unknown"


def test_totals_are_derived_from_increments_and_marked():
    rows = panel(
        edition(
            "de",
            1914,
            "{[M.|currency] [1 300 000|last-amount]}. {[Urspr.|ini-date] [M.|currency] [1 000 000|ini-amount]}, erhöht "
            "{[1910|chg-date] um [M.|currency] [500 000|cap-incr]}, herabgesetzt "
            "{lt. G.-V. v. [3./5. 1912|chg-date] um [M.|currency] [200 000|cap-decr]}.",
            founded="1908",
        )
    )
    assert column(rows) == years(1908, 1e6, 1e6, 1.5e6, 1.5e6, 1.3e6, 1.3e6, 1.3e6)
    assert [rows[year]["basis"] for year in (1910, 1912)] == ["derived", "derived"]
    assert rows[1910]["records"] == "s1914r2; s1914r3"


def test_new_francs_are_a_marked_break_with_old_ones_restated_beside_them():
    rows = panel(
        edition(
            "fr",
            1962,
            "{[4.500.000|last-amount] [NF|currency]}. Porté {en [1958|chg-date] à [300 millions|chg-amount] de "
            "[fr|currency].} et {en [1960|chg-date] à [4.500.000|chg-amount] [NF|currency]}.",
        )
    )
    assert column(rows) == years(1958, 300e6, 300e6, 4.5e6, 4.5e6, 4.5e6)
    assert column(rows, "capital_restated") == years(1958, 3e6, 3e6, 4.5e6, 4.5e6, 4.5e6)
    assert column(rows, "currency_break") == years(1958, 0, 0, 1, 0, 0)


def test_mark_is_never_converted_nor_carried_past_its_end():
    rows = panel(
        edition(
            "de",
            1927,
            "{[RM|currency] [600 000|last-amount]}. Erhöht {[1922|chg-date] auf "
            "[M.|currency] [12 000 000|chg-amount]}, umgestellt {[1925|chg-date] auf "
            "[RM|currency] [600 000|chg-amount]}.",
        )
    )
    assert column(rows) == column(rows, "capital_restated") == years(1922, 12e6, 12e6, None, 6e5, 6e5, 6e5)
    assert column(rows, "currency_break") == years(1922, 0, 0, 0, 1, 0, 0)


def test_editions_that_disagree_are_marked_and_the_verified_one_wins():
    history = "Porté {en [1950|chg-date] à [%s|chg-amount]}, {en [1952|chg-date] à [9 millions|chg-amount]}."
    rows = panel(
        edition("fr", 1953, history % "5 millions"), edition("fr", 1955, history % "6 millions", status="accepted")
    )
    assert column(rows) == years(1950, 5e6, 5e6, 9e6)
    assert column(rows, "conflict") == years(1950, 1, 1, 0)
    assert rows[1950]["other_values"] == "6000000 old-franc (s1955r1)"
    assert rows[1952]["records"] == "s1953r2; s1955r2"


def test_a_change_after_an_edition_went_to_press_is_no_conflict():
    first = "Porté {en [1953|chg-date] à [5 millions|chg-amount]}"
    rows = panel(
        edition("fr", 1954, f"{{[5 millions|last-amount]}}. {first}."),
        edition(
            "fr",
            1955,
            f"{{[8 millions|last-amount]}}. {first}, {{en [novembre 1954|chg-date] à [8 millions|chg-amount]}}.",
        ),
    )
    assert column(rows) == years(1953, 5e6, 8e6, 8e6)
    assert not any(column(rows, "conflict").values())


def test_only_this_companys_issued_and_effected_capital_counts():
    rows = panel(
        edition(
            "de",
            1910,
            "{[M.|currency] [900 000|last-amount]}. Erhöht {[1906|chg-date] auf [M.|currency] [900 000|chg-amount]}; "
            "{[1907|chg-date] beschlossen auf [M.|currency] [2 000 000|chg-amount]}, nicht geschehen; genehmigt "
            "{[1908|chg-date] bis [M.|currency] [3 000 000|chg-amount]}. Die Tochter erhöhte {[1909|chg-date] auf "
            "[M.|currency] [50 000|chg-amount]}.",
            marks={2: {"step": "resolved"}, 3: {"capital": "authorised"}, 4: {"company": "another company's"}},
        )
    )
    assert column(rows) == years(1906, 9e5, 9e5, 9e5, 9e5, 9e5)


def test_nothing_is_carried_between_editions_that_give_no_history():
    rows = panel(*(edition("de", year, "{[RM|currency] [20 000.—|last-amount]}") for year in (1934, 1937)))
    assert column(rows) == years(1934, 20000, None, None, 20000)


def test_nothing_is_carried_towards_a_present_capital_that_the_history_does_not_reach():
    rows = panel(
        edition("fr", 1953, "{[7 millions|last-amount]}. Porté {en [1950|chg-date] à [5 millions|chg-amount]}.")
    )
    assert column(rows) == years(1950, 5e6, None, None, 7e6)
    assert "failed:last-change" in rows[1953]["flags"]


def test_an_unreadable_or_undated_step_ends_the_carrying():
    rows = panel(
        edition(
            "fr",
            1950,
            "Porté {en [1940|chg-date] à [1 million|chg-amount]}, {en [1942|chg-date] à [2.0G0.00|chg-amount]}, "
            "{en [1944|chg-date] à [3 millions|chg-amount]}, puis {à [4 millions|chg-amount]} et "
            "{en [1947|chg-date] à [5.000.000,50|chg-amount]}.",
        )
    )
    assert column(rows) == years(1940, 1e6, 1e6, None, None, 3e6, None, None, Decimal("5000000.50"))
    assert "undated-step-follows" in rows[1944]["flags"]


def test_an_increment_after_an_undated_stretch_is_worked_back_from_the_present():
    rows = panel(
        edition(
            "de",
            1912,
            "{[M.|currency] [2 000 000|last-amount]}. {[Urspr.|ini-date] [M.|currency] [300 000|ini-amount]}, mehrfach "
            "erhöht, zuletzt {[1910|chg-date] um [M.|currency] [500 000|cap-incr]}.",
            founded="1907",
        )
    )
    assert column(rows) == years(1907, 3e5, None, None, 2e6, 2e6, 2e6)


def test_a_sum_that_does_not_reach_the_present_is_flagged_and_not_carried():
    rows = panel(
        edition(
            "de",
            1912,
            "{[M.|currency] [2 000 000|last-amount]}. {[Urspr.|ini-date] [M.|currency] [300 000|ini-amount]}, "
            "erhöht {[1908|chg-date] um [100 000|cap-incr]} u. {[1910|chg-date] um [400 000|cap-incr]}.",
            founded="1907",
        )
    )
    assert column(rows) == years(1907, 3e5, 4e5, None, 8e5, None, 2e6)
    assert "unconfirmed-sum" in rows[1910]["flags"]


def test_nothing_is_carried_up_to_a_figure_that_only_says_where_the_capital_stood():
    markup = "Porté {en [1938|chg-date] à [9.000|chg-amount]}. Capital {en [1941|chg-date], [40.000|chg-amount]}."
    assert column(panel(edition("fr", 1962, markup))) == years(1938, 9000, None, None, 40000)


def test_nothing_is_carried_from_a_date_that_is_out_of_order():
    steps = ((1948, 21), (1945, 42), (1950, 63))
    rows = panel(
        edition("fr", 1962, " ".join(f"{{[{year}|chg-date] à [{level}|chg-amount]}}" for year, level in steps))
    )
    assert column(rows) == years(1945, 42, None, None, 21, None, 63)
    assert "failed:date-order" in rows[1945]["flags"]
