import pytest
from playwright.sync_api import expect

from annotation.models import Audit, Job
from annotation.services.jobs import run_pending
from annotation.services.revisions import save_revision
from annotation.text import TaggedText
from learning.services.versions import version_in_use
from tests.factories import verified_section

SETTINGS = {"queue_below": 0.5, "accept_at": 0.9, "round_every": 3, "audit_share": 0.03, "linker": "link-tag"}


def test_a_raised_threshold_withdraws_acceptance_before_any_round(trained, admin, client_of):
    client_of(admin).post(f"/types/{trained.pk}/learning/", SETTINGS | {"accept_at": 1})
    assert trained.states() == {"waiting"}
    assert not trained.type.sections.filter(state="waiting", rank=None).exists()


def test_thresholds_in_the_wrong_order_are_refused(sales, admin, client_of):
    answer = client_of(admin).post(f"/types/{sales.pk}/learning/", SETTINGS | {"accept_at": 0.4})
    assert "cannot be above the one for accepting" in answer.text
    assert sales.type.accept_at == 0.9


@pytest.mark.parametrize("address", ["learning/", "learning/start/", "models/resume/", "models/1/use/"])
def test_only_an_admin_steers(sales, historian, outsider, client_of, address):
    assert client_of(historian).post(f"/types/{sales.pk}/{address}", SETTINGS).status_code == 403
    assert client_of(outsider).post(f"/types/{sales.pk}/{address}", SETTINGS).status_code == 404
    assert not Job.objects.exists()


def test_a_slip_of_the_hand_is_disputed_until_someone_answers(trained, historian, client_of):
    slip = verified_section(trained.project, "Ventes en [1950|sales] : 310.000 fr.", historian, type="sales")
    trained.round()
    page = client_of(historian).get(f"/types/{trained.pk}/learning/")
    assert [section for section, _ in page.context["disputes"]] == [slip]
    assert f'href="/review/{slip.pk}/">1950</a>' in page.text
    assert "pessimistic" in page.text
    save_revision(slip, historian, slip.tagged, 1)
    assert not client_of(historian).get(f"/types/{trained.pk}/learning/").context["disputes"]


def test_the_audited_error_rate_is_shown_with_its_interval(sales, viewer, historian, client_of):
    sales.change(audit_share=1)
    sales.verify(30), sales.add(10)
    sales.round()
    assert "error rate is not measured" in client_of(viewer).get(f"/types/{sales.pk}/learning/").text
    for number, audit in enumerate(Audit.objects.all()):
        save_revision(audit.section, historian, audit.section.tagged if number else TaggedText(audit.section.text), 0)
    page = client_of(viewer).get(f"/projects/{sales.project.pk}/learning/").text.replace("\u202f", "")
    assert "a mistake in 1 of 10 accepted sections: an error rate of 10%" in page
    assert "between 1.8% and 40.4%" in page


def test_an_admin_compares_rolls_back_and_resumes(trained, admin, client_of):
    client, models = client_of(admin), f"/types/{trained.pk}/models/"
    trained.verify(1)
    trained.round()
    trained.verify(2)
    assert [scores["sections"] for scores in client.get(f"{models}1/").context["comparison"].scores] == [2, 2]

    client.post(f"{models}1/use/")
    run_pending()
    assert (trained.type.rounds.last().outcome, version_in_use(trained.type).number) == ("held", 1)
    assert set(trained.type.sections.filter(revision=None).values_list("suggestion__model", flat=True)) == {"sales-1"}
    assert "sales-3" in client.get(models).text

    client.post(f"{models}resume/")
    assert version_in_use(trained.type).number == 3


def test_moving_a_threshold_previews_its_effect_and_saves_nothing(trained, admin, browser_of):
    page = browser_of(admin)
    page.goto(f"/types/{trained.pk}/learning/")
    expect(page.locator("#thresholds")).to_contain_text("Accepted 10")
    page.get_by_label("Accept from this confidence").fill("1")
    expect(page.locator("#thresholds")).to_contain_text("Waiting 10")
    assert (trained.type.accept_at, trained.states()) == (0.9, {"accepted"})
