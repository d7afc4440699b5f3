import csv
import io

import pytest

from annotation.models import Section, State
from tests.factories import make_document, make_section, suggested_section, verified_section

CHANGE = "Porté {en [mars 1949|chg-date] à [72.800.000|chg-amount] [fr|currency]}."


@pytest.fixture
def download(project, viewer, client_of):
    def rows(query="", **dialect):
        response = client_of(viewer).get(f"/projects/{project.pk}/records.csv?{query}")
        return list(csv.DictReader(io.StringIO(response.getvalue().decode(), newline=""), **dialect))

    return rows


def test_a_row_names_its_company_page_section_fields_status_confidence_and_model(project, download):
    suggested_section(project, CHANGE, state=State.ACCEPTED, confidence=0.9375, page_number="722")
    expected = {
        "company": "Forges de Valbrune",
        "edition": "1962",
        "page": "722",
        "section": "capital",
        "heading": "CAPITAL",
        "chg_date_printed": "mars 1949",
        "chg_date": "1949-03",
        "chg_amount_printed": "72.800.000",
        "chg_amount": "72800000",
        "chg_amount_currency": "old-franc",
        "status": "accepted",
        "confidence": "0.9375",
        "model": "capital-1",
        "passage": "Porté en mars 1949 à 72.800.000 fr.",
    }
    [row] = download()
    assert {name: row[name] for name in expected} == expected


def test_unreviewed_sections_are_left_out_until_asked_for_and_then_marked(project, historian, download):
    verified_section(project, CHANGE, historian, company="Verified")
    suggested_section(project, CHANGE, company="Queued")
    assert [(row["company"], row["author"], row["flags"]) for row in download()] == [("Verified", "hugo", "")]
    rows = download("status=verified&status=queued")
    assert [(row["status"], row["flags"]) for row in rows] == [("verified", ""), ("queued", "unreviewed")]


def test_documents_can_be_chosen(project, historian, download):
    verified_section(project, CHANGE, historian)
    later = make_document(project, year=1965)
    verified_section(project, CHANGE, historian, document=later)
    assert [row["edition"] for row in download(f"document={later.pk}")] == ["1965"]
    assert download("chosen=1&status=verified") == []


def test_the_excel_variant_has_a_mark_semicolons_and_decimal_commas(project, historian, download):
    verified_section(project, "{[1.250,50|last-amount] [NF|currency]}", historian, company="=Société; 1")
    [row] = download("excel=1", delimiter=";")
    assert (row["\ufeffcompany"], row["last_amount"]) == ("'=Société; 1", "1250,5")


def test_with_nothing_verified_the_page_counts_what_is_left_out_and_says_why(project, viewer, client_of):
    suggested_section(project, CHANGE)
    suggested_section(project, CHANGE)
    Section.objects.filter(pk=make_section(project, CHANGE).pk).update(state=State.EXCLUDED)
    page = client_of(viewer).get(f"/projects/{project.pk}/datasets/")
    assert page.context["left_out"] == [("Queued for correction", 2), ("Excluded by a person", 1)]
    assert "Verify some sections first" in page.text


def test_outsiders_get_nothing_and_a_choice_that_does_not_exist_is_named(project, viewer, outsider, client_of):
    address = f"/projects/{project.pk}/records.csv"
    assert client_of(outsider).get(address).status_code == 404
    refusal = client_of(viewer).get(address + "?status=excluded")
    assert refusal.status_code == 400
    assert "excluded is not one of the available choices" in refusal.text


def test_companies_have_their_numbers_before_any_worker_has_compared_them(project, historian, download):
    for name in ("Forges de Valbrune", "Tissages d'Orcel"):
        verified_section(project, CHANGE, historian, company=name)
    assert len({int(row["company_id"]) for row in download()}) == 2
