"""However a file is damaged, it gives sound sections or a message for the user, and never another error."""

import json
import os
import random
from contextlib import suppress

import pytest

from annotation.formats import read_sections
from annotation.formats.notes import Notes
from annotation.formats.retagging import read_known, retag_sections
from annotation.formats.writers import WRITERS
from annotation.text import InputError, SectionData, TaggedText
from tests.formats.samples import LINKED, SHARED_DATE, UNLINKED, workbook, written

TRIES = int(os.environ.get("FUZZ_TRIES", "60"))
OURS = SectionData(tagged=SHARED_DATE, id="1", year=1962, language="fr", kinds={"amount": "amount", "date": "date"})
FILES = (
    LINKED
    | UNLINKED
    | {f"our-{name}.json": written(name, OURS) for name in ("jsonl", "label-studio", "doccano", "prodigy")}
    | {
        "sections.csv": b'id,year,text\n1,1962,"500, en 1949"\n',
        "sections.xlsx": workbook(["id", "text"], [1, "500 en 1949"]),
        "one.ann": b"T1\tx 0 3\t500\nT2\ty 4 6;7 11\ten 1949\nE1\tx:T1 a:T2\nR1\tr Arg1:E1 Arg2:T2\nA1\tRecord T1\n",
    }
)
TABLES = {
    "values.csv": b"id,record,label,value\n1,1,amount,500\n1,1,date,1949\n",
    "values.xlsx": workbook(["id", "amount", "date"], [1, 500, 1949]),
    "values.json": json.dumps({"1": {"id": "1", "changes": [{"amount": "500", "date": 1949}]}}).encode(),
}
SPLINTERS = [b"\0", b"\n", b"\t", b" ", b'"', b"-", b"9" * 30, b"\xff", b"[", b"|", b"_", b"\\", b"0", b";", b"\r"]
ODD_VALUES = [None, True, -1, 0, 10**30, 1.5, "", " ", "\0", "x" * 300, [], [[]], [None], {}, {"a": 1}, [{}]]


def damage_bytes(content, lot):
    for _ in range(lot.randint(1, 3)):
        at = lot.randrange(len(content) + 1)
        put = lot.choice([b"", lot.randbytes(1), lot.choice(SPLINTERS), content[lot.randrange(at + 1) : at]])
        content = content[:at] + put + content[at + lot.choice([0, 1, 1, 1, 4, 20, len(content)]) :]
    return content


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def damage_json(content, lot):
    value = json.loads(content)
    holder, key = lot.choice(list(places(value)))
    if lot.random() < 0.2:
        del holder[key]
    else:
        holder[key] = lot.choice(ODD_VALUES)
    return json.dumps(value).encode()


def damaged(name, content):
    lot = random.Random(name)
    for _ in range(TRIES):
        yield damage_bytes(content, lot)
        if ".json" in name:
            yield damage_json(content, lot)


@pytest.mark.parametrize("name", FILES)
def test_damaged_annotations(file_of, name):
    file_of("one.txt", "500 en 1949")
    refused = 0
    for content in damaged(name, FILES[name]):
        try:
            sections = list(read_sections(file_of(name, content)))
        except InputError:
            refused += 1
            continue
        for section in sections:
            section.tagged.validate()
        for writer in WRITERS.values():
            list(writer.write(sections, Notes()))
    assert refused


@pytest.mark.parametrize("name", TABLES)
def test_damaged_tables_of_values(file_of, name):
    sections = [SectionData(tagged=TaggedText("500 en 1949"), id="1", language="fr")]
    for content in damaged(name, TABLES[name]):
        rows = []
        with suppress(InputError):
            rows = read_known(file_of(name, content), name, (), Notes())
        for _, (tagged, _) in retag_sections(sections, rows, OURS.kinds, Notes()):
            tagged.validate()
