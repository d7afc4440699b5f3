"""A real installation, with real processes, on invented sections. Linux only."""

import os
import re
import secrets
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import servers

SETUPS = ["sqlite", "postgres", "several"]


class Machine:
    """One `workbench` command, with a data folder and temporary files of its own."""

    def __init__(self, folder: Path, log: Path, settings: dict[str, str], *arguments: str) -> None:
        (folder / "tmp").mkdir(parents=True)
        theirs = ("WORKBENCH_", "DATABASE_URL", "DJANGO_", "AWS_")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
        self.environment |= settings | {"WORKBENCH_DATA": str(folder / "data"), "TMPDIR": str(folder / "tmp")}
        self.log, self.arguments = log, arguments
        log.touch()

    def run(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([sys.executable, *arguments], env=self.environment, capture_output=True, text=True)

    def start(self) -> None:
        def ready() -> bool:
            assert self.process.poll() is None, self.log.read_text()
            return self.log.read_text().count("Ctrl-C stops it") > before

        before = self.log.read_text().count("Ctrl-C stops it")
        with self.log.open("a") as out:
            command = [sys.executable, "-m", "workbench", *self.arguments]
            self.process = subprocess.Popen(command, env=self.environment, stdout=out, stderr=out)
        servers.until(self.arguments[0], ready)

    def workers(self) -> list[int]:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(pid) for children in threads for pid in children.read_text().split()]

    def kill(self, *, with_workers: bool) -> None:
        for pid in [self.process.pid, *(self.workers() if with_workers else [])]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


class Installation:
    def __init__(self, address: str, machines: list[Machine], postgres: servers.Postgres | None) -> None:
        self.address, self.machines, self.web, self.postgres = address, machines, machines[0], postgres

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
            machine.start()
            stack.callback(machine.stop)
        yield Installation(f"http://{servers.LOOPBACK}:{port}", machines, postgres)
