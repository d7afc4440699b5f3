"""One invented section, written by hand as each tool writes it."""

import io
import json
import zipfile

from msgspec.structs import replace
from openpyxl import Workbook

from annotation.formats.notes import Notes
from annotation.formats.writers import WRITERS
from annotation.text import Record, tagged

TEXT = "𝔐 500 en 1949"  # 𝔐 is one code point, and two units to Java and JavaScript
TAGS = [("500", "amount"), ("1949", "date")]


def region(key, start, end, label):
    value = {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]}
    return {"id": key, "type": "labels", "from_name": "label", "to_name": "text", "value": value}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def workbook(*rows):
    book, packed = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(packed)
    return packed.getvalue()


def lines(*objects):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in objects).encode()


AMOUNT, DATE = {"start": 2, "end": 5, "label": "amount"}, {"start": 9, "end": 13, "label": "date"}
REGIONS = [region("a", 2, 5, "amount"), region("b", 9, 13, "date")]
RELATION = {"type": "relation", "from_id": "a", "to_id": "b", "direction": "right"}

WEBANNO = f"""#FORMAT=WebAnno TSV 3.3
#T_SP=webanno.custom.Span|value
#T_RL=webanno.custom.Relation|value|BT_webanno.custom.Span


#Text={TEXT}
1-1\t0-2\t𝔐\t_\t_\t_\t
1-2\t3-6\t500\tamount\t_\t_\t
1-3\t7-9\ten\t_\t_\t_\t
1-4\t10-14\t1949\tdate\t*\t1-2\t
"""

XMI = f"""<?xml version="1.0" encoding="UTF-8"?>
<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
  xmlns:custom="http:///webanno/custom.ecore"
  xmlns:type="http:///de/tudarmstadt/ukp/dkpro/core/api/segmentation/type.ecore" xmi:version="2.0">
<cas:NULL xmi:id="0"/>
<type:Token xmi:id="5" sofa="1" begin="0" end="2"/>
<custom:Span xmi:id="6" sofa="1" begin="3" end="6" label="amount"/>
<custom:Span xmi:id="7" sofa="1" begin="10" end="14" label="date"/>
<custom:Relation xmi:id="8" sofa="1" begin="10" end="14" Governor="6" Dependent="7"/>
<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" mimeType="text" sofaString="{TEXT}"/>
</xmi:XMI>
"""

# File name → content, of the formats that hold relations and of those that do not.
LINKED = {
    "ours.jsonl": lines({"text": TEXT, "spans": [AMOUNT, DATE], "records": [[0, 1]]}),
    "label-studio.json": json.dumps(
        [{"id": 1, "data": {"text": TEXT}, "annotations": [{"result": [*REGIONS, RELATION]}]}], indent=1
    ).encode(),
    "doccano.jsonl": lines(
        {
            "text": TEXT,
            "entities": [
                {"id": 7, "start_offset": 9, "end_offset": 13, "label": "date"},
                {"id": 8, "start_offset": 2, "end_offset": 5, "label": "amount"},
            ],
            "relations": [{"from_id": 8, "to_id": 7, "type": "when"}],
        }
    ),
    "prodigy.jsonl": lines(
        {
            "text": TEXT,
            "spans": [AMOUNT, DATE],
            "relations": [{"head_span": AMOUNT, "child_span": DATE, "label": "when"}],
            "answer": "accept",
        }
    ),
    "brat.zip": zipped(
        {"one.txt": TEXT, "one.ann": "T1\tamount 2 5\t500\nT2\tdate 9 13\t1949\nR1\twhen Arg1:T1 Arg2:T2\n"}
    ),
    "webanno.tsv": WEBANNO.encode(),
    "inception.xmi": XMI.encode(),
    "inception-project.zip": zipped({"annotation/one/ada.zip": zipped({"ada.xmi": XMI})}),
}
UNLINKED = {
    "label-studio.min.json": json.dumps(
        [{"id": 1, "annotation_id": 1, "text": TEXT, "label": [each["value"] for each in REGIONS]}]
    ).encode(),
    "doccano-spans.jsonl": lines({"text": TEXT, "label": [[2, 5, "amount"], [9, 13, "date"]]}),
    "two-columns.conll": "𝔐\tO\n500\tB-amount\nen\tO\n1949\tB-date\n".encode(),
    "2003.txt": "-DOCSTART- -X- O O\n\n𝔐 N B-NP O\n500 C I-NP I-amount\nen P B-PP O\n1949 C B-NP I-date\n".encode(),
    "germeval.conll": "#\tsource [2009]\n1\t𝔐\tO\tO\n2\t500\tB-amount\tO\n3\ten\tO\tO\n4\t1949\tB-date\tO\n".encode(),
}


def printed(tagged):
    return [(tagged.printed(span), span.label) for span in tagged.spans]


def groups(tagged):
    return None if tagged.records is None else [list(record.spans) for record in tagged.records]


SHARED_DATE = replace(
    tagged("𝔐\r\nEn [1949|date]: [5O0|amount][fr.|unit] et [6\nmillions|amount]"),
    records=(Record((0, 1, 2), {"stage": "effected"}, "voir p. 3"), Record((0, 3))),
)


def written(name, *sections, notes=None):
    return b"".join(WRITERS[name].write(sections, notes or Notes()))
