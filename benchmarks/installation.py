"""A real installation, with real processes, on invented sections. Linux only."""

import os
import re
import secrets
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import servers
from machine import Machine

SETUPS = ["sqlite", "postgres", "several"]


def workers_of(machine: Machine) -> list[int]:
    threads = Path(f"/proc/{machine.process.pid}/task").glob("*/children")
    return [int(pid) for children in threads for pid in children.read_text().split()]


def kill(machine: Machine, *, with_workers: bool) -> None:
    for pid in [machine.process.pid, *(workers_of(machine) if with_workers else [])]:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    machine.process.wait()


class Installation:
    def __init__(self, machines: list[Machine], postgres: servers.Postgres | None) -> None:
        self.address, self.machines, self.web, self.postgres = machines[0].address, machines, machines[0], postgres

    def starts_of(self, job: int) -> list[tuple[str, Machine, int]]:
        """When, where and in which process this job was begun, by the logs."""
        line = re.compile(rf"^(\S+ \S+) INFO \[(\d+)\] \S+ Job {job} \S+ starts", re.M)
        found = [(at, each, int(pid)) for each in self.machines for at, pid in line.findall(each.log.read_text())]
        return sorted(found, key=lambda start: start[0])


@contextmanager
def installation(setup: str, folder: Path, disk: Path, sections: int, first_port: int) -> Iterator[Installation]:
    """Logs go in `folder`, and all else on `disk`. `several` is three machines that share no folder."""
    ports = servers.free_ports(first_port)
    port, settings, postgres = next(ports), {"WORKBENCH_LOG": "info"}, None
    with ExitStack() as stack:
        if setup != "sqlite":
            postgres = stack.enter_context(servers.Postgres(disk / "postgres", next(ports)))
            settings |= postgres.settings
        commands = {"web": ["start", "--no-browser", "--port", str(port)]}
        if setup == "several":
            settings |= stack.enter_context(servers.redis(folder, next(ports)))
            settings |= stack.enter_context(servers.s3(disk / "s3", ports))
            settings["WORKBENCH_SECRET_KEY"] = secrets.token_urlsafe(50)
            commands = {"web": [*commands["web"], "--no-workers"], "one": ["worker"], "two": ["worker"]}
        machines = [Machine(disk / name, folder / f"{name}.log", settings, *each) for name, each in commands.items()]
        fill = Path(__file__).with_name("fill.py"), disk / "web" / "data", "--type", "capital"
        filled = machines[0].run(*fill, "--sections", str(sections))
        assert not filled.returncode, filled.stderr
        for machine in machines:
            stack.enter_context(machine)
        yield Installation(machines, postgres)
