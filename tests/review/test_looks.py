"""What the screen shows."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.models import Draft, Lease, Revision
from tests.factories import verified_section
from tests.review.scans import LONG, scanned_section


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    return [(one["id"], [node["target"] for node in one["nodes"]][:3]) for one in serious]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_long_section_fits_a_small_screen_and_is_accessible(project, historian, desk_at, scheme):
    verified_section(project, "Porté {en [1930|chg-date] à [500|chg-amount]}", historian)
    section = scanned_section(project, LONG)
    assert len(section.text) > 3000
    desk = desk_at(section, color_scheme=scheme)
    desk.press("ArrowUp", "ArrowUp")
    for part in ("#scan .selected", "#text .selected", "#tables .selected", "footer .primary", ".tools >> text=Join"):
        expect(desk.page.locator(part)).to_be_in_viewport()
    expect(desk.page.locator("#tables tbody tr")).to_have_count(15)
    assert serious_violations(desk.page) == []
    for key in ("?", "Shift+S") if scheme == "light" else ("Shift+F", "Shift+R"):
        desk.press(key)
        desk.page.wait_for_selector("dialog[open] h2")
        assert serious_violations(desk.page) == []
        desk.press("Escape")


def test_pointing_lights_text_scan_and_table_and_the_scan_follows_a_correction(project, desk_at):
    desk = desk_at(
        scanned_section(
            project,
            "Porte {en [1949|chg-date] par apport de divers immeubles et de titres a [500|chg-amount]}",
            top=1200,
        )
    )
    page = desk.page
    expect(page.locator("#scan figcaption")).to_have_text("p. 13")
    desk.click("Porte")
    desk.press("e", "e", "s", "Enter")
    desk.word("Portees").wait_for()
    start = "Portees en 1949 par apport de divers immeubles et de titres a 500".index("500")
    for pane in ("#text .word", "#scan rect", "#tables .value"):
        page.hover("h1")
        page.hover(f"{pane}[data-start='{start}']")
        assert (
            page.locator(".word.lit, rect.lit, .value.lit").evaluate_all("all => all.map(one => +one.dataset.start)")
            == [start] * 3
        )

    width = page.locator("#scan canvas").first.bounding_box()["width"]
    desk.press("z")
    assert page.locator("#scan canvas").first.bounding_box()["width"] > 2 * width
    desk.press("z", "Shift+Z")
    expect(page.locator("#scan svg").first).to_have_attribute("viewBox", "0 0 900 1300")


def test_a_tag_in_a_line_of_chinese_lights_only_its_own_characters_on_the_scan(project, desk_at):
    page = desk_at(scanned_section(project, "于10日[增资|chg-date]五万")).page
    expect(page.locator("#scan rect")).to_have_count(3)
    frames = page.locator("#scan rect").evaluate_all("all => all.map(one => one.x.baseVal.value)")
    assert (frames[1] - frames[0]) / (frames[2] - frames[1]) == pytest.approx(3 / 2, abs=0.01)
    expect(page.locator("#scan rect.tagged")).to_have_attribute("data-start", "4")


def test_a_viewer_reads_but_changes_nothing(project, viewer, desk_at):
    desk = desk_at(scanned_section(project, "Capital [500|last-amount] fr."), viewer)
    desk.click("500")
    desk.press("4", "Shift+ArrowRight", "Delete", "e", "Enter", "Shift+U")
    expect(desk.page.get_by_text("Nobody has saved this section yet.")).to_be_visible()
    assert desk.tags() == [["500", "last-amount"]]
    expect(desk.page.get_by_role("button", name="Save and go on")).to_be_hidden()
    assert not (Revision.objects.exists() or Draft.objects.exists() or Lease.objects.exists())


def test_the_first_load_is_under_300_kb(project, desk_at):
    page = desk_at(scanned_section(project, LONG)).page
    loaded = page.evaluate("performance.getEntries().map(one => [one.name, one.decodedBodySize ?? 0])")
    assert 50_000 < sum(size for name, size in loaded if not name.endswith(".jpg")) < 300_000
