"""The workbench as its users run it: a process of its own, with its workers."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import requests

PASSWORD = "a long phrase for tests"


def environment(folder, **more):
    ours = ("DJANGO_", "DATABASE_URL", "WORKBENCH_")
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
    return inherited | {"WORKBENCH_DATA": str(folder / "data"), "WORKBENCH_ADMIN_PASSWORD": PASSWORD} | more


def direct():
    session = requests.Session()
    session.trust_env = False
    return session


@contextmanager
def started(folder, *options, **more):
    """Run `workbench start` on a free port, and give the process and its address."""
    log = folder / "start.log"
    command = [sys.executable, "-m", "workbench", "start", "--port", "0", "--no-browser", *options]
    with (
        log.open("w") as messages,
        subprocess.Popen(command, env=environment(folder, **more), stderr=messages) as server,
    ):
        try:
            deadline = time.monotonic() + 180
            while not (address := re.search(r"is at (http://\S+)/ ", log.read_text())):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield server, address[1]
        finally:
            server.terminate()
