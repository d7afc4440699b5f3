"""Invented sections, regular enough to be learned from a few."""

import json
from random import Random

from msgspec.structs import replace

from annotation.presets import Label, Shape, TagSet
from annotation.text import tagged

TAGSET = TagSet(
    "turnover",
    labels=(Label("year", "date"), Label("sum", "amount"), Label("unit", "currency")),
    shapes=(Shape("sales", ("year", "sum", "unit")),),
)


def sales(count, seed=0):
    random = Random(seed)

    def one_year():
        year, amount = random.randint(1920, 1960), f"{random.randint(1, 900)}.{random.randint(100, 999)}"
        return f"{{en [{year}|year], [{amount}|sum] [NF|unit]}}"

    def section():
        remark = random.choice(["", f" Effectif : {random.randint(20, 900)} ouvriers.", " Taxes comprises."])
        return tagged(f"Ventes {' ; '.join(one_year() for _ in range(random.randint(1, 2)))}.{remark}")

    return [section() for _ in range(count)]


def spoiled(sections):
    """As a careless person would tag them: years as sums, and sums as years."""
    other = {"year": "sum", "sum": "year", "unit": "unit"}
    return [replace(one, spans=tuple(replace(s, label=other[s.label]) for s in one.spans)) for one in sections]


def printed(section):
    return [(section.printed(span), span.label) for span in section.spans]


def write(path, sections, prefix="s"):
    lines = [
        {
            "id": f"{prefix}{number}",
            "text": section.text,
            "language": "fr",
            "spans": [
                {"start": s.start, "end": s.end, "label": s.label, "kind": TAGSET.kinds[s.label]} for s in section.spans
            ],
            "records": [record.spans for record in section.records or ()],
        }
        for number, section in enumerate(sections)
    ]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return str(path)
