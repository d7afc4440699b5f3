"""Time importing and exporting over HTTP, beside Label Studio on the same invented tasks.

    LS_BIN=/path/to/label-studio python benchmarks/exchange.py [REFERENCE_FOLDER] --sizes 50000

The tasks, each with twelve predicted tags, and Label Studio's server come from yardstick/label_studio_bench.py in the
reference folder, which needs psutil. Without LS_BIN only the workbench is timed. An import counts from the start of the
upload until every section is stored (the search index follows in the background), and an export until the last byte of
Label Studio JSON. Memory is the peak of the largest process.
Label Studio is also given the workbench's export, to see that it takes every task. Linux only.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import requests
from installation import Installation, installation, workers_of
from team import Team

STATES = ["new", "queued", "waiting", "accepted", "verified"]
HANDED_OVER = 200  # tasks of our export that Label Studio is given


class Timing(NamedTuple):
    seconds: float
    megabytes: int


class Workbench:
    def __init__(self, site: Installation) -> None:
        self.site, self.admin = site, Team(site.address, 0).admin

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        response = self.admin.ask(method, f"/api/{path}", **options)
        response.raise_for_status()
        return response

    def since(self, start: float) -> Timing:
        seconds = time.perf_counter() - start
        statuses = (
            Path(f"/proc/{pid}/status").read_text() for pid in [self.site.web.process.pid, *workers_of(self.site.web)]
        )
        return Timing(seconds, max(int(status.split("VmHWM:")[1].split()[0]) >> 10 for status in statuses))


def time_ours(ours: Workbench, tasks: list[Any]) -> tuple[Timing, Timing, list[Any], str]:
    project = f"projects/{ours.call('POST', 'projects/', json={'name': 'Tasks', 'preset': 'blank'}).json()['id']}/"
    file = {"files": ("tasks.json", json.dumps(tasks).encode())}
    start = time.perf_counter()
    upload = ours.call("POST", f"{project}imports/", files=file, data={"confirmed": "true"}).json()
    while upload["job"]["active"]:
        time.sleep(0.1)
        upload = ours.call("GET", f"imports/{upload['id']}/").json()
    importing = ours.since(start)
    assert upload["result"] and upload["result"]["added"] == len(tasks), upload
    while ours.call("GET", f"{project}jobs/?active=true").json()["count"]:
        time.sleep(0.2)  # the search index and the round that follow an import
    start = time.perf_counter()
    response = ours.call("GET", f"{project}export/", params={"format": "label-studio", "state": STATES})
    exporting, exported = ours.since(start), response.json()
    assert [len(task["predictions"][0]["result"]) for task in exported] == [12] * len(tasks)
    config = ours.call("GET", f"{project}export/", params={"format": "label-studio-config", "state": STATES})
    return importing, exporting, exported[:HANDED_OVER], config.content.decode()


def time_theirs(yardstick: Any, tasks: list[Any], exported: list[Any], config: str) -> list[Timing]:
    server = yardstick.Server()
    try:
        server.start()
        project, importing = server.project("Tasks", tasks)
        start = time.perf_counter()
        json.dumps(tasks)
        importing["s"] -= time.perf_counter() - start  # the client's encoding, which the workbench's time leaves out
        exporting = yardstick.bench_export(server, project, 1, [("json", "JSON", "true")])["json"]
        ours = server.api("POST", "/api/projects/", json={"title": "Ours", "label_config": config}).json()["id"]
        taken = server.api("POST", f"/api/projects/{ours}/import", json=exported).json()
        assert taken["task_count"] == taken["prediction_count"] == len(exported), taken
    finally:
        server.stop()
        shutil.rmtree(server.dir)
    return [Timing(each["s"], each["peak_mib"]) for each in (importing, exporting)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reference", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--sizes", nargs="+", type=int, default=[5000])
    options = parser.parse_args()
    sys.path.append(str(options.reference / "yardstick"))
    yardstick = import_module("label_studio_bench")
    print("| Sections | Step | Workbench | Memory | Label Studio | Memory | Times faster |\n|" + "---|" * 7)
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            tasks = [yardstick.section(number) for number in range(size)]
            with installation("sqlite", Path(folder), Path(folder), 0, 8760) as site:
                importing, exporting, exported, config = time_ours(Workbench(site), tasks)
            theirs = time_theirs(yardstick, tasks, exported, config) if os.environ.get("LS_BIN") else [None, None]
            for step, ours, other in zip(("Import", "Export"), (importing, exporting), theirs, strict=True):
                beside = (
                    f"{other.seconds:.1f} s | {other.megabytes} MB | {other.seconds / ours.seconds:.0f}"
                    if other
                    else "| |"
                )
                print(f"| {size:,} | {step} | {ours.seconds:.1f} s | {ours.megabytes} MB | {beside} |", flush=True)


if __name__ == "__main__":
    main()
