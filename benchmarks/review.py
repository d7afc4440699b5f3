"""Time the correction screen from Enter to the next section, beside Label Studio.

    python benchmarks/review.py --sizes 1000 200000 --label-studio VENV

Sections are invented, and have no scan except in the demo. The clock is the yardstick's: from the key event to a frame
after the next section is in the page, a second apart, at 1440×900. The next section is fetched ahead, so the table also
gives the two waits that this hides: until the server has confirmed the save, and for fetching a section.
VENV holds label-studio and what the yardstick needs (requests, psutil, playwright).
"""

import argparse
import json
import os
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from fill import PASSWORD
from machine import Machine
from playwright.sync_api import Browser, Page, sync_playwright

WATCH = """() => {
  const shown = () => document.querySelector("[data-section-id]")?.dataset.sectionId, old = shown();
  const until = (test) => new Promise((done) => {
    const tick = () => test() ? requestAnimationFrame(() => done(performance.now())) : requestAnimationFrame(tick);
    tick();
  });
  performance.clearResourceTimings();
  window.timing = new Promise((done) => addEventListener("keydown", (key) => done(key.timeStamp), {once: true}))
    .then(async (pressed) => {
      const next = await until(() => shown() && shown() !== old);
      await until(() => document.querySelector("#status[data-status=saved]"));
      const save = performance.getEntriesByType("resource").find((request) => request.name.includes("/save/"));
      return [next - pressed, save.responseEnd - pressed];
    });
}"""
FETCHES = "performance.getEntriesByType('resource').filter(r => r.name.includes('/next/')).map(r => r.duration)"
LOADED = "performance.getEntries().filter(r => !r.name.endsWith('.jpg')).reduce((n, r) => n + (r.transferSize ?? 0), 0)"


@contextmanager
def workbench(size: int) -> Iterator[tuple[str, Path]]:
    """A running workbench with so many sections of one type, or with the demo: its address and its database."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        settings = {"WORKBENCH_ADMIN_PASSWORD": PASSWORD}
        machine = Machine(folder, folder / "log", settings, "start", "--no-browser", "--port", "0")
        if size:
            # The same number of verified sections at every size, so that rounds differ only in how many they score.
            shape = ["--sections", str(size), "--type", "capital", "--verified", str(min(0.05, 50 / size))]
            machine.run(Path(__file__).with_name("fill.py"), folder / "data", *shape).check_returncode()
        with machine:
            yield machine.address, folder / "data" / "workbench.sqlite3"


def query(database: Path, statement: str) -> list[tuple[int]]:
    with closing(sqlite3.connect(database, timeout=60, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def open_queue(browser: Browser, address: str) -> Page:
    """With an empty cache."""
    page = browser.new_page(base_url=address, viewport={"width": 1440, "height": 900})
    page.request.get("/accounts/login/")
    token = page.context.cookies()[0]["value"]
    form = {"username": "admin", "password": PASSWORD, "csrfmiddlewaretoken": token}
    page.request.post("/accounts/login/", form=form)
    page.goto("/review/")
    page.wait_for_selector("[data-section-id]")
    return page


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ({max(times):.0f})"


def measure(page: Page, database: Path, presses: int) -> str:
    shown, saved, fetched, busy = [], [], [], 0
    page.wait_for_timeout(1000)
    for _ in range(presses):
        busy += bool(query(database, "SELECT 1 FROM annotation_job WHERE state = 'running' AND queue = 'rounds'"))
        page.evaluate(WATCH)
        page.keyboard.press("Enter")
        next_shown, confirmed = page.evaluate("window.timing")
        page.wait_for_timeout(1000)
        shown.append(next_shown)
        saved.append(confirmed)
        fetched += page.evaluate(FETCHES)
    return f"{busy} of {presses} | {spread(shown)} | {spread(saved)} | {spread(fetched)}"


def own_rows(browser: Browser, size: int, presses: int) -> Iterator[str]:
    with workbench(size) as (address, database):
        query(database, "UPDATE annotation_sectiontype SET round_every = 0")
        page = open_queue(browser, address)
        name, loaded = f"Workbench | {size:,}" if size else "Workbench | demo, with scans", page.evaluate(LOADED)
        yield f"| {name} | {measure(page, database, presses)} | {loaded / 1000:,.0f} |"
        if size:
            # Every save now asks for a round. Nothing is accepted, or the queue would run dry.
            query(database, "UPDATE annotation_sectiontype SET round_every = 1, accept_at = 1")
            page.keyboard.press("Enter")
            yield f"| {name} | {measure(page, database, presses)} | |"
        page.close()


def label_studio_row(venv: Path, shared: Path, size: int) -> str:
    script = shared / "yardstick" / "label_studio_bench.py"
    command = [str(venv / "bin" / "python"), str(script), "--n", str(size), "--parts", "browser"]
    environment = os.environ | {"LS_BIN": str(venv.absolute() / "bin" / "label-studio")}
    found = json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)["browser"]
    times = found["submit_to_next_text"]  # of 15, so its 95th percentile is the slowest
    shown = f"{times['median_ms']} ({times['p95_ms']})"
    return f"| Label Studio | {size:,} | | {shown} | | | {found['cold_load']['bytes'] / 1000:,.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[0, 1000], help="numbers of sections; 0 is the demo")
    parser.add_argument("--presses", type=int, default=15)
    parser.add_argument("--label-studio", type=Path, metavar="VENV")
    parser.add_argument("--label-studio-size", type=int, default=10_000)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    options = parser.parse_args()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        rows = [row for size in options.sizes for row in own_rows(browser, size, options.presses)]
    if options.label_studio:
        rows.append(label_studio_row(options.label_studio, options.shared, options.label_studio_size))
    print("Milliseconds: the median, and the slowest in brackets.\n")
    print("| Tool | Sections | During a round | Enter to next | Save confirmed | Fetching ahead | First load, KB |")
    print("|---|---|---|---|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
