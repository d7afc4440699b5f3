"""The real process: behind a proxy, and killed. benchmarks/faults.py has the long cases."""

import errno
import re
import time

import pytest
from django.core.management import get_commands
from django.db import OperationalError

from annotation.models import Project
from annotation.services import drafts
from annotation.services.watch import Watch
from tests.factories import make_section
from tests.running import PASSWORD, direct, machine, started
from workbench.cli import HELP

SERVER = {"WORKBENCH_URL": "https://books.example.org"}
TOKEN = "x" * 32


def test_behind_a_proxy_visitors_are_told_apart_by_the_address_that_the_proxy_saw(tmp_path):
    with started(tmp_path, "--no-demo", "--no-workers", **SERVER) as (_, address):

        def sign_in(password, forwarded):
            headers = {"Host": "books.example.org", "Origin": SERVER["WORKBENCH_URL"], "X-Forwarded-For": forwarded}
            form = {"username": "admin", "password": password, "csrfmiddlewaretoken": TOKEN}
            headers["Cookie"] = f"csrftoken={TOKEN}"
            return direct().post(f"{address}/accounts/login/", form, headers=headers, allow_redirects=False)

        guesses = [sign_in("guess", f"198.51.100.{n}, 192.0.2.1").status_code for n in range(5)]
        elsewhere = sign_in(PASSWORD, "192.0.2.2")
        health = direct().get(f"{address}/health/", allow_redirects=False)
    assert (guesses[-1], elsewhere.status_code) == (429, 302)
    assert all(cookie.secure for cookie in elsewhere.cookies) and "Strict-Transport-Security" in elsewhere.headers
    assert (health.status_code, health.json()["status"], health.json()["workers"]) == (200, "degraded", False)
    assert "192.0.2.1" in (log := (tmp_path / "start.log").read_text()) and "guess" not in log


def test_the_documented_server_settings_pass_djangos_checks_for_deployment(tmp_path):
    done = machine(tmp_path, **SERVER).run("-m", "workbench", "check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("WORKBENCH_URL", "books.example.org"),
        ("WORKBENCH_URL", "https://example.org/books"),
        ("WORKBENCH_TIME_ZONE", "Paris"),
        ("WORKBENCH_LOG", "verbose"),
        ("DATABASE_URL", "postgres://ada:se/cret@localhost/books"),
    ],
)
def test_a_faulty_setting_is_named_in_one_line(tmp_path, name, value):
    [message] = machine(tmp_path, **{name: value}).run("-m", "workbench", "verify").stderr.splitlines()
    assert message.startswith(f"{name} must be") and "cret" not in message


def test_the_help_names_each_of_the_workbenchs_commands():
    own = {name for name, app in get_commands().items() if app in ("annotation", "learning", "workbench")}
    assert own - set(re.findall(r"\w+", HELP)) == {"migrate"}


def test_after_kill_9_the_save_is_there_and_the_job_ends(tmp_path):
    session = direct()

    def api(method, path, **content):
        response = session.request(
            method, f"{address}/api/{path}", headers={"X-CSRFToken": session.cookies["csrftoken"]}, **content
        )
        assert response.ok, response.text
        return response.json()

    def upload(name, text):
        return api("POST", "projects/1/imports/", files={"files": (name, text)}, data={"confirmed": "true"})["job"]

    def wait(job, states):
        deadline = time.monotonic() + 180
        while (job := api("GET", f"jobs/{job['id']}/"))["state"] in states:
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return job["state"]

    with started(tmp_path, "--no-demo") as (server, address):
        token = session.get(f"{address}/accounts/login/").cookies["csrftoken"]
        session.post(
            f"{address}/accounts/login/", {"username": "admin", "password": PASSWORD, "csrfmiddlewaretoken": token}
        )
        api("POST", "projects/", json={"name": "Notes", "preset": "blank"})
        wait(upload("one.jsonl", '{"text": "One"}'), ["pending", "running"])
        job = upload("many.jsonl", "\n".join(f'{{"text": "Number {n}"}}' for n in range(5000)))
        api("POST", "sections/1/save/", json={"based_on": 0, "spans": [], "note": "acknowledged"})
        wait(job, ["pending"])
        server.kill()
    with started(tmp_path) as (server, address):
        assert wait(job, ["pending", "running"]) == "done"
        assert api("GET", "projects/1/sections/")["count"] == 5001
        assert [each["note"] for each in api("GET", "sections/1/history/")["results"]] == ["acknowledged"]


def test_health_is_ok_with_workers_and_down_without_a_database(db, client, settings, monkeypatch):
    Watch(settings.QUEUES).beat()
    monkeypatch.setattr("workbench.health.LEAST_FREE_BYTES", 0)
    assert client.get("/health/").json()["status"] == "ok"

    def refuse():
        raise OperationalError("password authentication failed for user workbench")

    monkeypatch.setattr(Project.objects, "exists", refuse)
    down = client.get("/health/")
    assert (down.status_code, down.json()["status"], "password" in down.text) == (503, "down", False)


def test_on_a_full_disk_a_save_is_not_acknowledged_and_the_screen_will_try_again(
    project, historian, client_of, monkeypatch
):
    def fail(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(drafts, "submit", fail)
    section = make_section(project, "500 fr.")
    answer = client_of(historian).post(
        f"/review/{section.pk}/save/", {"tagged": {"text": "500 fr."}}, "application/json"
    )
    # The screen takes an answer in JSON as final.
    assert (answer.status_code, "json" in answer["Content-Type"], "disk is full" in answer.text) == (503, False, True)
