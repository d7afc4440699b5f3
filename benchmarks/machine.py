"""The workbench as its users run it: a process of its own, with its workers. The tests use this too."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Self

READY = "Ctrl-C stops it"


class Machine:
    """One `workbench` command, with a data folder and temporary files of its own."""

    def __init__(self, folder: Path, log: Path, settings: dict[str, str], *arguments: str) -> None:
        (folder / "tmp").mkdir(parents=True, exist_ok=True)
        theirs = ("WORKBENCH_", "DATABASE_URL", "DJANGO_", "AWS_")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
        self.environment |= settings | {"WORKBENCH_DATA": str(folder / "data"), "TMPDIR": str(folder / "tmp")}
        self.log, self.arguments = log, arguments
        log.touch()

    def run(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        """Python, to its end."""
        return subprocess.run([sys.executable, *arguments], env=self.environment, capture_output=True, text=True)

    def start(self) -> None:
        before, deadline = self.log.read_text().count(READY), time.monotonic() + 180
        with self.log.open("a") as out:
            command = [sys.executable, "-m", "workbench", *self.arguments]
            self.process = subprocess.Popen(command, env=self.environment, stdout=out, stderr=out)
        while self.log.read_text().count(READY) == before:
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(self.log.read_text())
            time.sleep(0.05)

    @property
    def address(self) -> str:
        return re.findall(r"is at (http://\S+)/ ", self.log.read_text())[-1]

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
