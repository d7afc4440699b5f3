import re

import pytest
from django.test import Client
from django.urls import reverse

from annotation.models import Company, Dataset, Import, Job, Match, Token
from tests.factories import make_section
from workbench.tokens import make_token

# All else that changes something is for admins, and all else that reads is for viewers.
HISTORIANS = re.compile(
    r"(?!GET)\w+ /api/(sections|entries|companies|matches)/|\w+ .*/(queue|draft)/|GET .*/differences/|POST .*/matches/"
)
ADMINS_READ = re.compile(r".*/(members|rules|proposed-rules|suspects|setup|engine|comparison|imports|archive)/")


def least_role(method, path):
    if path.endswith("/check/"):
        return "viewer"
    if HISTORIANS.match(f"{method} {path}"):
        return "historian"
    return "viewer" if method == "GET" and not ADMINS_READ.match(path) else "admin"


def with_token(key):
    return Client(headers={"Authorization": f"Token {key}"})


def test_every_endpoint_keeps_to_the_roles(description, project, capital, historian, viewer, outsider):
    section = make_section(project, "500 fr.")
    things = {
        "projects": project,
        "types": capital,
        "sections": section,
        "entries": section.entry,
        "documents": section.document,
        "members": project.memberships.first(),
        "jobs": Job.objects.create(project=project),
        "imports": Import.objects.create(project=project),
        "datasets": Dataset.objects.create(project=project, selection={}),
        "companies": Company.objects.create(project=project),
        "matches": Match.objects.create(project=project, earlier=section.entry, later=section.entry),
    }
    clients = [Client(), *(with_token(make_token(user, "test")) for user in (outsider, viewer, historian))]
    allowed = {"viewer": [True, True], "historian": [False, True], "admin": [False, False]}
    for path, operations in description["paths"].items():
        if "{id}" in path:
            address = re.sub(r"\{\w+\}", "0", path.replace("{id}", str(things[path.split("/")[2]].pk)))
            for method in map(str.upper, operations):
                nobody, stranger, *members = (client.generic(method, address).status_code for client in clients)
                assert (nobody, stranger) == (401, 404), (method, path)
                assert [status != 403 for status in members] == allowed[least_role(method, path)], (method, path)


def test_people_see_only_their_own_projects(api_of, project, viewer, outsider):
    assert [(each["name"], each["role"]) for each in api_of(viewer)("GET projects/")["results"]] == [
        ("Annuaire", "viewer")
    ]
    assert api_of(outsider)("GET projects/")["results"] == []


def test_only_a_site_administrator_makes_projects_and_password_links(api, admin, project):
    new, link = (
        {"name": "Handbuch", "preset": "handbuch"},
        f"POST members/{project.memberships.get().pk}/password-link/",
    )
    api("POST projects/", new, status=403)
    api(link, status=403)
    admin.is_superuser = True
    admin.save()
    assert new["preset"] in [preset["id"] for preset in api("GET presets/")["results"]]
    assert api("POST projects/", new, status=201)["role"] == "admin"
    assert "/accounts/password/" in api(link)["password_link"]


def test_only_a_new_account_comes_with_a_password_link(api, project, outsider):
    members = f"projects/{project.pk}/members/"
    assert api(f"POST {members}", {"username": "Otto", "role": "viewer"})["password_link"] is None
    new = api(f"POST {members}", {"username": "nina", "role": "historian"})
    assert Client().get(new["password_link"], follow=True).context["validlink"]
    api(f"DELETE members/{new['id']}/")
    assert [(each["username"], each["role"]) for each in api(f"GET {members}")["results"]] == [
        ("ada", "admin"),
        ("otto", "viewer"),
    ]


def test_a_token_is_shown_once_stored_as_a_digest_and_can_be_revoked(client_of, viewer, outsider):
    browser = client_of(viewer)
    key = browser.post(reverse("tokens"), {"name": "notebook"}).context["key"]
    assert key not in browser.get(reverse("tokens")).text + str(Token.objects.values().get())
    assert with_token(key).get("/api/projects/").status_code == 200
    revoke = reverse("revoke-token", args=[Token.objects.get(last_used__isnull=False).pk])
    assert client_of(outsider).post(revoke).status_code == 404
    browser.post(revoke)
    assert with_token(key).get("/api/projects/").status_code == 401


def test_a_token_opens_no_page_and_ends_with_its_account(viewer):
    client = with_token(make_token(viewer, "test"))
    assert client.post(reverse("tokens"), {"name": "another"}).url.startswith(reverse("login"))
    viewer.is_active = False
    viewer.save()
    assert client.get("/api/projects/").status_code == 401


def test_another_site_cannot_use_a_signed_in_browser(admin, capital):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(admin)
    assert browser.get(f"/api/types/{capital.pk}/rounds/").status_code == 200
    assert browser.post(f"/api/types/{capital.pk}/rounds/").status_code == 403


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "truncated"),
        ('{"titel": "Bilan"}', "unknown field `titel`"),
        ('{"title": "a\\u0000"}', "Null characters"),
        ('{"title": " "}', "title: This field is required."),
        ('{"title": "%s"}' % ("a" * 3_000_000), "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_body_is_refused_with_its_cause(api, project, body, cause):
    assert cause in api(f"POST projects/{project.pk}/types/", body, status=400)["detail"]


def test_an_upload_without_a_file_is_refused(api, project):
    assert "`files`" in api(f"POST projects/{project.pk}/documents/", status=400)["detail"]


def test_a_post_without_the_last_slash_is_not_redirected_into_a_get(admin, capital):
    response = with_token(make_token(admin, "test")).post(f"/api/types/{capital.pk}/rounds")
    assert (response.status_code, "slash" in response.json()["detail"]) == (404, True)


def test_the_reference_runs_a_request_under_the_content_security_policy(browser_of, admin, project):
    page = browser_of(admin)
    page.goto("/api/")
    page.get_by_text("List projects", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    assert "Annuaire" in page.locator(".live-responses-table .highlight-code").first.inner_text()
