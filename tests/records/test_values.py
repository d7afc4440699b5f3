from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.records import default_currencies, read_typed, read_value
from annotation.records.words import fold

quickly = settings(max_examples=150, derandomize=True, deadline=None, database=None)
CASES = {
    ("amount", "fr", 1962): {
        "3.150 millions": "3150000000",
        "2,25 millions": "2250000",
        "2 millions et demi": "2500000",
        "2 milliards 47 millions 500.000 fr.": "2047500000",
        "810 mil- lions de fr.": "810000000",
        "90 miilions": "90000000",
        "52.6 25.000": "52625000",
        "cinq cent mille francs": "500000",
        "2 fr. 50": "2.5",
        "1 million 500": None,
        "1.35O millions": None,
        "700.00": None,
        "48.00.000": None,
        "1.400 M.": None,
        "100-200": None,
        "millions": None,
    },
    ("amount", "de", 1937): {
        "RM 240 000.—": "240000",
        "31. 1800000": "1800000",
        "1714285.71": "1714285.71",
        "1 1/2 Mill.": "1500000",
        "TDM 3 600": "3600000",
        "RM 700 0000.—": None,
        "500 Kuxe": None,
    },
    ("amount", "en", 1928): {"$12,500,000.00": "12500000", "$1.75 billion": "1750000000", "$7,50": None},
    ("amount", "zh", 2017): {"3,456.78万元": "34567800", "一点五亿元": "150000000", "几百万元": None},
    ("count", "fr", 1962): {"1.250.000 actions": "1250000", "4,5": None},
    ("date", "fr", 1962): {
        "ler sep- tembre 1 958": "1958-09-01",
        "sept. 1953": "1953-09",
        "courant 1957": "1957",
        "16 jui 1925": None,
        "2O mars 1920": None,
        ". janvier 1960": None,
        "29 février 1900": None,
        "1946-1947": None,
    },
    ("date", "de", 1914): {"17./6. 1898": "1898-06-17", "9.11. 1901": None, "11./1. 06": None},
    ("date", "de", 1965): {"9.11. 1901": "1901-11-09"},
    ("date", "en", 1928): {"Mch. 8, 1899": "1899-03-08", "12/31/1926": "1926-12-31", "3/4/1921": None},
    ("date", "zh", 2017): {"二〇一六年十二月三十一日": "2016-12-31", "6月1日": None},
    ("duration", "fr", 1962): {
        "quatre-vingt-dix-neuf ans": "99",
        "75 an- nées": "75",
        "50 ans et 6 mois": "50.5",
        "9g ans": None,
        "2043": None,
    },
    ("currency", "fr", 1955): {"frs": "old-franc", "fr. C. F. A.": "CFA", "francs belges": "BEF", "actions": None},
}


@pytest.mark.parametrize(("kind", "language", "year"), CASES)
def test_a_string_gives_its_value_or_none_where_it_could_be_read_in_two_ways(kind, language, year):
    cases = CASES[kind, language, year]
    assert {printed: read_value(printed, kind, language, year) for printed in cases} == cases


@quickly
@given(st.integers(1, 10**18), st.sampled_from([("fr", "."), ("de", " "), ("de", "."), ("en", ",")]))
def test_any_whole_number_is_read_back_exactly(number, manner):
    language, separator = manner
    assert read_value(f"{number:,}".replace(",", separator), "amount", language) == str(number)


@quickly
@given(
    st.lists(st.sampled_from([*"0159 .,-/'—½²٣年万点零$M\n", "millions", "mai", "ans", "mois", "er"]), max_size=10),
    st.sampled_from(["fr", "de", "en", "zh", ""]),
)
def test_noise_gives_a_well_formed_value_or_none(pieces, language):
    for kind in ("amount", "count", "duration", "date"):
        value = read_value("".join(pieces), kind, language)
        assert value is None or (value[:4].isdigit() if kind == "date" else Decimal(value).is_finite())


def test_a_typed_value_may_be_written_as_a_value_or_as_the_book_would():
    assert [read_typed(typed, "amount", "fr") for typed in ("1250.50", "1.250,50", "beaucoup")] == ["1250.5"] * 2 + [
        None
    ]
    assert [read_typed(typed, "date", "fr") for typed in ("1951-03", "mars 1951", "1951-13")] == ["1951-03"] * 2 + [
        None
    ]


def test_a_form_that_names_one_currency_is_listed_for_no_other():
    for unit in default_currencies():
        others = [other for other in default_currencies() if other is not unit]
        elsewhere = {fold(form) for other in others for form in (*other.forms, *other.shared, *other.misread)}
        assert not elsewhere & set(map(fold, unit.forms)), unit.code
