import io
import zipfile

import lxml.html
import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from annotation.models.sections import as_json
from annotation.reading.page import Line, Page, Table, Word
from annotation.text import WordBox
from annotation.text.outlines import outline
from tests.factories import make_document, make_section

TABLE = Table((0, 0, 9, 9), [["姓名", "持股"], ["=1+1", "1,000"]])


def add_page(document, index, image=True, words="Texte lu", tables=()):
    content = Page([Line([Word(word) for word in words.split()])], tables=list(tables))
    facts = {"source": {}, "read": True, "number": str(101 + index), "width": 400, "height": 600}
    page = document.pages.create(index=index, data=as_json(content), **facts)
    if image:
        stream = io.BytesIO()
        Image.new("L", (400, 600), 240).save(stream, "JPEG")
        page.image.save("page.jpg", ContentFile(stream.getvalue()))


@pytest.fixture
def book(project):
    document = make_document(project)
    for index in range(3):
        add_page(document, index)
    return document


@pytest.fixture
def overleaf(project, book):
    """A section that begins at the foot of the first page, and ends at the head of the second."""
    boxes = [WordBox(0, 5, 0, 20, 500, 120, 520), WordBox(6, 11, 1, 20, 40, 100, 60)]
    return make_section(project, "Début suite", boxes=boxes, page=0)


@pytest.fixture
def get(viewer, client_of):
    return lambda name, *args, **query: client_of(viewer).get(reverse(name, args=args), query)


def test_a_section_is_outlined_on_each_page_that_it_stands_on(book, overleaf, get):
    pages = [lxml.html.fromstring(get("page-viewer", book.pk, index).text) for index in range(3)]
    assert [page.xpath("//polygon/@points") for page in pages] == [
        ["20,500 120,500 120,520 20,520"],
        ["20,40 100,40 100,60 20,60"],
        [],
    ]


def test_an_outline_leaves_out_the_neighbours_on_its_first_and_last_lines():
    run = [WordBox(0, 1, 0, 60, 0, 100, 10), WordBox(2, 3, 0, 0, 12, 100, 22), WordBox(4, 5, 0, 0, 24, 30, 34)]
    assert outline(run) == [(0, 10), (60, 10), (60, 0), (100, 0), (100, 24), (30, 24), (30, 34), (0, 34)]


def test_a_page_without_an_image_shows_its_text(project, get):
    document = make_document(project)
    add_page(document, 0, image=False, words="<b>Kapital:</b> RM 80 000")
    page = lxml.html.fromstring(get("page-viewer", document.pk, 0).text)
    assert "<b>Kapital:</b> RM 80 000" in page.text_content() and not page.xpath("//main//img")


def test_a_printed_number_leads_to_its_page(book, get):
    assert get("page-viewer", book.pk, 0, number="103").url == reverse("page-viewer", args=[book.pk, 2])
    assert "No page with the printed number “7”" in get("page-viewer", book.pk, 0, number="7").text
    assert get("page-viewer", book.pk, 3).status_code == 404


def test_tables_are_shown_and_exported_with_no_cell_a_formula(project, get):
    document = make_document(project)
    add_page(document, 0, image=False, words='"tables":[{')
    add_page(document, 1, image=False, tables=[TABLE, TABLE])
    assert [page.index for page in get("tables", document.pk).context["pages"]] == [1]
    assert "<td>姓名</td>" in get("page-viewer", document.pk, 1).text
    expected = '\ufeff姓名,持股\r\n\'=1+1,"1,000"\r\n'.encode()
    assert get("table-csv", document.pk, 1, 2).getvalue() == expected
    assert get("table-csv", document.pk, 1, 3).status_code == 404
    archive = zipfile.ZipFile(io.BytesIO(get("tables-zip", document.pk).getvalue()))
    assert {name: archive.read(name) for name in archive.namelist()} == {
        "page-0002-table-1.csv": expected,
        "page-0002-table-2.csv": expected,
    }


def test_an_outsider_sees_no_page_and_no_table(book, outsider, client_of):
    add_page(book, 3, tables=[TABLE])
    for name, *args in [("page-viewer", 3), ("table-csv", 3, 1), ("tables",), ("tables-zip",)]:
        assert client_of(outsider).get(reverse(name, args=[book.pk, *args])).status_code == 404


def test_a_citation_lights_its_section_and_arrow_keys_turn_the_page(book, overleaf, viewer, browser_of):
    page = browser_of(viewer)
    page.goto(reverse("cited", args=[overleaf.pk]))
    expect(page.locator("svg .cited polygon")).to_be_in_viewport()
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**/pages/1/")
    page.locator("polygon").hover()
    expect(page.locator("li.lit")).to_contain_text("Début suite")
