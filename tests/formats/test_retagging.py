import datetime
import json

import pytest
from django.core.management import CommandError, call_command

from annotation.formats import jsonl
from annotation.formats.source import Source
from tests.formats.samples import groups, lines, printed, workbook

FORGES = "Porté le 3 mai 1951 à 5 millions, puis en 1954 à 72.800.000 fr."


@pytest.fixture
def retag(file_of, capfd):
    """The command's sections."""

    def run(sections, name, table, preset="desfosses", kind="capital"):
        given = file_of("sections.jsonl", lines(*sections))
        call_command("retag", given, "--values", file_of(name, table), "--preset", preset, "--type", kind)
        return list(jsonl.read(Source(file_of("out.jsonl", capfd.readouterr().out))))

    return run


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("a.csv", "company,chg-date,chg-amount\nForges Müller,3 mai 1951,5 millions\nForges Müller,1954,72.800.000\n"),
        ("a.csv", "Société;Date of change;Capital after a change\nFORGES MULLER;1951-05-03;5000000\n;1954;7,28E+07\n"),
        (
            "a.csv",
            "id,record,label,value\n7.0,b,chg-date,1954\n7,a,chg-date,03/05/1951\n"
            "7,b,chg-amount,72 800 000\n7,a,chg-amount,5000000\n",
        ),
        (
            "a.xlsx",
            workbook(["id", "chg-date", "chg-amount"], [7, datetime.date(1951, 5, 3), 5e6], [7, 1954, 72_800_000]),
        ),
    ],
    ids=["as printed", "as a French spreadsheet has them", "a row per value", "typed cells"],
)
def test_values_are_found_by_their_words_or_by_equal_value(retag, name, table):
    sections = [{"id": 6, "company": "Mines du Nord", "text": FORGES}]
    sections.append({"id": 7, "company": "Forges Müller", "text": FORGES})
    (section,) = retag(sections, name, table)
    assert (section.id, section.status) == (7, "accepted")
    assert [words for words, _ in printed(section.tagged)] == ["3 mai 1951", "5 millions", "1954", "72.800.000"]
    assert groups(section.tagged) == [[0, 1], [2, 3]]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Porté à 500 fr., puis ramené à 500 fr.", "found more than once"),
        ("Porté à 600 fr.", "not found"),
        ("Porté à 500 millions.", "found only roughly"),
    ],
)
def test_a_value_found_twice_or_not_at_all_goes_to_review(retag, text, doubt):
    (section,) = retag([{"id": 1, "text": text}], "a.csv", "id,chg-amount\n1,500\n")
    assert (section.status, section.extra["review"]) == ("queued", [f"chg-amount “500”: {doubt}"])


@pytest.mark.parametrize("value", ["99", "99 ans"])
def test_a_duration_is_tagged_with_its_unit_and_no_more(retag, value):
    sections = [{"id": 1, "text": "Durée : 99 ans à dater de ce jour."}]
    (section,) = retag(sections, "a.csv", f"id,ini-period\n1,{value}\n", kind="constitution")
    assert printed(section.tagged) == [("99 ans", "ini-period")]


def test_one_date_may_serve_two_rows(retag):
    table = "id,chg-date,chg-amount\n1,1949,500\n1,1949,800\n"
    (section,) = retag([{"id": 1, "text": "Porté en 1949 à 500 puis à 800 fr."}], "a.csv", table)
    assert groups(section.tagged) == [[0, 1], [0, 2]]


def test_a_row_keeps_to_its_edition(retag):
    sections = [{"company": "Forges", "year": year, "text": "Capital 500 fr."} for year in (1961, 1962)]
    assert [section.year for section in retag(sections, "a.csv", "company,year,last-amount\nForges,1962,500")] == [1962]


def test_ccks_records_are_found_in_the_notice_of_that_company(retag):
    change = {"离职高管姓名": "韩景舟", "离职高管性别": "先生", "离职高管职务": "监事", "继任者姓名": ""}
    table = json.dumps({"000999-远帆-公告": {"证券代码": "000999", "证券简称": "远帆", "人事变动": [change]}})
    notice = {"company": "远帆", "text": "韩景舟先生申请辞去监事职务。"}
    (section,) = retag([notice], "a.json", table, "announcements", "personnel-change")
    assert printed(section.tagged) == [("韩景舟", "leaver-name"), ("先生", "leaver-sex"), ("监事", "leaver-post")]
    assert groups(section.tagged) == [[0, 1, 2]]


def test_a_table_that_fits_no_section_says_which_rows(retag):
    with pytest.raises(CommandError, match=r"a\.csv, row 2: Tramways"):
        retag([{"company": "Forges", "text": FORGES}], "a.csv", "company,chg-date\nTramways,1954\n")
