import pytest

from annotation.models import Project, Section
from annotation.services.currencies import currencies_of
from annotation.services.jobs import run_pending
from tests.factories import verified_section

DUCAT = {"code": "ducat", "title": "Ducat", "forms": "ducats, Duk."}


@pytest.fixture
def post(project, admin, client_of):
    return lambda address, data=None: client_of(admin).post(f"/projects/{project.pk}/{address}/", data)


def stored(project):
    return currencies_of(Project.objects.get(pk=project.pk))


def test_an_added_currency_is_read_in_the_next_export(project, admin, client_of, post):
    verified_section(project, "{[4.000|last-amount] [DUK|currency]}", admin)
    post("new-currency", DUCAT)
    assert b",4000,ducat," in client_of(admin).get(f"/projects/{project.pk}/records.csv").getvalue()
    assert "ducats, Duk." in client_of(admin).get(f"/projects/{project.pk}/currencies/").text


def test_a_change_of_the_list_has_sections_checked_and_scored_again(project, admin, post):
    project.types.exclude(key="capital").update(labels=[])
    verified_section(project, "{[4.000|last-amount] [DUK|currency]}", admin)
    assert Section.objects.get().failed == "|unreadable|"
    post("new-currency", DUCAT)
    assert project.jobs.filter(queue="rounds").delete()[0] == 1
    run_pending()
    assert Section.objects.get().failed == ""


def test_every_default_currency_is_saved_unchanged_by_its_own_form(project, admin, client_of, post):
    before = stored(project)
    for code in before:
        form = client_of(admin).get(f"/projects/{project.pk}/currencies/{code}/").context["form"]
        answer = post(f"currencies/{code}", {field.name: field.value() or "" for field in form if field.value()})
        assert answer.status_code == 302, code
    assert stored(project) == before


@pytest.mark.parametrize(
    ("address", "data", "message"),
    [
        ("new-currency", DUCAT | {"forms": "R.M."}, "already names Reichsmark"),
        ("new-currency", DUCAT | {"code": "RM"}, "A currency with this code exists"),
        ("new-currency", DUCAT | {"since": 1900, "until": 1800}, "cannot be before its first"),
        ("new-currency", DUCAT | {"follows": "Taler", "worth": 0}, "must be above zero"),
        ("currencies/DM", {"title": "DM", "follows": "RM", "worth": 10}, "each company restated its own"),
    ],
)
def test_a_currency_that_would_falsify_values_is_refused(project, post, address, data, message):
    assert message in post(address, data).text
    assert Project.objects.get(pk=project.pk).currencies == []


def test_a_currency_is_removed_unless_another_replaced_it(project, post):
    post("currencies/tael/remove")
    post("currencies/old-franc/remove")
    assert {"tael", "old-franc"} & set(stored(project)) == {"old-franc"}


def test_only_admins_change_currencies(project, historian, client_of):
    assert client_of(historian).post(f"/projects/{project.pk}/new-currency/", DUCAT).status_code == 403
