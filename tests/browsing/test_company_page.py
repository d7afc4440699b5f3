import lxml.html
import pytest
from django.urls import reverse

from annotation.services import companies
from annotation.templatetags.workbench import amount
from tests.factories import make_document, make_section, suggested_section, verified_section


def change(year, figure, unit="fr"):
    return f"Porté {{en [{year}|chg-date] à [{figure}|chg-amount] [{unit}|currency]}}. "


@pytest.fixture
def page_of(viewer, client_of):
    def read(section):
        return lxml.html.fromstring(client_of(viewer).get(reverse("entry", args=[section.entry_id])).text)

    return read


def table(page):
    rows = page.xpath("//table[@class='capital']/tbody/tr")
    return [(row[0].text_content(), "".join(row[1].text_content().split()[:3])) for row in rows]


def lines(chart):
    """Each line as the places, across the chart, where it begins and ends."""
    paths = chart.xpath(".//path[contains(@class, 'line')]/@d")
    return [(path[1:].split()[0], path.rpartition("H")[2].partition("V")[0]) for path in paths]


def test_a_known_history_is_one_line_with_a_point_for_each_change(project, historian, page_of):
    history = change(1950, "1.000.000") + change(1953, "2.000.000") + change(1955, "4.000.000")
    page = page_of(verified_section(project, history, historian))
    [chart] = page.xpath("//figure")
    across, heights = chart.xpath(".//circle/@cx"), [int(y) for y in chart.xpath(".//circle/@cy")]
    assert lines(chart) == [(across[0], across[2])]
    assert heights[1] - heights[2] == pytest.approx(2 * (heights[0] - heights[1]), abs=1)
    assert chart.xpath(".//circle/@class") == ["sure"] * 3
    assert [years for years, _ in table(page)] == ["1950", "1951–1952", "1953", "1954", "1955"]
    assert table(page)[1] == ("1951–1952", "1000000")


def test_no_line_crosses_an_undated_stretch(project, historian, page_of):
    history = change(1920, "1.000.000") + "Après plusieurs augmentations, " + change(1950, "9.000.000").lower()
    page = page_of(verified_section(project, history, historian))
    assert lines(page) == []
    assert len(page.xpath("//rect[@class='unknown']")) == 1
    assert table(page)[1] == ("1921–1949", "Notknown")


def test_no_line_joins_two_years_with_an_undated_change_between(project, historian, page_of):
    history = change(1950, "1.000.000") + "Puis {à [2.000.000|chg-amount] [fr|currency]}. " + change(1951, "3.000.000")
    assert lines(page_of(verified_section(project, history, historian))) == []


def test_each_currency_has_a_chart_of_its_own(project, historian, page_of):
    history = change(1958, "100.000.000") + change(1960, "2.000.000", "NF")
    page = page_of(verified_section(project, history, historian))
    old, new = page.xpath("//figure")
    assert [title.text[:4] for title in new.xpath(".//title")] == ["1960"]
    assert "NF" not in old.text_content() and lines(new) == []
    assert "The currency changes." in page.text_content()


def test_a_machines_unreviewed_figures_do_not_look_known(project, page_of):
    page = page_of(suggested_section(project, change(1950, "1.000.000") + change(1953, "900.000.000")))
    assert page.xpath("//circle/@class") == ["doubtful"] * 2
    assert page.xpath("//path[contains(@class, 'line')]/@class") == ["line doubtful"]
    assert "Unreviewed." in page.text_content() and "logarithmic" in page.text_content()


def test_other_editions_are_linked_and_their_disagreement_is_shown(project, historian, page_of):
    first = verified_section(project, change(1950, "1.000.000"), historian)
    second = verified_section(project, change(1950, "7.000.000"), historian, document=make_document(project, year=1963))
    companies.issue_numbers(project)
    companies.join(*project.companies.all(), historian)
    page = page_of(first)
    assert reverse("entry", args=[second.entry_id]) in page.xpath("//a/@href")
    assert f"The edition of 1962 gives {amount(1_000_000)}" in page.text_content()
    assert page.xpath("//circle/@class") == ["doubtful"]


def test_an_entry_without_figures_shows_its_text_as_text(project, page_of, outsider, client_of):
    section = make_section(project, "<i>Siège</i> à Nevers", company="<b>Forges</b>")
    page = page_of(section)
    assert page.xpath("//h1/text()") == ["<b>Forges</b>"] and "<i>Siège</i> à Nevers" in page.text_content()
    assert not page.xpath("//figure")
    assert client_of(outsider).get(reverse("entry", args=[section.entry_id])).status_code == 404
