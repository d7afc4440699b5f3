"""A workbench in a folder of its own, as a real process."""

from contextlib import contextmanager

import requests

from benchmarks.machine import Machine

PASSWORD = "a long phrase for tests"


def machine(folder, *arguments, **settings):
    return Machine(folder, folder / "start.log", {"WORKBENCH_ADMIN_PASSWORD": PASSWORD} | settings, *arguments)


def direct():
    session = requests.Session()
    session.trust_env = False
    return session


@contextmanager
def started(folder, *options, **settings):
    """Run `workbench start` on a free port, and give the process and its address."""
    with machine(folder, "start", "--port", "0", "--no-browser", *options, **settings) as server:
        yield server.process, server.address
