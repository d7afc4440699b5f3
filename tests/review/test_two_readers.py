"""Double annotation through the correction screen, from the first reading to the settled section."""

from playwright.sync_api import expect

from annotation.models import Section
from annotation.services.settling import set_share
from tests.factories import suggested_section
from tests.review.desk import tags

MACHINE = "Porté en {[1949|chg-date] à [500|chg-amount]} fr."


def test_two_people_read_blind_differ_and_settle(project, historian, colleague, desk_at):
    set_share(project.types.get(key="capital"), 1)
    suggested_section(project, MACHINE)
    first = desk_at()
    first.click("1949")
    first.press("Delete")
    assert first.save().reason == "double"
    expect(first.page.locator("#finished")).to_be_visible()

    second = desk_at(user=colleague)
    assert second.tags() == [["1949", "chg-date"], ["500", "chg-amount"]]
    assert second.save().reason == "double-differs"

    second.page.goto("/")
    second.page.get_by_role("link", name="Settle 1 difference").click()
    second.page.locator("a[href$='/settle/']").first.click()
    second.page.get_by_role("button", name="Keep this reading").first.click()
    second.page.wait_for_url("**/agreement/")
    section = Section.objects.get()
    assert (section.state, tags(section.tagged), section.revisions.count()) == ("verified", [("500", "chg-amount")], 3)
