import re

from django.contrib.auth.models import User
from django.test import Client

from annotation.models import Membership, Project, Role


def add(client, project, name, role=Role.HISTORIAN):
    return client.post(f"/projects/{project.pk}/people/", {"username": name, "role": role}, follow=True).text


def test_a_new_person_gets_in_by_a_link_that_works_once(project, admin, client_of):
    link = re.search(r"/accounts/password/[\w-]+/[\w-]+/", add(client_of(admin), project, "nadia"))[0]
    browser = Client()
    chosen = {"new_password1": "quiet-archive-41", "new_password2": "quiet-archive-41"}
    assert "Annuaire" in browser.post(browser.get(link).url, chosen, follow=True).text
    assert "has been used or has expired" in Client().get(link, follow=True).text


def test_adding_an_existing_account_gives_no_way_into_it(project, admin, outsider, client_of):
    assert not re.search(r"/accounts/password/\w+/", add(client_of(admin), project, "OTTO"))
    membership = Membership.objects.get(user=outsider)
    assert client_of(admin).post(f"/members/{membership.pk}/password-link/").status_code == 403


def test_the_last_admin_stays(project, admin, client_of):
    assert "A project needs an admin" in add(client_of(admin), project, "ada", Role.VIEWER)
    assert Membership.objects.get().role == Role.ADMIN


def test_the_home_page_shows_only_ones_own_projects(project, historian, outsider, client_of):
    assert "Annuaire" in client_of(historian).get("/").text
    assert "Annuaire" not in client_of(outsider).get("/").text


def test_the_installations_owner_creates_projects_from_presets(db, client_of, outsider):
    form = {"name": "Moody", "preset": "moodys"}
    assert client_of(outsider).post("/projects/new/", form).status_code == 403
    client_of(User.objects.create_superuser("root")).post("/projects/new/", form)
    assert Project.objects.get().types.get(key="capital").accept_at == 0.9
