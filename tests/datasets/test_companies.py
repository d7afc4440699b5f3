import pytest
from playwright.sync_api import expect

from annotation.models import Company, Entry, Match
from annotation.services.jobs import run_pending
from tests.factories import make_document, make_section, verified_section


@pytest.fixture
def lists(project):
    """Have the edition of a year list a company."""

    def listed(year, name, town="", markup="x", author=None, **fields):
        fields |= {"document": project.documents.filter(year=year).first() or make_document(project, year=year)}
        if author:
            entry = verified_section(project, markup, author, company=name, **fields).entry
        else:
            entry = make_section(project, markup, company=name, **fields).entry
        Entry.objects.filter(pk=entry.pk).update(details={"town": town})
        return entry

    return listed


@pytest.fixture
def client(historian, client_of):
    return client_of(historian)


@pytest.fixture
def visit(project, client):
    def page(query=""):
        client.get(f"/projects/{project.pk}/companies/")
        run_pending()
        return client.get(f"/projects/{project.pk}/companies/?{query}")

    return page


def numbers(*entries):
    return [Entry.objects.get(pk=entry.pk).company_id for entry in entries]


def proposed(page):
    return {(match.earlier.name, match.later.name, match.clear) for match, _sides in page.context["pairs"]}


def confirm_clear(project, client):
    client.post(f"/projects/{project.pk}/companies/compare/", {"confirm_clear": ""})
    run_pending()


def test_similar_names_are_proposed_and_nothing_is_joined_unasked(lists, visit):
    entries = [
        lists(1958, "Valbrune (Forges de)", "Nancy"),
        lists(1958, "Papeteries de Sorgue-Haute", "Apt"),
        lists(1958, "Mines de Roquelaure", "Alès"),
        lists(1962, "Forges de Valbrune S.A.", "Nancy"),
        lists(1962, "Papeterles de Sorgue-Haute", "Apt"),
        lists(1962, "Mines de Carnoux", "Alès"),
        lists(1958, "Lindner & Voss", "Aue"),
        lists(1962, "Lindner & Voss Maschinenfabrik", "Aue"),
    ]
    assert proposed(visit()) == {
        ("Valbrune (Forges de)", "Forges de Valbrune S.A.", True),
        ("Papeteries de Sorgue-Haute", "Papeterles de Sorgue-Haute", False),
        ("Lindner & Voss", "Lindner & Voss Maschinenfabrik", False),
    }
    assert len(set(numbers(*entries))) == 8


def test_namesakes_are_never_clear(lists, visit):
    for year in (1958, 1958, 1962):
        lists(year, "Gebr. Müller", "Aue")
    assert proposed(visit()) == {("Gebr. Müller", "Gebr. Müller", False)}


def test_joined_entries_take_the_older_number_and_a_split_gives_each_its_own_back(project, lists, visit, client):
    entries = [lists(year, "Forges de Valbrune") for year in (1958, 1962, 1965)]
    visit()
    first, second, third = numbers(*entries)
    confirm_clear(project, client)
    assert numbers(*entries) == [first] * 3
    assert client.get(f"/companies/{third}/").url == f"/companies/{first}/"
    client.post(f"/entries/{entries[0].pk}/take-out/")
    assert numbers(*entries) == [first, second, second]
    client.post(f"/entries/{entries[2].pk}/take-out/")
    confirm_clear(project, client)
    assert numbers(*entries) == [first, second, third]
    assert proposed(visit()) == set()


def test_a_refused_pair_is_not_proposed_again_and_a_contrary_decision_is_told(project, lists, visit, client):
    entries = [lists(year, "Forges de Valbrune") for year in (1958, 1962)]
    visit()
    address = f"/matches/{Match.objects.get().pk}/"
    client.post(address, {"same": "no"})
    assert "Someone has decided otherwise" in client.post(address, {"same": "yes"}).text
    confirm_clear(project, client)
    assert proposed(visit()) == set()
    assert len(set(numbers(*entries))) == 2


def test_a_renamed_company_is_joined_by_hand_and_found_under_both_names(lists, visit, client):
    entries = [lists(1958, "Müller & Söhne"), lists(1962, "Auer Werke")]
    visit()
    one, other = numbers(*entries)
    assert "Auer Werke" in client.get(f"/companies/{one}/?q=auer").text
    client.post(f"/companies/{one}/join/{other}/")
    for words in ("MULLER", "werke auer"):
        [found] = visit(f"q={words}").context["page"]
        assert (found.pk, [entry.name for entry in found.listings]) == (one, ["Müller & Söhne", "Auer Werke"])


def test_an_edition_that_comes_later_is_compared_and_changes_no_number(lists, visit):
    known = lists(1962, "Forges de Valbrune")
    visit()
    before = numbers(known)
    lists(1958, "Forges de Valbrune")
    assert len(proposed(visit())) == 1
    assert numbers(known) == before


def test_editions_that_disagree_are_listed_with_both_figures(project, historian, lists, visit, client):
    for year, amount in ((1956, "5 millions"), (1958, "6 millions")):
        history = (
            f"Porté {{en [1950|chg-date] à [{amount}|chg-amount]}}, {{en [1953|chg-date] à [9 millions|chg-amount]}}."
        )
        lists(year, "Forges de Valbrune", markup=history, author=historian)
    visit()
    confirm_clear(project, client)
    [company] = visit("show=differ").context["page"]
    page = client.get(f"/companies/{company.pk}/").text
    assert "Capital from 1950 to 1952" in page
    assert "5\u202f000\u202f000 old-franc" in page
    assert "6\u202f000\u202f000 old-franc" in page


def test_viewers_look_but_do_not_decide_and_outsiders_see_nothing(project, lists, visit, viewer, outsider, client_of):
    entries = [lists(year, "Forges de Valbrune") for year in (1958, 1962)]
    visit()
    one, other = numbers(*entries)
    for address in (
        f"/matches/{Match.objects.get().pk}/",
        f"/companies/{one}/join/{other}/",
        f"/entries/{entries[0].pk}/take-out/",
        f"/projects/{project.pk}/companies/compare/",
    ):
        assert [client_of(user).post(address).status_code for user in (viewer, outsider)] == [403, 404]
    assert [client_of(user).get(f"/companies/{one}/").status_code for user in (viewer, outsider)] == [200, 404]


def test_a_pair_is_confirmed_in_the_browser(project, historian, lists, visit, browser_of):
    entries = [lists(1958, "Forges de Valbrune"), lists(1962, "Forges de Valbrunc")]
    visit()
    page = browser_of(historian)
    page.goto(f"/projects/{project.pk}/companies/")
    page.get_by_role("button", name="Same company").click()
    expect(page.get_by_text("Joined")).to_be_visible()
    assert set(numbers(*entries)) == {Company.objects.earliest("pk").pk}
