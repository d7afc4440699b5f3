"""From upload to export in Chromium, with the real server, workers and Tesseract. The book is invented."""

import csv

import pytest
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from tests.review.desk import Desk
from tests.running import PASSWORD, started

SCAN = [
    (54, "Ahlenbrock & Tewes GmbH,"),
    (36, "Wesselrode, Kanalweg 8."),
    (36, "Fernruf: 412."),
    (36, "Fabrikationsprogramm: Pumpen und Wasserwerke."),
    (36, "Kapital: RM 360 000."),
    (36, "Gefolgschaft: 140 Arbeiter, 22 Angestellte."),
]
TYPED = """Weidlinger Waagenfabrik A.-G.,
Weidling, Am Anger 3.
Gründung: 1869.
Kapital: RM 1 250 000.—.

Zschornack & Sohn G. m. b. H.,
Lindenau, Mühlweg 2.
Gründung: 1904.
Kapital: RM 4S 000.—.
"""


@pytest.fixture
def book(tmp_path):
    scan = Image.new("L", (1400, 900), "white")
    for number, (size, line) in enumerate(SCAN):
        ImageDraw.Draw(scan).text((120, 240 + 62 * number), line, font=ImageFont.load_default(size), anchor="ls")
    scan.save(tmp_path / "1.png")
    (tmp_path / "2.txt").write_text(TYPED, encoding="utf-8")
    (tmp_path / "3.pdf").write_bytes(b"%PDF-1.4 and no more")
    return [tmp_path / name for name in ("1.png", "2.txt", "3.pdf")]


@pytest.fixture
def page(chromium, tmp_path):
    with started(tmp_path) as (server, address), chromium.new_context(base_url=address) as context:
        page = context.new_page()
        page.goto("/")
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{address}/")
        yield page
    assert server.returncode == 0


def test_a_newcomer_corrects_the_demo_then_takes_a_book_from_upload_to_export(page, book):
    desk = Desk(page)
    first = page.get_attribute("[data-section-id]", "data-section-id")
    desk.press("Enter")
    desk.status("saved")
    expect(page.locator("[data-section-id]")).not_to_have_attribute("data-section-id", first)

    page.goto("/projects/new/")
    page.get_by_label("Name").fill("Maschinenbau")
    page.locator("[value=handbuch]").check()
    page.get_by_role("button", name="Create the project").click()
    project = page.url.removesuffix("documents/")
    page.locator("[type=file]").set_input_files(book)
    page.get_by_label("Title").fill("Handbuch")
    page.get_by_label("Edition year").fill("1937")
    page.get_by_role("button", name="Upload and read").click()
    expect(page.locator("main")).to_contain_text("3.pdf", timeout=60_000)

    page.goto(project)
    expect(page.get_by_role("link", name="Correct the next section")).to_be_visible(timeout=90_000)
    expect(page.locator("#overview[hx-get]")).to_have_count(0, timeout=90_000)
    page.get_by_role("row", name="Capital").get_by_role("link", name="Correct").click()
    for _ in range(3):
        shown = page.locator("[data-section-id]").get_attribute("data-section-id")
        if "4S" in page.inner_text("#text"):
            correct_the_misread_amount(desk)
        desk.press("Enter")
        expect(page.locator(f"[data-section-id='{shown}']")).to_have_count(0)
    desk.status("saved")

    page.goto(f"{project}learning/")
    page.get_by_role("link", name="Capital").click()
    expect(page.locator("main")).to_contain_text("Learned from the verified sections.", timeout=90_000)

    page.get_by_role("link", name="Datasets").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download records as CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    columns = ["company", "edition", "last_amount_printed", "last_amount", "last_amount_currency", "status"]
    assert [[row[column] for column in columns] for row in rows] == [
        ["Ahlenbrock & Tewes GmbH", "1937", "360 000", "360000", "RM", "verified"],
        ["Weidlinger Waagenfabrik A.-G.", "1937", "1 250 000", "1250000", "RM", "verified"],
        ["Zschornack & Sohn G. m. b. H.", "1937", "45 000", "45000", "RM", "verified"],
    ]


def correct_the_misread_amount(desk):
    desk.press("e")
    desk.page.locator("textarea:visible").fill("RM 45 000.—.")
    desk.press("Enter")
    desk.drag(desk.word("45"), desk.word("000"))
    desk.press("1")
