"""Measure the reading of values, the alarms that checks raise on real sections, and the time that both take.

    python benchmarks/values.py [../shared] [--cases FILE...] [--book FILE] [--sections 20000] [--verbose]

A file of cases has the columns of `values.tsv` beside this script; `?` means that no value is the right answer.
"""

import argparse
import csv
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

from msgspec.structs import replace

from annotation.formats.jsonl import read_jsonl
from annotation.presets import TagSet, load_preset
from annotation.records import Context, interpret, read_value
from annotation.records.companies import Listing, propose
from annotation.text import TaggedText

CORPORA = {  # file → preset, section type and edition
    "capital": ("desfosses", "capital", 1962),
    "kapital": ("handbuch", "capital", 1914),
    "constitution": ("desfosses", "constitution", 1962),
}
NO_VALUE = {"unreadable", "cut-short"}
Case = tuple[TaggedText, TagSet, Context]


def score_strings(paths: list[Path], verbose: bool) -> None:
    results: dict[str, Counter[str]] = defaultdict(Counter)
    for path in paths:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
                value = read_value(row["printed"], row["kind"], row["language"], int(row["edition_year"])) or "?"
                result = "right" if value == row["value"] else "none" if value == "?" else "wrong"
                results[row.get("set", str(path))][result] += 1
                if verbose and result != "right":
                    print(f"{row['printed']!r} gives {value}, not {row['value']}")
    print("| Strings | Count | Right | No value | Wrong value |\n|---|---|---|---|---|")
    for name, counts in results.items():
        shares = " | ".join(f"{counts[result] / counts.total():.1%}" for result in ("right", "none", "wrong"))
        print(f"| {name} | {counts.total()} | {shares} |")


def corpus(shared: Path, name: str) -> list[Case]:
    preset_name, type_id, year = CORPORA[name]
    preset = load_preset(preset_name)
    tagset = next(kind for kind in preset.types if kind.id == type_id)
    context = Context(preset.language, year)
    return [(section.tagged, tagset, context) for section in read_jsonl(shared / "corpora" / f"{name}.jsonl")]


def with_other_digits(case: Case, draw: random.Random, count: int) -> Case:
    """The same section with `count` digits of its amounts replaced, as the OCR might."""
    tagged, tagset, context = case
    amounts = [span for span in tagged.spans if tagset.kinds.get(span.label) == "amount"]
    places = [at for span in amounts for at in range(span.start, span.end) if tagged.text[at] in "123456789"]
    letters = list(tagged.text)
    for at in draw.sample(places, min(count, len(places))):
        letters[at] = draw.choice("123456789".replace(letters[at], ""))
    return replace(tagged, text="".join(letters)), tagset, context


def alarms(case: Case) -> list[str]:
    return [found.message for found in interpret(*case).failures if found.check not in NO_VALUE]


def score_checks(corpora: dict[str, list[Case]], verbose: bool) -> None:
    print("\n| Corpus | Sections | With an alarm | Values | Without a value | One wrong digit is caught |")
    print("|---|---|---|---|---|---|")
    draw = random.Random(0)
    for name, cases in corpora.items():
        raised = [alarms(case) for case in cases]
        values = sum(tagset.kinds.get(s.label, "text") != "text" for tagged, tagset, _ in cases for s in tagged.spans)
        unread = sum(found.check in NO_VALUE for case in cases for found in interpret(*case).failures)
        quiet = [case for case, found in zip(cases, raised, strict=True) if not found]
        spoilt = [other for case in quiet * 10 if (other := with_other_digits(case, draw, 1))[0] != case[0]]
        caught = f"{sum(bool(alarms(case)) for case in spoilt) / len(spoilt):.0%}" if spoilt else ""
        print(f"| {name} | {len(cases)} | {len(cases) - len(quiet)} | {values} | {unread} | {caught} |")
        for number, found in enumerate(raised if verbose else []):
            for message in found:
                print(f"{name}-{number}: {message}")


def score_names(path: Path) -> None:
    """One book lists each company once, so a pair between its halves is false. Misprints make true pairs."""
    entries = {section.entry: section for section in read_jsonl(path) if section.company}
    listed = [Listing(at, each.company, each.extra.get("town", "")) for at, each in enumerate(entries.values())]
    draw = random.Random(0)
    draw.shuffle(listed)
    false = propose(listed[: len(listed) // 2], listed[len(listed) // 2 :])

    def misprinted(listing: Listing) -> Listing:
        letters = list(listing.name)
        for _ in range(2):
            letters[draw.randrange(len(letters))] = draw.choice("eilcnr")
        return replace(listing, name="".join(letters))

    found = Counter(pair.earlier == pair.later for pair in propose(listed, map(misprinted, listed)))
    print("\n| Names | False pairs between halves | Of those, clear | Found despite two misprints | Paired wrongly |")
    print("|---|---|---|---|---|")
    print(f"| {len(listed)} | {len(false)} | {sum(p.clear for p in false)} | {found[True]} | {found[False]} |")


def time_sections(cases: list[Case], count: int) -> None:
    print(f"\n| {count:,} capital sections with varied digits | CPU seconds |\n|---|---|")
    draw = random.Random(1)
    for title, parts in {
        "Values": (),
        "With checks": ("failures",),
        "With checks and rows": ("failures", "rows"),
    }.items():
        varied = [with_other_digits(case, draw, 4) for case in draw.choices(cases, k=count)]
        started = time.process_time()
        for case in varied:
            meaning = interpret(*case)
            for part in parts:
                getattr(meaning, part)
        print(f"| {title} | {time.process_time() - started:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, nargs="?", default=Path("../shared"))
    parser.add_argument("--cases", type=Path, nargs="+")
    parser.add_argument(
        "--book", type=Path, help="the JSON Lines of `workbench extract`, to measure the pairing of names"
    )
    parser.add_argument("--sections", type=int, default=20_000)
    parser.add_argument("--verbose", action="store_true", help="list each miss and each alarm")
    options = parser.parse_args()
    usual = [Path(__file__).with_suffix(".tsv"), options.shared / "cases" / "values.tsv"]
    score_strings(options.cases or usual, options.verbose)
    read = {name: corpus(options.shared, name) for name in CORPORA}
    score_checks(read, options.verbose)
    if options.book:
        score_names(options.book)
    time_sections(read["capital"] + read["kapital"], options.sections)
