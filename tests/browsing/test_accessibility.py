"""axe on every page of the product, light and dark.

A page that a link leads to is found by itself. For any other, add its address to `starts`.
"""

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.contrib.auth.models import User
from django.db import connection
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Pair
from tests.browsing.tour import furnish, page_templates, walk
from workbench.accounts import password_link

DIALOGS = ["help", "similar", "history", "source", "flag"]  # of the correction screen
RUN = """async (options) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], ...options });
  return violations.map(({ id, impact, nodes }) => `${impact} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""


def faults_of(page):
    """What axe finds, of any gravity. Only colours differ in the dark, so only they are judged again."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    page.emulate_media(color_scheme="dark")
    dark = page.evaluate(RUN, {"runOnly": ["color-contrast", "link-in-text-block"]})
    page.emulate_media(color_scheme="light")
    too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return page.evaluate(RUN, {}) + [f"in the dark, {fault}" for fault in dark] + ["scrolls sideways"] * too_wide


@pytest.mark.django_db(transaction=True)
def test_axe_finds_no_fault_on_any_page(project, admin, viewer, client_of, browser_of):
    User.objects.filter(pk=admin.pk).update(is_superuser=True)
    furnish(project, admin)
    later, first = project.documents.last(), project.sections.filter(state="verified").earliest("position")
    starts = [
        "/",
        "/nowhere/",
        reverse("login"),
        password_link(User.objects.create_user("newcomer")),
        reverse("sections", args=[project.pk], query={"q": "millions"}),
        reverse("entry", args=[first.entry_id]),
        reverse("page-viewer", args=[first.document_id, first.page], query={"section": first.pk}),
        reverse("page-viewer", args=[later.pk, 0]),
        reverse("tables", args=[later.pk]),
        reverse("new-dataset", args=[project.pk]),
        reverse("settle", args=[Pair.objects.get().pk]),
    ]
    tours = {admin: walk(client_of(admin), starts)}
    refused = reverse("people", args=[project.pk])
    tours[viewer] = {refused: {template.name for template in client_of(viewer).get(refused).templates}}
    reached = {name for pages in tours.values() for templates in pages.values() for name in templates}
    assert page_templates() - reached == set(), "no address in this test leads to these pages"

    if connection.vendor != "sqlite":
        return  # every page has been served; axe would only see the same HTML again

    faults = {}
    for user, pages in reversed(tours.items()):
        page = browser_of(user, reduced_motion="reduce")
        for address in pages:
            page.goto(address)
            page.wait_for_selector("h1", state="attached")  # some pages are drawn by a script
            expect(page.locator(".htmx-request")).to_have_count(0, timeout=30_000)
            faults[address] = faults_of(page)
    page.goto(reverse("section", args=[first.pk]))
    for command in DIALOGS:
        page.click(f"[data-command={command}]")
        page.wait_for_selector("dialog[open]")
        faults[command] = faults_of(page)
        page.keyboard.press("Escape")
    report = "\n".join(f"{place}: {fault}" for place, found in faults.items() for fault in found)
    assert not report, report
