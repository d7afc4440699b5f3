"""How well entries and sections are cut: python benchmarks/sectioning.py [REFERENCE_FOLDER] [--sample SEED]"""

import argparse
import json
import random
import re
import textwrap
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from annotation.presets import preset_names
from annotation.reading import list_pages, read_pages
from annotation.reading.page import Line, Page, Word
from annotation.reading.plain import plain_page
from annotation.sectioning import CutEntry, cut, load_rules
from annotation.sectioning.proposals import propose

SCORED = {"CAPITAL": "capital", "CONSTITUTION": "constitution", "CONSEIL": "board", "COMMISSAIRES": "board"}
UNLISTED = ["CONCESSIONS", "DOMAINE MINIER", "BONS DE CAISSE", "AUGMENTATION DU CAPITAL", "FLOTTE"]
Parts = list[tuple[str, str]]  # each heading with its colon, and the text under it


def one_line(parts: Parts) -> str:
    return " ".join(f"{heading} {text}" for heading, text in parts)


def wrapped(parts: Parts) -> str:
    # No line is made to end in a hyphen, since joining it would rightly change the text.
    glued = re.sub(r"(?<=\S-) ", "\0", one_line(parts))
    lines = textwrap.wrap(glued, 70, break_on_hyphens=False, break_long_words=False)
    return "\n".join(["Forges de Valmont", *lines]).replace("\0", " ")


def damaged(parts: Parts) -> str:
    """One sign of every heading is replaced at random."""
    rng = random.Random(one_line(parts))
    spots = [(heading, rng.randrange(len(heading) - 2), text) for heading, text in parts]
    return one_line(
        [(heading[:at] + rng.choice("IlO0E1B,'c") + heading[at + 1 :], text) for heading, at, text in spots]
    )


def unlisted(parts: Parts) -> str:
    """Every heading that is not scored gives way to one that no rule lists."""
    rng = random.Random(one_line(parts))
    return one_line(
        [(head if head.split()[0] in SCORED else rng.choice(UNLISTED) + " :", text) for head, text in parts]
    )


FORMS: dict[str, Callable[[Parts], str]] = {
    "one line": one_line,
    "one line after a name": lambda parts: "FORGES DE VALMONT " + one_line(parts),
    "a paragraph a section": lambda parts: "\n".join(one_line([part]) for part in parts),
    "lines of 70 characters": wrapped,
    "headings in small letters": lambda parts: one_line([(heading.capitalize(), text) for heading, text in parts]),
    "every heading damaged": damaged,
    "other headings unlisted": unlisted,
}


def parts_of(entry: dict) -> Parts:
    text, spans = entry["text"], entry["spans"]
    ends = [span["start"] for span in spans[1:]] + [len(text)]
    return [(text[s["start"] : s["end"]], text[s["end"] : end].strip()) for s, end in zip(spans, ends, strict=True)]


def exact_sections(entries: list[Parts], form: Callable[[Parts], str]) -> str:
    rules = load_rules("desfosses")
    right = total = 0
    for parts in entries:
        found = {(s.type, s.text) for entry in cut([plain_page(form(parts))], rules) for s in entry.sections}
        expected = [(SCORED[heading.split()[0]], text) for heading, text in parts if heading.split()[0] in SCORED]
        right += sum(section in found for section in expected)
        total += len(expected)
    return f"{right}/{total} {right / total:.1%}"


def right_company(pages: list[Page], entries: list[CutEntry], heading: str) -> str:
    """Lines that start with the heading, and became a section of the firm whose name is printed above them.

    The check puts the lines in order by itself, left half then right half, and walks up from the heading. It must
    meet the line that begins the entry's name before it meets the same heading or the end of another entry.
    """
    lines = [(index, line.box, line.text) for index, page in enumerate(pages) for line in page.lines if line.box]
    lines.sort(key=lambda line: (line[0], line[1][0] > 0.42 * pages[line[0]].width, line[1][1] + line[1][3]))
    owners = {
        (box.page, box.left > 0.42 * pages[box.page].width, box.top): entry.name
        for entry in entries
        for section in entry.sections
        if entry.kind == "company" and section.heading == heading
        for box in section.boxes[:1]
    }
    places = [at for at, line in enumerate(lines) if line[2].startswith(heading + ":")]
    right = 0
    for at in places:
        page, box, _ = lines[at]
        keys = ((page, box[0] > 0.42 * pages[page].width, top) for top in range(box[1] - 5, box[3]))
        name = next((owners[key] for key in keys if key in owners), "")
        for _, _, text in reversed(lines[max(0, at - 150) : at] if name else []):
            if len(text) > 2 and name.startswith(text.rstrip("-,. ")[:12]):
                right += 1
                break
            if text.startswith((heading + ":", "Geschäftsjahr:", "Gefolgschaft:")):
                break
    return f"{right}/{len(places)} {right / len(places):.1%}"


def without_geometry(page: Page) -> Page:
    return Page([Line([Word(word.text) for word in line.words]) for line in page.lines if line.role == "body"])


def owned(entries: list[CutEntry]) -> Counter[tuple[str, str]]:
    return Counter((e.name, s.text) for e in entries for s in e.sections if s.type in ("capital", "constitution"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--sample", type=int, metavar="SEED", help="print 50 random entries to check by eye")
    arguments = parser.parse_args()

    with (arguments.reference / "corpora/headings.jsonl").open(encoding="utf-8") as lines:
        french = [parts_of(json.loads(line)) for line in lines]
    print("| Desfossés entries, saved as | Sections exactly right |\n|---|---|")
    for name, form in FORMS.items():
        print(f"| {name} | {exact_sections(french, form)} |")

    book = arguments.reference / "samples/handbook-1937/first-half.zip"
    pages = [result.page for _, result in read_pages(book, list_pages(book, book.name).pages, "de")]
    rules = load_rules("handbuch")
    started = time.process_time()
    entries = list(cut(pages, rules))
    seconds = time.process_time() - started
    plain = owned(list(cut(map(without_geometry, pages), rules)))
    known = [load_rules(name) for name in preset_names() if name != "handbuch"]
    proposed = list(cut(pages, propose(pages[75:90] + pages[156:171] + pages[238:253], known)))
    print("\n| Handbook of 1937 | |\n|---|---|")
    for label, figure in {
        "entries": dict(Counter(entry.kind for entry in entries)),
        "companies with a town": sum("town" in entry.details for entry in entries),
        "Kapital: of the right company": right_company(pages, entries, "Kapital"),
        "Gründung: of the right company": right_company(pages, entries, "Gründung"),
        "same name and text from bare lines": f"{(plain & owned(entries)).total()}/{owned(entries).total()}",
        "Kapital: by proposed rules": right_company(pages, proposed, "Kapital"),
        "Gründung: by proposed rules": right_company(pages, proposed, "Gründung"),
        "pages cut per CPU second": round(len(pages) / seconds),
    }.items():
        print(f"| {label} | {figure} |")
    if arguments.sample is not None:
        for entry in random.Random(arguments.sample).sample([e for e in entries if e.kind != "unassigned"], 50):
            print(f"\np. {entry.page_number} {entry.kind}: {entry.name} {entry.details}")
            print(" | ".join(f"{s.heading}: {textwrap.shorten(s.text, 40)}" for s in entry.sections))


if __name__ == "__main__":
    main()
