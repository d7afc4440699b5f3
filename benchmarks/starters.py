"""Score the presets' starters, which have seen no labelled section.

Usage: python benchmarks/starters.py [REFERENCE_FOLDER] [--misses]

The starters were written while studying the even-numbered lines of each corpus, so the figures are for the odd ones.
The handbook's pages have all been looked at. The notices are invented.
"""

import html
import json
import re
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from annotation.presets import load_preset, load_starter, preset_names
from annotation.reading import list_pages, read_pages
from annotation.records import founding_date, interpret
from annotation.records.results import Context
from annotation.sectioning import cut, load_rules
from learning.core.starters import starter_model

CORPORA = [
    ("capital", "desfosses", "capital"),
    ("capital-linked", "desfosses", "capital"),
    ("kapital", "handbuch", "capital"),
    ("constitution", "desfosses", "constitution"),
    ("board", "desfosses", "board"),
]
# The independent reading of the handbook: one expression for each line of the XML, whatever its place on the page.
CAPITAL_LINE = re.compile(
    r"[Kk]apital:(?: \w+kapital)? *(?:[A-Za-z]{2})?\.? *(?P<sum>[1-9]\d{0,2}(?:[ .]?\d{3})*)(?![ .]?\d)(?! Kuxe)"
)
FOUNDING_LINE = re.compile(r"Gründung: *(?!seit)\D*(?:\d\d?\.\D*){0,2}(?P<year>1[5-9]\d\d)(?!\d)")
SHARES = re.compile(r"divisé en \d[\d. ]* actions de \d")
ISSUE = re.compile(r"(?:émission|création|attribution)[^.;]{0,30}? de (?=\d[\d. ]* actions)")

Json = dict[str, Any]
Facts = Counter[tuple[int, str]]  # how often a page gives a value


def lines_of(text: str) -> list[Json]:
    return [json.loads(line) for line in text.splitlines() if line.strip()]


def workbench(*words: object) -> str:
    command = [sys.executable, "manage.py", *map(str, words)]
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


def tag(sections: list[Json], preset: str, type_id: str) -> list[Json]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sections.jsonl")
        path.write_text("".join(json.dumps({"id": one["id"], "text": one["text"]}) + "\n" for one in sections))
        return lines_of(workbench("tag", path, "--preset", preset, "--type", type_id))


def table(*rows: Sequence[object]) -> None:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("|", " | ".join(map(str, row)), "|")
    print()


def score_corpora(reference: Path, corpora: dict[str, list[Json]]) -> None:
    score = runpy.run_path(str(reference / "yardstick" / "score.py"))["score"]
    studied = {section["text"] for sections in corpora.values() for section in sections[1::2]}
    rows, tagged = [], {}
    for name, preset, type_id in CORPORA:
        gold = [section for section in corpora[name][::2] if section["text"] not in studied]
        tagged[name] = tag(gold, preset, type_id)
        result = score(gold, tagged[name])
        rows.append(
            (name, len(gold), f"{result['span_f1']:.1f}", f"{result['link_f1']:.1f}" if result["link_f1"] else "")
        )
    table(("Corpus", "Sections", "Span F1", "Link F1"), *rows)
    score_shares(tagged["capital"])


def score_shares(sections: list[Json]) -> None:
    """The corpus tags no shares, so they are checked by arithmetic, and by the words before them."""
    printed = agreeing = issues = told = 0
    for section in sections:
        first = {span["label"]: span["value"] for span in reversed(section["spans"])}
        if SHARES.search(section["text"]):
            printed += 1
            count, par, capital = (
                Decimal(first.get(label) or 0) for label in ("share-number", "share-price", "last-amount")
            )
            agreeing += 0 < capital == count * par
        new = {span["start"] for span in section["spans"] if span["label"] == "new-shares"}
        starts = [found.end() for found in ISSUE.finditer(section["text"])]
        issues, told = issues + len(starts), told + len(new.intersection(starts))
    table(
        ("French capital", "Printed", "Right"),
        ("“divisé en N actions de P”: count × par value is the capital", printed, agreeing),
        ("“émission de N actions” and the like: tagged as new shares", issues, told),
    )


def score_notices(reference: Path) -> None:
    model = starter_model("announcements", "personnel-change")
    reading = runpy.run_path("tests/personnel/reading.py")
    rows = []
    for name, title in (("notices", "Invented, used for tuning"), ("held_out", "Invented, written before the rules")):
        notices = reading["notices_of"](name)
        right = sum(reading["records_by"](model, one["text"]) == sorted(one["records"]) for one in notices)
        rows.append((title, len(notices), right))
    stored = list((reference / "samples" / "announcements").glob("*.json"))
    extracted = [
        workbench("extract", path.with_suffix(".pdf"), "--preset=announcements", "--format=ccks") for path in stored
    ]
    same = [json.loads(one) == json.loads(path.read_bytes()) for one, path in zip(extracted, stored, strict=True)]
    table(
        ("Notices", "Count", "Entirely right"),
        *rows,
        ("Real, with a CCKS record, used for tuning", len(same), sum(same)),
    )


def printed_lines(book: Path) -> list[list[str]]:
    with ZipFile(book) as archive:
        pages = (archive.read(name).decode() for name in sorted(archive.namelist()) if name.endswith(".xml"))
        return [[html.unescape(line) for line in re.findall("<Unicode>([^<]*)", page)] for page in pages]


def extracted(book: Path, language: str = "de") -> dict[str, Facts]:
    pages = (read.page for _, read in read_pages(book, list_pages(book, book.name).pages, language, images=False))
    sections = [section for entry in cut(pages, load_rules("handbuch")) for section in entry.sections]
    facts: dict[str, Facts] = {"capital": Counter(), "constitution": Counter()}
    context = Context(language, 1937)
    for tagset in (tagset for tagset in load_preset("handbuch").types if tagset.id in facts):
        own = [section for section in sections if section.type == tagset.id]
        for section, tagged in zip(
            own, starter_model("handbuch", tagset.id).predict([s.text for s in own]), strict=True
        ):
            if tagset.id == "constitution":
                values = [year[:4] for year in [founding_date(tagged, tagset, context)] if year]
            else:
                rows = (
                    {cell.label: cell.value for cell in row.cells} for row in interpret(tagged, tagset, context).rows
                )
                values = [amount for row in rows if (amount := row.get("last-amount"))]
            facts[tagset.id].update((section.page, value) for value in values)
    return facts


def expected(pages: list[list[str]]) -> dict[str, Facts]:
    lines = [(page, line) for page, own in enumerate(pages) for line in own]
    sums = ((page, CAPITAL_LINE.search(line)) for page, line in lines)
    years = ((page, FOUNDING_LINE.search(line)) for page, line in lines)
    return {
        "capital": Counter((page, re.sub("[ .]", "", found["sum"])) for page, found in sums if found),
        "constitution": Counter((page, found["year"]) for page, found in years if found),
    }


def score_handbook(book: Path, pages: list[list[str]], show_misses: bool) -> None:
    truth, found = expected(pages), extracted(book)
    rows = []
    for type_id, title in (("capital", "Capital"), ("constitution", "Founding year")):
        want, got = truth[type_id], found[type_id]
        right = (want & got).total()
        rows.append((title, want.total(), right, f"{right / want.total():.1%}", (got - want).total()))
        if show_misses:
            print(title, "missed:", *sorted(want - got), "\nother:", *sorted(got - want), file=sys.stderr)
    table(("Handbook of 1937", "Lines with a value", "Same value", "Share", "Other values"), *rows)


def sentences(text: str) -> Iterator[str]:
    return (part for part in re.split(r"(?<=\w\w\w\.) (?=[A-ZÀÉ])|[。\n]", text) if len(part) >= 30)


def check_originality(sources: list[str]) -> None:
    whole = "\n".join(sources)
    pieces = {whole[at : at + 20] for at in range(len(whole))}
    rows = []
    for preset in preset_names():
        for tagset in load_preset(preset).types:
            texts = [example.text for example in load_starter(preset, tagset.id)]
            longest = ""
            for text in texts:
                for at in (at for at in range(len(text)) if text[at : at + 20] in pieces):
                    while len(passage := text[at : at + len(longest) + 1]) > len(longest) and passage in whole:
                        longest = passage
            shared = sum(sentence in whole for text in texts for sentence in sentences(text))
            rows += [(f"{preset} {tagset.id}", len(texts), shared, len(longest) or "under 20", longest)] * bool(texts)
    table(("Starter", "Examples", "Shared sentences", "Longest passage in common", ""), *rows)


def main() -> None:
    reference = Path(next((word for word in sys.argv[1:] if word != "--misses"), "../shared"))
    corpora = {path.stem: lines_of(path.read_text("utf-8")) for path in (reference / "corpora").glob("*.jsonl")}
    book = reference / "samples" / "handbook-1937" / "first-half.zip"
    pages = printed_lines(book)
    score_corpora(reference, {name: corpora[name] for name, *_ in CORPORA})
    score_handbook(book, pages, "--misses" in sys.argv)
    score_notices(reference)
    notices = (reference / "samples" / "announcements").glob("*.pdf")
    prose = workbench("extract", *notices, "--preset=announcements", "--format=text")
    check_originality([*(one["text"] for own in corpora.values() for one in own), *map(" ".join, pages), prose])


if __name__ == "__main__":
    main()
