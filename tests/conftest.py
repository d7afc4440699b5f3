"""A fixed cast, a small project, and a real browser."""

import os
import shutil
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.test import Client
from playwright.sync_api import sync_playwright

from annotation.models import Role
from annotation.services.projects import create_project, set_role

# Playwright's synchronous API runs an event loop, which Django would take for a reason to refuse queries.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")


@pytest.fixture
def admin(db):
    return User.objects.create_user("ada", password="secret")


@pytest.fixture
def project(admin):
    return create_project("Annuaire", "desfosses", admin)


def member(project, name, role):
    user = User.objects.create_user(name, password="secret")
    set_role(project, user, role)
    return user


@pytest.fixture
def historian(project):
    return member(project, "hugo", Role.HISTORIAN)


@pytest.fixture
def colleague(project):
    return member(project, "clara", Role.HISTORIAN)


@pytest.fixture
def viewer(project):
    return member(project, "vera", Role.VIEWER)


@pytest.fixture
def outsider(db):
    return User.objects.create_user("otto", password="secret")


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture(scope="session")
def chromium():
    found = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found and Path(found))
        yield browser
        browser.close()


@pytest.fixture
def browser_of(chromium, live_server, client_of):
    """Open a signed-in page. An error in its scripts, or a breach of the content security policy, fails the test."""
    contexts, errors = [], []

    def open_page(user, **options):
        defaults = {"base_url": live_server.url, "viewport": {"width": 1280, "height": 720}}
        context = chromium.new_context(**defaults | options)
        contexts.append(context)
        session = client_of(user).cookies["sessionid"].value
        context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db", "live_server"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")
