"""Time `workbench tag` against the yardstick, as whole processes, and the learning in a round.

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

from reference import arguments, corpus, head, plain, row, yardstick

from annotation.presets import load_preset, load_starter
from annotation.text import SectionData, TaggedText
from learning.core.scoring import score_sections
from learning.core.selection import choose
from learning.core.training import train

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
    head(f"Tagging {len(texts):,} sections", "Seconds", "Processor seconds", "MB", "Times the yardstick's speed")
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


def rounds(reference: Path, sections: list[TaggedText], texts: list[str]) -> None:
    head(f"A round: 50 verified, {len(texts):,} open, no database", "Processor seconds", "Share of the yardstick's")
    paper, began = yardstick(reference), time.process_time()
    list(paper.tag(paper.train(plain(sections[:50])), plain(map(TaggedText, texts))))
    theirs = time.process_time() - began
    row("yardstick", theirs, "100%")
    tagset = next(tagset for tagset in load_preset("desfosses").types if tagset.id == "capital")
    starter = load_starter("desfosses", "capital")
    earlier = train(tagset, sections[:45], starter=starter)
    for title, old in ("after an earlier round", earlier), ("the first, which cross-validates", None):
        began = time.process_time()
        evidence = old.evidence_on(sections[:50]) if old else ()
        model = train(tagset, sections[:50], starter=starter, unlabelled=texts, evidence=evidence, language="fr")
        scored = score_sections(model, [SectionData(tagged=TaggedText(text)) for text in texts])
        choose(texts, [section.tagged.confidence or 0 for section, _ in scored], [s.text for s in sections[:50]], 30)
        ours = time.process_time() - began
        row(title, ours, f"{ours / theirs:.0%}")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[20_000, 4000], metavar=("TAGGED", "OPEN"))
    options = parser.parse_args()
    capital = corpus(options.reference, "capital")
    tagging(options.reference, varied(capital, options.sizes[0]))
    print()
    rounds(options.reference, capital, varied(capital, options.sizes[1]))
