"""Nothing is lost, and the screen never claims a save that did not happen."""

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.models import Draft, Revision, Section
from tests.factories import suggested_section
from tests.review.desk import Desk, tags

MARKUP = "Capital [500|chg-amount] fr."
RELABELLED = [["500", "last-amount"]]


def relabel(desk, key="1"):
    desk.click("500")
    desk.press(key)


def queue_of(project, count):
    return [suggested_section(project, MARKUP, company=f"Company {number}") for number in range(count)]


def test_a_draft_survives_a_reload_and_a_change_of_computer_but_is_not_a_save(project, desk_at):
    [section] = queue_of(project, 1)
    desk = desk_at()
    relabel(desk)
    desk.page.reload()
    desk.shows(section)
    assert desk.tags() == RELABELLED
    desk.status("draft")
    assert not Revision.objects.exists()

    elsewhere = desk_at(section)
    assert elsewhere.tags() == RELABELLED
    assert tags(elsewhere.save().tagged) == [("500", "last-amount")]
    assert not Draft.objects.exists()
    expect(elsewhere.page.get_by_text("Nothing is waiting for you")).to_be_visible()


def test_without_a_connection_work_goes_on_is_called_unsaved_and_arrives_later(project, historian, browser_of):
    first, second = queue_of(project, 2)
    page = browser_of(historian)
    with page.expect_response(lambda answer: "/next/" in answer.url and not answer.json()["sheet"]):
        desk = Desk(page)  # and has fetched ahead all that there is
    desk.page.context.set_offline(True)
    relabel(desk)
    desk.press("Enter")
    desk.shows(second)
    desk.status("unsaved")
    expect(desk.page.locator("#troubles")).to_contain_text("cannot be reached")
    assert not Revision.objects.exists()

    desk.page.context.set_offline(False)
    desk.status("saved")
    assert tags(Section.objects.get(pk=first.pk).tagged) == [("500", "last-amount")]


def test_a_save_outlives_an_expired_sign_in_and_the_closing_of_the_page(project, desk_at):
    first, _ = queue_of(project, 2)
    desk = desk_at()
    Session.objects.all().delete()
    relabel(desk)
    desk.press("Enter")
    expect(desk.page.get_by_role("link", name="Sign in again")).to_be_visible()

    desk.page.on("dialog", lambda warning: warning.accept())
    desk.page.goto("/review/")
    desk.page.fill("[name=username]", "hugo")
    desk.page.fill("[name=password]", "secret")
    desk.press("Enter")
    desk.status("saved")
    assert tags(Section.objects.get(pk=first.pk).tagged) == [("500", "last-amount")]


def test_a_save_whose_answer_is_lost_or_forged_by_a_proxy_is_stored_exactly_once(project, desk_at):
    queue_of(project, 2)
    desk = desk_at()

    def swallow(route):
        route.fetch()
        route.fulfill(body="<p>Welcome to the hotel</p>", content_type="text/html")

    desk.page.route("**/save/", swallow, times=1)
    desk.press("Enter")
    desk.status("unsaved")
    desk.page.evaluate("dispatchEvent(new Event('online'))")
    desk.status("saved")
    assert Revision.objects.count() == 1


def test_the_second_of_two_savers_is_told_sees_both_versions_and_loses_nothing(project, desk_at, colleague):
    [section] = queue_of(project, 1)
    first, second = desk_at(section), desk_at(section, colleague)
    expect(second.page.locator("#notices")).to_contain_text("hugo has this section open")
    relabel(first, "6")
    relabel(second)
    first.save()
    second.press("Enter")
    expect(second.page.locator("#troubles")).to_contain_text("was not saved")

    second.page.get_by_role("button", name="Open it").click()
    both = second.page.locator("#panel .differs small")
    expect(both).to_have_count(2)
    assert [gloss.get_attribute("data-gloss") for gloss in both.all()] == ["Present capital", "First capital"]
    second.press("Escape", "Enter")  # closing the comparison decides nothing
    second.page.get_by_role("button", name="Go on with mine").click()
    second.save()
    kept = [(one.author_name, tags(one.tagged)) for one in section.revisions.order_by("version")]
    assert kept == [("hugo", [("500", "ini-amount")]), ("clara", [("500", "last-amount")])]


def test_skip_flag_back_and_restore(project, desk_at):
    skipped, flagged, saved = queue_of(project, 3)
    desk = desk_at()
    desk.press("s")
    desk.shows(flagged)
    desk.press("f")
    desk.page.keyboard.type("Page torn\n")
    desk.shows(saved)
    relabel(desk)
    desk.save()
    flagged.refresh_from_db()
    assert (flagged.state, flagged.revision.note) == ("flagged", "Page torn")

    desk.press("Shift+Enter")
    desk.shows(saved)
    assert desk.save().version == 1  # looking back is no new version
    desk.press("Shift+Enter")
    desk.shows(saved)
    relabel(desk, "6")
    desk.save()
    desk.press("Shift+Enter")
    desk.shows(saved)
    desk.press("Shift+U")
    desk.page.get_by_role("button", name="Restore version 1").click()
    expect(desk.page.locator("#desk:visible #text .tag")).to_have_attribute("data-label", "last-amount")
    assert desk.save().version == 3

    desk.page.get_by_role("button", name="Return to the skipped sections").click()
    desk.shows(skipped)


def test_enter_held_down_saves_one_section(project, desk_at):
    _, second, _ = queue_of(project, 3)
    desk = desk_at()
    desk.page.keyboard.down("Enter")
    desk.shows(second)
    desk.page.keyboard.down("Enter")
    desk.status("saved")
    assert Revision.objects.count() == 1
