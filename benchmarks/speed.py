"""Time every feature through page, API and command at several sizes, then beside the yardsticks.

    LS_BIN=/path/to/label-studio python benchmarks/speed.py --yardsticks ../shared

The sections are invented capital sections (see fill.py), on a real server with its workers. Pages and API requests give
the median of five; downloads, jobs and commands run once. Run it on an idle machine. Linux only.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from installation import SETUPS, Installation, installation
from reference import head, row
from servers import until
from team import Team, scanned_book

# The feature, its page, and its address in the API.
READS = [
    ("Overview", "/projects/1/", "projects/1/types/"),
    ("Queue", "/review/", "projects/1/queue/"),
    ("One section", "/review/500/", "sections/500/"),
    ("List", "/projects/1/sections/?state=queued", "projects/1/sections/?state=queued"),
    ("Search", "/projects/1/sections/?q=actions", "projects/1/sections/?q=actions"),
    ("Documents", "/projects/1/documents/", "projects/1/documents/"),
    ("Company", "/entries/500/", "entries/500/capital/"),
    ("Companies", "/projects/1/companies/", "projects/1/companies/"),
    ("Learning", "/types/1/learning/", "types/1/learning/"),
    ("Tag set", "/types/1/tag-set/", "types/1/"),
    ("Agreement", "/projects/1/agreement/", "types/1/agreement/"),
    ("What a dataset holds", "/projects/1/datasets/", "projects/1/records/coverage/"),
]
STATES = ["queued", "waiting", "accepted", "verified"]
Measured = Iterator[tuple[str, str, float]]


def seconds(action: Callable[..., object], *arguments: Any, times: int = 1) -> float:
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        action(*arguments)
        taken.append(time.perf_counter() - began)
    return statistics.median(taken)


def features(site: Installation, sections: Path) -> Measured:
    admin = Team(site.address, 0).admin

    def get(path: str, into: Path = Path(os.devnull)) -> None:
        with admin.ask("GET", path, stream=True) as response, into.open("wb") as file:
            assert response.status_code == 200, (path, response.status_code)
            file.writelines(response.iter_content(1 << 20))

    def job(path: str, **content: Any) -> float:
        until("idle workers", lambda: not admin.api("GET", "projects/1/jobs/?active=true")["count"], 3600)
        began, started = time.perf_counter(), admin.api("POST", path, **content)
        address = f"jobs/{started.get('job', started)['id']}/"
        while (found := admin.api("GET", address))["active"]:
            time.sleep(min(0.02 + (time.perf_counter() - began) / 100, 0.5))  # asking takes the worker's processor
        assert found["state"] == "done", found
        return time.perf_counter() - began

    yield "Compare editions", "API", job("projects/1/matches/", json={})
    yield "Round", "API", job("types/1/rounds/")
    for feature, page, address in READS:
        yield feature, "page", seconds(get, page, times=5)
        yield feature, "API", seconds(get, f"/api/{address}", times=5)
    yield "Similar sections", "API", seconds(get, "/api/sections/500/similar/", times=5)
    yield "Records as CSV", "page", seconds(get, "/projects/1/records.csv?status=" + "&status=".join(STATES))
    yield (
        "Export",
        "API",
        seconds(get, "/api/projects/1/export/?format=jsonl&state=" + "&state=".join(STATES), sections),
    )
    yield from by_command(site, sections)
    yield "Freeze, five formats", "API", job("projects/1/datasets/", json={"name": "all", "status": STATES})
    yield "Upload and read 6 scans", "API", job("projects/1/documents/", files={"files": scanned_book(6)})
    # Last, so that the run need not wait for the round that follows it.
    other = admin.api("POST", "projects/", json={"name": "Import", "preset": "desfosses"})["id"]
    upload = {"files": {"files": (sections.name, sections.read_bytes())}, "data": {"confirmed": "true"}}
    yield "Import", "API", job(f"projects/{other}/imports/", **upload)


def by_command(site: Installation, sections: Path) -> Measured:
    def run(*arguments: str | Path) -> None:
        command = [sys.executable, "-m", "workbench", *arguments]
        subprocess.run(command, env=site.web.environment, stdout=subprocess.DEVNULL, check=True)

    scan = sections.with_name("page.txt")
    scan.write_text("FORGES DE VALBRUNE\nCAPITAL SOCIAL : 2.000.000 de fr.\n")
    run("extract", scan, "--preset", "desfosses")  # the first run trains and keeps the starter
    commands: dict[str, list[str | Path]] = {
        "`extract`, one entry": ["extract", scan, "--preset", "desfosses"],
        "`tag`": ["tag", sections, "--preset", "desfosses", "--type", "capital"],
        "`convert` to CoNLL": ["convert", sections, "--to", "conll"],
        "`backup`": ["backup", sections.with_name("backup.zip")],
        "`verify`": ["verify"],
    }
    for feature, arguments in commands.items():
        yield feature, "command", seconds(run, *arguments)


def measure(size: int, options: argparse.Namespace) -> dict[tuple[str, str], float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        folder.chmod(0o711)  # PostgreSQL may run as another user
        with installation(options.setup, folder, folder, size, options.port) as site:
            found = {}
            for feature, way, taken in features(site, folder / "sections.jsonl"):
                print(f"{size:,}: {feature}, {way}: {taken:.3f} s", file=sys.stderr)
                found[feature, way] = taken
            return found


def beside_yardsticks(reference: str) -> None:
    studio = ["--label-studio", str(Path(os.environ["LS_BIN"]).parent.parent)] if "LS_BIN" in os.environ else []
    for script, *arguments in (
        ["tagging_speed.py", reference],
        ["rounds.py", reference],
        ["ocr.py", reference, "--only", "speed", "--pages", "24"],
        ["lists.py", "--sizes", "200000"],
        ["exchange.py", reference, "--sizes", "50000"],
        ["review.py", "--shared", reference, "--sizes", "0", "1000", "200000", *studio],
    ):
        print(flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(script), *arguments], check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 20_000, 200_000], help="at least 1,000 each")
    parser.add_argument("--setup", choices=SETUPS, default="sqlite")
    parser.add_argument("--yardsticks", metavar="REFERENCE_FOLDER")
    parser.add_argument("--port", type=int, default=8760)
    options = parser.parse_args()
    columns = [measure(size, options) for size in options.sizes]
    head("Seconds", "Through", *(f"{size:,} sections" for size in options.sizes))
    for key in columns[0]:
        row(*key, *(f"{column[key]:.{3 if column[key] < 1 else 1}f}" for column in columns))
    if options.yardsticks:
        beside_yardsticks(options.yardsticks)
