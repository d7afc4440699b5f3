"""Time `workbench tag` against the yardstick, as whole processes.

The sections are the capital corpus over and over, each time with other amounts, counts and years.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from reference import arguments, corpus, head, row

from annotation.text import TaggedText

NUMBER = re.compile(r"\d{1,3}(?:\.\d{3})+|(?<=19)[0-5]\d\b|\d+(?= mill)")
WORKBENCH = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


def varied(sections: list[TaggedText], count: int) -> list[str]:
    random = Random(0)

    def other(number: re.Match[str]) -> str:
        printed = number[0]
        return str(random.randint(1, 5)) + re.sub("[1-9]", lambda _: str(random.randint(1, 9)), printed[1:])

    return [NUMBER.sub(other, sections[number % len(sections)].text) for number in range(count)]


def run(*command: object) -> tuple[float, float, float]:
    """Seconds by the clock, seconds of processor time, and the most megabytes held."""
    began = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes


def tagging(reference: Path, texts: list[str]) -> None:
    head(
        f"Tagging {len(texts):,} sections",
        "Seconds",
        "Processor seconds",
        "MB, largest process",
        "Times the yardstick's speed",
    )
    with tempfile.TemporaryDirectory() as scratch:
        file, model = Path(scratch, "sections.jsonl"), Path(scratch, "model")
        file.write_text("".join(json.dumps({"id": at, "text": text}) + "\n" for at, text in enumerate(texts)))
        labelled = reference / "corpora" / "capital.jsonl"
        theirs = run(sys.executable, "-B", reference / "yardstick" / "paper_crf.py", "tag", labelled, file)
        row("yardstick, with its training", *theirs, 1.0)
        for title, preset in (
            ("tags only", ()),
            ("with values, records and checks", ("--preset=desfosses", "--type=capital")),
        ):
            run(*WORKBENCH, "train", labelled, "--out", model, *preset)
            ours = run(*WORKBENCH, "tag", file, "--model", model)
            row(f"`tag`, {title}", *ours, theirs[0] / ours[0])


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20_000])
    options = parser.parse_args()
    for size in options.sizes:
        tagging(options.reference, varied(corpus(options.reference, "capital"), size))
        print()
