import json
from itertools import pairwise

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from msgspec.structs import replace

from annotation.formats import read_sections
from annotation.formats.notes import Notes
from annotation.formats.writers import WRITERS
from annotation.text import Record, SectionData, Span, TaggedText, tagged
from tests.formats.samples import LINKED, SHARED_DATE, groups, lines, printed, written

LOSSLESS = ["jsonl", "label-studio", "doccano", "doccano-spans", "prodigy"]


@pytest.mark.parametrize("name", LOSSLESS)
def test_everything_comes_back_from_the_json_formats(read, name):
    spans = (SHARED_DATE.spans[0], replace(SHARED_DATE.spans[1], typed="500", uncertain=True), *SHARED_DATE.spans[2:])
    facts = {"language": "fr", "year": 1962, "company": "Forges", "type": "capital", "page": 722, "status": "verified"}
    section = SectionData(tagged=replace(SHARED_DATE, spans=spans), id="17", extra={"box": 4}, **facts)
    assert read(f"a.{WRITERS[name].suffix}", written(name, section)) == [section]


def test_records_that_share_a_date_come_back_from_brat(read):
    (section,) = read("a.zip", written("brat", SectionData(tagged=SHARED_DATE, id="../a b")))
    assert (section.id, section.tagged.spans) == ("../a b", SHARED_DATE.spans)
    assert groups(section.tagged) == [[0, 1, 2], [0, 3]]


@st.composite
def tagged_texts(draw):
    text = draw(st.text('aé5.,#"\\ \t\r\n\u0301\u2028𝔐张', min_size=1, max_size=20))
    cuts = sorted(draw(st.sets(st.integers(0, len(text)))))
    spans = [Span(*cut, draw(st.sampled_from("xy"))) for cut in pairwise(cuts) if text[slice(*cut)].strip()]
    members = st.sets(st.integers(0, max(len(spans) - 1, 0)), min_size=1).map(sorted).map(tuple)
    records = draw(st.lists(members, max_size=3 if spans else 0, unique=True))
    return TaggedText(text, tuple(spans), tuple(map(Record, sorted(records))) or None)


@pytest.mark.parametrize("name", [*LOSSLESS, "brat", "conll", "conll-iob1", "conll-bioes"])
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(before=tagged_texts().filter(lambda each: each.text.strip()))
def test_any_tags_survive_a_round_trip(tmp_path_factory, name, before):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{WRITERS[name].suffix}"
    path.write_bytes(written(name, SectionData(tagged=before, id=1)))
    (after,) = (section.tagged for section in read_sections(path))
    if name in LOSSLESS:
        assert after == before
    else:
        unspaced = [[("".join(words.split()), label) for words, label in printed(each)] for each in (before, after)]
        assert unspaced[0] == unspaced[1]


def test_what_was_changed_in_label_studio_wins_over_what_was_exported(read):
    tasks = json.loads(written("label-studio", SectionData(tagged=SHARED_DATE, status="verified")))
    results = tasks[0]["annotations"][0]["result"]
    results[:] = [result for result in results if "t3" not in (result.get("id"), result.get("from_id"))]
    (section,) = read("a.json", json.dumps(tasks))
    assert printed(section.tagged) == [("1949", "date"), ("5O0", "amount"), ("fr.", "unit")]
    assert section.tagged.records == SHARED_DATE.records[:1]


def test_a_machines_tags_go_to_label_studio_as_predictions():
    (task,) = json.loads(written("label-studio", SectionData(tagged=SHARED_DATE, status="accepted")))
    assert "annotations" not in task
    assert task["predictions"][0]["result"][0]["value"] == {"start": 6, "end": 10, "text": "1949", "labels": ["date"]}


def test_a_machines_tags_come_back_though_label_studio_exports_only_the_predictions_number(read):
    (task,) = json.loads(written("label-studio", SectionData(tagged=SHARED_DATE, status="accepted")))
    ours, theirs = task | {"predictions": [41]}, {"data": {"text": "500"}, "predictions": [42]}
    notes = Notes()
    assert read("a.json", json.dumps([ours, theirs]), notes)[0].tagged == SHARED_DATE
    assert notes.lines() == ["Predictions left out because the export gives only their numbers: 1 (a.json, item 2)."]


def test_the_labelling_interface_names_each_label():
    view = etree.fromstring(written("label-studio-config", SectionData(tagged=TaggedText("a", (Span(0, 1, 'R&"D'),)))))
    assert view.xpath("//Label/@value") == ['R&"D']


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("conll", "O B-p I-p B-p B-n B-u"),
        ("conll-iob1", "O I-p I-p B-p I-n I-u"),
        ("conll-io", "O I-p I-p I-p I-n I-u"),
        ("conll-bioes", "O B-p E-p S-p S-n S-u"),
    ],
)
def test_conll_schemes(name, tags):
    content = written(name, SectionData(tagged=tagged("# [Jean Roux|p] [Paul|p] [500|n][F|u]"))).decode()
    words = ["#", "Jean", "Roux", "Paul", "500", "F"]
    assert content == "".join(f"{word}\t{tag}\n" for word, tag in zip(words, tags.split(), strict=True)) + "\n"


def test_flair_reads_our_conll(file_of):
    datasets = pytest.importorskip("flair.datasets")
    sections = [SectionData(tagged=tagged(markup)) for markup in ("# [Jean Roux|p] [500|n][F|u]", "[张三|p]辞职")]
    for name in ("conll", "conll-iob1", "conll-bioes"):
        corpus = datasets.ColumnDataset(file_of("a.conll", written(name, *sections)), {0: "text", 1: "ner"})
        found = [[(span.text, span.tag) for span in sentence.get_spans("ner")] for sentence in corpus]
        assert found == [[("Jean Roux", "p"), ("500", "n"), ("F", "u")], [("张 三", "p")]]


def test_convert_keeps_order_and_ids_and_fills_in_values(file_of, capfd):
    amount = {"start": 0, "end": 10, "label": "sum", "kind": "amount"}
    given = lines({"id": "b", "text": "72.800.000 fr.", "language": "fr", "spans": [amount]}, {"id": 3, "text": "x"})
    call_command("convert", file_of("a.jsonl", given), "--to", "jsonl")
    first, second = map(json.loads, capfd.readouterr().out.splitlines())
    assert (first["id"], first["spans"], second["id"]) == ("b", [amount | {"value": "72800000"}], 3)


def test_convert_says_what_the_format_cannot_hold(file_of, capfd):
    call_command("convert", file_of("a.json", LINKED["label-studio.json"]), "--to", "conll")
    output = capfd.readouterr()
    assert output.out == "𝔐\tO\n500\tB-amount\nen\tO\n1949\tB-date\n\n"
    assert "Sections that lost their records: 1." in output.err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("a.jsonl", lines({"text": "a"}, {"spans": []}), "line 2"), ("a.csv", b"text\n", "no section was found")],
)
def test_convert_gives_no_half_result(file_of, capfd, name, content, message):
    with pytest.raises(CommandError, match=f"{message}.* Nothing was converted"):
        call_command("convert", file_of(name, content), "--to", "doccano")
    assert not capfd.readouterr().out
