"""Recover a corpus's spans from a table of its values alone.

Usage: python benchmarks/retagging.py [REFERENCE_FOLDER]

The table gives no offsets, and its rows are shuffled so that their order gives nothing away.
"""

import random
import sys
import tempfile
from pathlib import Path

from annotation.formats import read_sections
from annotation.formats.notes import Notes
from annotation.formats.retagging import read_known, retag_sections
from annotation.formats.spreadsheet import write_csv
from annotation.presets import TagSet, load_preset
from annotation.records import read_value
from annotation.text import SectionData, TaggedText
from learning.core.metrics import link_score, span_score, tags_of

CORPORA = [
    ("capital-linked", "desfosses", "capital"),
    ("kapital", "handbuch", "capital"),
    ("constitution", "desfosses", "constitution"),
    ("board", "desfosses", "board"),
]


def table_rows(section: SectionData, tagset: TagSet, as_read: bool, with_records: bool) -> list[list[object]]:
    tagged = section.tagged
    groups = [record.spans for record in tagged.records or ()] if with_records else []
    grouped = {at for group in groups for at in group}
    cells = [(number, at) for number, group in enumerate(groups, 1) for at in group]
    cells += [("", at) for at in range(len(tagged.spans)) if at not in grouped]
    rows: list[list[object]] = []
    for record, at in cells:
        span = tagged.spans[at]
        printed = tagged.printed(span)
        read = as_read and read_value(printed, tagset.kinds[span.label], section.language, section.year)
        rows.append([section.id, record, span.label, read or printed])
    return rows


def measure(sections: list[SectionData], tagset: TagSet, as_read: bool, with_records: bool) -> str:
    rows = [row for section in sections for row in table_rows(section, tagset, as_read, with_records)]
    random.Random(0).shuffle(rows)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "values.csv")
        with path.open("w", encoding="utf-8", newline="") as stream:
            write_csv(stream, ["id", "record", "label", "value"], rows)
        known = read_known(path, path.name, tagset.labels, Notes())
    bare = [SectionData(tagged=TaggedText(s.tagged.text), id=s.id, language=s.language, year=s.year) for s in sections]
    results = dict(retag_sections(bare, known, tagset.kinds, Notes()))
    pairs = [(s.tagged, results[at].tagged if at in results else bare[at].tagged) for at, s in enumerate(sections)]
    sure = [pairs[at] for at, result in results.items() if not result.doubts]
    right = sum(tags_of(truth) == tags_of(guess) for truth, guess in sure)
    links = f"{link_score(pairs).f1:7.1%}" if with_records else f"{'-':>7}"
    return f"{span_score(pairs).f1:7.1%} {links} {len(results) - len(sure):9} {right:>6}/{len(sure)}"


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared") / "corpora"
    print(f"{'corpus':15} {'values':8} {'records':7} span F1 link F1 to review  rest right")
    for name, preset_name, type_id in CORPORA:
        preset = load_preset(preset_name)
        tagset = next(tagset for tagset in preset.types if tagset.id == type_id)
        sections = list(read_sections(folder / f"{name}.jsonl"))
        for section in sections:
            section.language, section.year = preset.language, preset.year
        for as_read in (False, True):
            for with_records in (True, False):
                figures = measure(sections, tagset, as_read, with_records)
                print(
                    f"{name:15} {'as read' if as_read else 'printed':8} {'yes' if with_records else 'no':7} {figures}"
                )


if __name__ == "__main__":
    main()
