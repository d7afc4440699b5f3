"""Working the correction screen as a person would."""

from playwright.sync_api import expect

from annotation.models import Section


class Desk:
    def __init__(self, page, section=None):
        self.page = page
        page.set_default_timeout(15_000)
        page.goto(f"/review/{section.pk}/" if section else "/review/")
        expect(page.locator("[data-section-id]")).to_be_visible(timeout=15_000)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def word(self, text, number=0):
        return self.page.locator("#text .word").get_by_text(text, exact=True).nth(number)

    def click(self, text, number=0, **options):
        self.word(text, number).click(**options)

    def drag(self, first, last):
        first.hover()
        self.page.mouse.down()
        box = last.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        self.page.mouse.up()

    def shows(self, section):
        self.page.wait_for_selector(f"[data-section-id='{section.pk}']")

    def status(self, status):
        self.page.wait_for_selector(f"#status[data-status={status}]", state="attached")

    def tags(self):
        return self.page.locator("#text .tag").evaluate_all("tags => tags.map(t => [t.textContent, t.dataset.label])")

    def save(self):
        """Press Enter, wait until the server has the section, and give it as stored."""
        shown = self.page.get_attribute("[data-section-id]", "data-section-id")
        self.press("Enter")
        self.status("saved")
        return Section.objects.get(pk=shown)


def records(tagged):
    return [[tagged.printed(tagged.spans[index]) for index in record.spans] for record in tagged.records]


def tags(tagged):
    return [(tagged.printed(span), span.label) for span in tagged.spans]
