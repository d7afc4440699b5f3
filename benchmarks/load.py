"""Twenty historians save at once, while rounds follow one another and uploaded scans are read.

    python benchmarks/load.py [--setups sqlite postgres] [--seconds 300] [--historians 20] [--pause 2]

The simulated browsers run on the same machine, and take their share of it.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import quantiles

from installation import SETUPS, installation
from team import PROJECT, Team, scanned_book

PAGES = 100


def measure(setup: str, folder: Path, options: argparse.Namespace) -> bool:
    with installation(setup, folder, folder, options.sections, options.port) as site:
        team, books = Team(site.address, options.historians), []
        with team.saving(options.pause):
            end = time.monotonic() + options.seconds
            while time.monotonic() < end:
                if not any(job["key"].startswith("read") for job in team.jobs(active="true")):
                    upload = {"files": scanned_book(PAGES)}
                    books.append(team.admin.api("POST", f"projects/{PROJECT}/documents/", files=upload)["job"]["id"])
                time.sleep(2)
        pages = sum(team.admin.api("GET", f"jobs/{job}/")["done"] for job in books)
        rounds = sum(job["key"].startswith("round") for job in team.jobs(state="done", page_size="1000"))
        errors, lost = team.errors.total() + len(team.jobs(state="failed")), team.lost()
    for kind, seconds in team.seconds.items():
        cuts = quantiles(seconds, n=100)
        times = [f"{1000 * each:.0f}" for each in (cuts[49], cuts[94], cuts[98], max(seconds))]
        print(
            "|", " | ".join(map(str, [setup, kind, len(seconds), *times, errors, lost, rounds, pages])), "|", flush=True
        )
    return not (errors or lost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--setups", nargs="+", choices=SETUPS, default=SETUPS[:2])
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--historians", type=int, default=20)
    parser.add_argument("--pause", type=float, default=2, help="mean seconds that a historian spends on a section")
    parser.add_argument("--sections", type=int, default=20_000)
    parser.add_argument("--port", type=int, default=8720, help="the first of up to 11")
    options = parser.parse_args()
    print("| Set-up | Request | Count | Median ms | p95 | p99 | Longest | Errors | Saves lost | Rounds | Pages read |")
    print("|---|---|" + "--:|" * 9, flush=True)
    sound = True
    for setup in options.setups:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch).chmod(0o711)  # PostgreSQL may run as another user
            sound &= measure(setup, Path(scratch), options)
    sys.exit(not sound)


if __name__ == "__main__":
    main()
