"""Time and peak memory of comparing editions, downloading records and freezing a dataset, on invented sections.

python benchmarks/datasets.py [--sections 200000]
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from fill import fill, use_folder


def make(count: int) -> str:
    fill(count)
    return ""


def compare() -> str:
    from django.contrib.auth.models import User

    from annotation.models import Project
    from annotation.services import companies, jobs

    project = Project.objects.get()
    for person in (None, User.objects.get()):
        companies.start_comparing(project, confirm_clear_as=person)
        jobs.run_pending()
    return f"{project.matches.filter(state='confirmed').count():,} pairs joined"


def export(frozen: bool) -> str:
    from django.contrib.auth.models import User
    from msgspec.structs import replace

    from annotation.models import Project
    from annotation.services import datasets, jobs, selection

    project = Project.objects.get()
    everything = replace(selection.everything_reviewed(project), statuses=tuple(selection.STATUSES))
    if not frozen:
        return f"{sum(map(len, selection.records_csv(project, everything))) / 1e6:.0f} MB"
    datasets.freeze(project, "all", everything, User.objects.get())
    jobs.run_pending()
    return f"{sum(rows for *_, rows in project.datasets.get().summary['tables']):,} rows, five formats"


def measured(folder: Path, title: str, step: Callable[..., str], *arguments: object) -> None:
    use_folder(folder)
    started = time.process_time()
    result = step(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    if title:
        print(f"| {title} | {time.process_time() - started:.0f} | {peak:.0f} | {result} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sections", type=int, default=10_000)
    sections = parser.parse_args().sections
    print(f"| {sections:,} sections | CPU seconds | Peak MB | Result |\n|---|---|---|---|", flush=True)
    steps = [
        ("", make, sections),
        ("Compare editions", compare),
        ("Records as CSV", export, False),
        ("Freeze", export, True),
    ]
    with TemporaryDirectory() as scratch:
        for each in steps:
            # A process for each step, so that its peak is its own.
            process = get_context("spawn").Process(target=measured, args=(Path(scratch), *each))
            process.start()
            process.join()
            if process.exitcode:
                sys.exit(process.exitcode)
