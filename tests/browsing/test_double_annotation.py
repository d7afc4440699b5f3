import json
import random

import pytest
from django.urls import reverse
from msgspec.structs import replace

from annotation.models import Pair, Section
from annotation.records.agreement import Agreement, identical
from annotation.services import drafts, exports, queue
from annotation.services.revisions import save_revision
from annotation.services.selection import Selection, all_records
from annotation.services.settling import set_share
from annotation.text import tagged
from learning.services.training import verified_tags
from tests.factories import make_section, suggested_section

MACHINE = "Porté en 1949 à [500|chg-amount] fr."
HUGOS = "Porté en {[1949|chg-date] à [500|chg-amount]} fr."
CLARAS = "Porté en {[1949|ini-date] à [500|chg-amount]} fr."


@pytest.fixture
def section(project, historian, colleague):
    set_share(project.types.get(key="capital"), 1)
    return suggested_section(project, MACHINE)


def fresh(section):
    return Section.objects.get(pk=section.pk)


def save(section, user, markup, **options):
    drafts.submit(fresh(section), user, tagged(markup), fresh(section).version, **options)
    return fresh(section)


def published(section):
    """How often it is trained on, in a table of records, and among exported annotations, whatever is asked for."""
    states = ("verified", "queued", "flagged")
    _, rows = all_records(section.project, Selection((section.type_id,), (section.document_id,), states))
    lines = b"".join(exports.export(section.project, exports.Selection(states), "jsonl")).splitlines()
    return len(verified_tags(section.type)), len(list(rows)), len(lines)


def settle(client, section, author, button="keep", based_on=None):
    chosen = section.revisions.filter(author=author).latest("version")
    choice = {button: chosen.pk, "based_on": based_on or fresh(section).version}
    return client.post(reverse("settle", args=[section.pk]), choice, follow=True)


def test_the_first_reading_goes_to_someone_else_and_nowhere_else(project, section, historian, colleague):
    save(section, historian, HUGOS)
    assert list(queue.offered(historian, project)) == []
    assert list(queue.offered(colleague, project)) == [section]
    assert published(section) == (0, 0, 0)


def test_the_second_reader_sees_the_machines_tags_and_nothing_of_the_first(section, historian, colleague, client_of):
    save(section, historian, HUGOS, note="Private doubt")
    client = client_of(colleague)
    sheet = client.post(f"/review/{section.pk}/open/").json()
    assert sheet["stored"]["tagged"]["spans"] == [{"start": 16, "end": 19, "label": "chg-amount"}]
    assert "Private doubt" not in json.dumps(sheet)
    for page in (client.post(f"/review/{section.pk}/history/"), client.get(reverse("entry", args=[section.entry_id]))):
        assert page.status_code == 200 and "Date of change" not in page.text
    assert client.get(reverse("settle", args=[section.pk])).status_code == 404


def test_two_readings_that_agree_verify_the_section(section, historian, colleague):
    save(section, historian, HUGOS)
    assert save(section, colleague, HUGOS).state == "verified"
    assert published(section) == (1, 1, 1)


def test_saving_twice_makes_nobody_their_own_second_reader(section, historian, colleague):
    save(section, historian, CLARAS)
    assert save(section, historian, HUGOS).state == "queued"
    assert save(section, colleague, HUGOS).state == "verified"


def test_differing_readings_wait_until_one_is_kept(project, section, historian, colleague, client_of):
    save(section, historian, HUGOS)
    save(section, colleague, CLARAS)
    client = client_of(colleague)
    assert published(section) == (0, 0, 0) and not queue.offered(colleague, project)
    assert "Settle 1 difference" in client.get("/").text
    page = client.get(reverse("settle", args=[section.pk])).text
    assert "Date of change:" in page and "Date of first capital:" in page and "Capital after a change:" not in page
    settle(client, section, historian)
    assert (fresh(section).state, fresh(section).tagged) == ("verified", tagged(HUGOS))
    assert [revision.author_name for revision in section.revisions.order_by("version")] == ["hugo", "clara", "clara"]
    assert published(section) == (1, 1, 1)
    assert "settled already" in settle(client, section, colleague).text


def test_a_reading_can_be_taken_back_to_the_correction_screen(section, historian, colleague, client_of):
    save(section, historian, HUGOS)
    save(section, colleague, CLARAS)
    response = settle(client_of(historian), section, historian, "correct")
    assert response.redirect_chain[-1][0] == reverse("section", args=[section.pk])
    assert (fresh(section).state, fresh(section).tagged) == ("queued", tagged(HUGOS))
    assert save(section, historian, MACHINE).state == "verified"


def test_a_third_persons_save_has_the_last_word(section, admin, historian, colleague):
    save(section, historian, HUGOS)
    save(section, colleague, CLARAS)
    assert save(section, admin, MACHINE).state == "verified"


def test_settling_on_a_stale_page_is_refused(section, historian, colleague, client_of):
    save(section, historian, HUGOS)
    save(section, colleague, CLARAS)
    save(section, colleague, MACHINE)
    assert "look again" in settle(client_of(historian), section, historian, based_on=2).text
    assert published(section) == (0, 0, 0)


def test_giving_way_settles_a_section_but_does_not_raise_the_agreement(
    project, section, historian, colleague, client_of
):
    save(section, historian, HUGOS)
    save(section, colleague, CLARAS)
    assert save(section, colleague, HUGOS).state == "verified"
    found = client_of(historian).get(reverse("agreement", args=[project.pk])).context["figures"][0][2]
    assert (found.sections, found.identical, found.tags.share) == (1, 0, 0.5)


def test_a_flag_against_a_verification_is_a_difference(section, historian, colleague):
    save(section, historian, HUGOS)
    assert save(section, colleague, HUGOS, state="flagged", note="Blurred").reason == "double-differs"


def test_an_admin_lets_a_first_reading_stand_when_the_colleague_has_left(project, section, admin, historian, client_of):
    save(section, historian, HUGOS)
    address = reverse("release-doubles", args=[project.pk])
    assert client_of(historian).post(address).status_code == 403
    client_of(admin).post(address)
    assert (fresh(section).state, fresh(section).tagged) == ("verified", tagged(HUGOS))


def test_nothing_is_held_back_from_someone_who_works_alone(project, admin):
    set_share(project.types.get(key="capital"), 1)
    assert save(make_section(project, HUGOS), admin, HUGOS).state == "verified"


def test_about_the_chosen_share_is_drawn(project, admin, historian, viewer, client_of):
    kind = project.types.get(key="capital")
    address = reverse("double-share", args=[kind.pk])
    assert client_of(viewer).post(address, {"percent": 100}).status_code == 403
    for percent in (25, 101):
        client_of(admin).post(address, {"percent": percent})
    random.seed(0)
    for _ in range(60):
        save_revision(make_section(project, "Texte"), historian, tagged("Texte"), 0)
    assert 6 <= Pair.objects.count() <= 25  # three standard deviations around 15


def test_digits_links_and_attributes_count_as_differences_but_mended_prose_does_not():
    one = tagged(HUGOS)
    marked = replace(one, records=(replace(one.records[0], attributes={"step": "resolved"}),))
    assert identical(tagged(HUGOS.replace("Porté", "Poorte")), one)
    for other in (tagged(HUGOS.replace("500", "600")), replace(one, records=()), marked):
        assert not identical(one, other) and not identical(other, one)


def test_agreement_figures():
    found = Agreement()
    found.add(tagged("{[a|x] [b|x] [c|y]} d e"), tagged("{[a|x] [b|x]} c d e"))
    assert (found.tags.share, found.links.share) == (4 / 5, 2 / 4)
    assert {label: overlap.share for label, overlap in found.labels.items()} == {"x": 1, "y": 0}
    # Four words in five agree; by chance (2×2 + 1×0 + 2×3) in 25 would.
    assert found.kappa == pytest.approx((0.8 - 0.4) / (1 - 0.4))
