import io
import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db.models import F
from django.test import Client

from annotation.models import Role
from annotation.services.projects import create_project, set_role
from workbench.tokens import make_token

LINK = re.compile(r"/accounts/password/[\w-]+/[\w-]+/")


def sign_in(name, password, address="192.0.2.1", **headers):
    form = {"username": name, "password": password}
    return Client(REMOTE_ADDR=address).post("/accounts/login/", form, headers=headers).status_code


def invite(browser, project, name):
    page = browser.post(f"/projects/{project.pk}/people/", {"username": name, "role": Role.VIEWER}, follow=True)
    return (LINK.search(page.text) or [None])[0]


def renew(browser, project, name):
    page = browser.post(f"/members/{project.memberships.get(user__username=name).pk}/password-link/", follow=True)
    return (LINK.search(page.text) or [None])[0]


def works(link):
    return Client().get(link, follow=True).context["validlink"]


def account(*arguments):
    out = io.StringIO()
    call_command("account", *arguments, stdout=out)
    return out.getvalue().strip().removeprefix("http://127.0.0.1:8000")


def test_five_wrong_passwords_stop_that_name_at_that_address_for_a_while(admin, historian):
    guesses = [
        sign_in("ada", f"guess {n}", user_agent=f"browser {n}", x_forwarded_for=f"192.0.2.{n}") for n in range(5)
    ]
    assert guesses == [200, 200, 200, 200, 429]
    assert sign_in("ada", "secret") == 429
    assert (sign_in("ada", "secret", "192.0.2.2"), sign_in("hugo", "secret")) == (302, 302)
    assert "guess" not in str(list(AccessAttempt.objects.values()))
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=6))
    assert sign_in("ada", "secret") == 302


def test_the_only_admin_gets_back_in_by_a_command(admin):
    browser, chosen = Client(), {"new_password1": "quiet-archive-41", "new_password2": "quiet-archive-41"}
    browser.post(browser.get(account("ADA")).url, chosen)
    assert (sign_in("ada", "secret"), sign_in("ada", "quiet-archive-41")) == (200, 302)
    assert works(account("root", "--site-admin"))
    with pytest.raises(CommandError, match=r"no account “ida”\. Site administrators: root"):
        account("ida")


def test_closing_an_account_ends_every_way_in_for_good(historian, client_of):
    browser, link = client_of(historian), account("hugo")
    script = Client(headers={"Authorization": f"Token {make_token(historian, 'notebook')}"})
    account("hugo", "--close")
    assert works(account("hugo", "--reopen"))
    ways = (
        browser.get("/").status_code,
        script.get("/api/projects/").status_code,
        sign_in("hugo", "secret"),
        works(link),
    )
    assert ways == (302, 401, 200, False)


def test_a_project_admin_renews_invitations_but_gets_no_link_to_anyone_elses_account(project, admin, viewer, client_of):
    browser, owner = client_of(admin), User.objects.create_superuser("root")  # who has yet to choose a password
    set_role(create_project("Other", "blank", owner), User.objects.create_user("invited-elsewhere"), Role.VIEWER)
    for name in ("root", "invited-elsewhere", "vera"):
        assert (invite(browser, project, name), renew(browser, project, name)) == (None, None)
    assert works(invite(browser, project, "nadia")) and works(renew(browser, project, "nadia"))
    assert works(renew(client_of(owner), project, "vera"))


@pytest.mark.parametrize("right", ["a role elsewhere", "site administrator"])
def test_a_link_that_a_project_admin_kept_ends_when_the_account_gets(right, project, admin, client_of):
    owner = User.objects.create_superuser("root")
    kept, owners = invite(client_of(admin), project, "nadia"), renew(client_of(owner), project, "nadia")
    if right == "site administrator":
        account("nadia", "--site-admin")
    else:
        invite(client_of(owner), create_project("Other", "blank", owner), "nadia")
    assert (works(kept), works(owners)) == (False, True)
