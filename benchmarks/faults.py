"""Break a running workbench in the middle of a job, while historians save, and see what is lost.

    python benchmarks/faults.py [--setups sqlite postgres several] [--faults server worker machine disk] [--works …]

server: kill -9 of `workbench start`, which is then started again. worker: kill -9 of the process that runs the job.
machine: kill -9 of that process, its parent and the other workers there; with several machines, it stays down until
the job is done. disk: no space for data, database or temporary files for ten seconds (needs root, to mount a tmpfs).
`several` needs valkey-server and weed on the PATH, and the `server` extra. A case takes about a minute.
"""

import argparse
import io
import json
import os
import signal
import sqlite3
import sys
import tempfile
import time
import uuid
import zipfile
from collections.abc import Callable
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from installation import SETUPS, Installation, installation, kill, workers_of
from servers import filled, small_disk, until
from team import PROJECT, Team, scanned_book

FAULTS = ["server", "worker", "machine", "disk"]
PAGES, IMPORTED, FULL_SECONDS = 14, 8000, 10
Begun = tuple[int, Callable[[], bool]]  # a job, and whether its result is whole


def ocr(team: Team) -> Begun:
    book = team.admin.api("POST", f"projects/{PROJECT}/documents/", files={"files": scanned_book(PAGES)})

    def whole() -> bool:
        pages = team.admin.api("GET", f"documents/{book['id']}/pages/")["results"]
        scans = [team.admin.api("GET", f"documents/{book['id']}/pages/{page['index']}/scan/") for page in pages]
        cut = team.admin.api("GET", f"projects/{PROJECT}/sections/", params={"document": book["id"]})["count"]
        return len(pages) == PAGES and not any(page["error"] for page in pages) and all(scans) and cut > PAGES

    return book["job"]["id"], whole


def round_(team: Team) -> Begun:
    types = team.admin.api("GET", f"projects/{PROJECT}/types/")["results"]
    rounds = f"types/{next(each['id'] for each in types if each['key'] == 'capital')}/rounds/"
    before = team.admin.api("GET", rounds)["count"]
    return team.admin.api("POST", rounds)["id"], lambda: team.admin.api("GET", rounds)["count"] > before


def import_(team: Team) -> Begun:
    word = uuid.uuid4().hex
    lines = "\n".join(json.dumps({"text": f"{word} {number}", "type": "notes"}) for number in range(IMPORTED))
    upload = {"files": {"files": ("notes.jsonl", lines)}, "data": {"confirmed": "true"}}
    job = team.admin.api("POST", f"projects/{PROJECT}/imports/", **upload)["job"]["id"]
    return job, lambda: team.admin.api("GET", f"projects/{PROJECT}/sections/?q={word}")["count"] == IMPORTED


def dataset(team: Team) -> Begun:
    made = team.admin.api("POST", f"projects/{PROJECT}/datasets/", json={"name": uuid.uuid4().hex})
    return made["job"]["id"], lambda: is_sound(team.admin.api("GET", f"datasets/{made['id']}/files/package/"))


def archive(team: Team) -> Begun:
    team.admin.ask("POST", f"/projects/{PROJECT}/archive/")
    job = next(each["id"] for each in team.jobs() if each["key"].startswith("archive"))
    return job, lambda: is_sound(team.admin.ask("GET", f"/projects/{PROJECT}/archive.zip").content)


def arrival(team: Team) -> Begun:
    packing = archive(team)[0]
    until("the archive", lambda: not team.admin.api("GET", f"jobs/{packing}/")["active"])
    content = team.admin.ask("GET", f"/projects/{PROJECT}/archive.zip").content
    before = team.admin.api("GET", "projects/")["count"]
    page = team.admin.ask("POST", "/projects/import/", files={"file": ("project.zip", content)})
    return int(page.url.split("/")[-2]), lambda: team.admin.api("GET", "projects/")["count"] == before + 1


def is_sound(content: bytes) -> bool:
    return zipfile.ZipFile(io.BytesIO(content)).testzip() is None


WORKS = {"ocr": ocr, "round": round_, "dataset": dataset, "archive": archive, "arrival": arrival, "import": import_}


def strike(fault: str, site: Installation, job: int, disk: Path) -> Callable[[], None]:
    """Gives what is to be done once the job has ended."""
    _, machine, worker = site.starts_of(job)[-1]
    if fault == "worker":
        assert worker in workers_of(machine)
        os.kill(worker, signal.SIGKILL)
    elif fault == "disk":
        for database in disk.glob("web/data/*.sqlite3"):  # or it would go on writing into the space that its log has
            with closing(sqlite3.connect(database, timeout=0.2)) as opened:
                opened.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with filled(disk) as fill:
            for _ in range(10 * FULL_SECONDS):
                fill()
                time.sleep(0.1)
        if site.postgres:
            site.postgres.keep_running()
    else:
        machine = site.web if fault == "server" else machine
        kill(machine, with_workers=fault == "machine")
        if machine is not site.web:
            return machine.start
        machine.start()
    return lambda: None


def try_case(site: Installation, team: Team, fault: str, work: str, disk: Path) -> tuple[list[Any], bool]:
    def ended() -> dict[str, Any] | None:
        response = team.admin.ask("GET", f"/api/jobs/{job}/")
        return response.json() if response.ok and not response.json()["active"] else None

    def under_way() -> bool:
        return bool(site.starts_of(job)) and (work != "ocr" or team.admin.api("GET", f"jobs/{job}/")["done"] > 0)

    failed_before = len(team.jobs(state="failed"))
    with team.saving(pause=0.5):
        until("the first saves", lambda: len(team.saved) > 3)
        job, whole = WORKS[work](team)
        until("the job to start", under_way, 300, every=0.03)
        time.sleep(0.1)
        afterwards, began = strike(fault, site, job, disk), time.monotonic()
        result = until("the job to end", ended, 600, every=0.5)
        seconds, saved = time.monotonic() - began, len(team.saved)
        until("saving to go on", lambda: len(team.saved) > saved)
    until("all jobs to end", lambda: not team.jobs(active="true"), 600, every=0.5)
    afterwards()
    failed, lost = team.jobs(state="failed"), team.lost()
    verified = site.web.run("-m", "workbench", "verify")
    problems = [each["error"] for each in failed[: len(failed) - failed_before]] + verified.stdout.splitlines()[:3]
    problems += [verified.stderr.strip()] * bool(verified.returncode)
    problems += ["the result is not whole"] * (result["state"] != "done" or not whole())
    starts = len(site.starts_of(job))
    row = [len(team.saved), lost, team.errors.total(), starts, f"{seconds:.0f}"]
    return [
        *row,
        "; ".join(dict.fromkeys(problems)) or ("whole" if starts > 1 else "whole, but not interrupted"),
    ], not (problems or lost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--setups", nargs="+", choices=SETUPS, default=SETUPS[:2])
    parser.add_argument("--faults", nargs="+", choices=FAULTS, default=FAULTS)
    parser.add_argument("--works", nargs="+", choices=WORKS, default=list(WORKS))
    parser.add_argument("--sections", type=int, default=5000)
    parser.add_argument("--port", type=int, default=8720, help="the first of up to 11")
    parser.add_argument("--logs", type=Path, help="keep the logs in this folder")
    options = parser.parse_args()
    print("| Set-up | Fault | During | Saves | Lost | Requests that failed | Job begun | Seconds to its end | Result |")
    print("|---|---|---|--:|--:|--:|--:|--:|---|", flush=True)
    sound = True
    for setup in options.setups:
        for fault in options.faults:
            with tempfile.TemporaryDirectory() as scratch:
                Path(scratch).chmod(0o711)  # PostgreSQL may run as another user
                logs = (options.logs or Path(scratch)) / f"{setup}-{fault}"
                logs.mkdir(parents=True)
                with (
                    small_disk(Path(scratch, "disk")) if fault == "disk" else nullcontext(Path(scratch)) as disk,
                    installation(setup, logs, disk, options.sections, options.port) as site,
                ):
                    team = Team(site.address, 3)
                    for work in options.works:
                        row, passed = try_case(site, team, fault, work, disk)
                        print("|", " | ".join(map(str, [setup, fault, work, *row])), "|", flush=True)
                        sound &= passed
    sys.exit(not sound)


if __name__ == "__main__":
    main()
