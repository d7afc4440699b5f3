import datetime
import json

import pytest

from annotation.formats import read_sections, source
from annotation.formats.notes import Notes
from annotation.text import InputError
from tests.formats.samples import (
    LINKED,
    REGIONS,
    TAGS,
    TEXT,
    UNLINKED,
    groups,
    lines,
    printed,
    region,
    workbook,
    zipped,
)


@pytest.mark.parametrize("name", [*LINKED, *UNLINKED])
def test_every_tools_file_gives_the_same_tags(read, name):
    (section,) = read(name, (LINKED | UNLINKED)[name])
    assert section.tagged.text == TEXT
    assert [(span.start, span.end) for span in section.tagged.spans] == [(2, 5), (9, 13)]
    assert printed(section.tagged) == TAGS
    assert groups(section.tagged) == ([[0, 1]] if name in LINKED else None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["ours.jsonl", "label-studio.json", "webanno.tsv", "two-columns.conll"])
def test_a_file_saved_on_windows_reads_the_same(read, name, encoding):
    (section,) = read(name, (LINKED | UNLINKED)[name].decode().replace("\n", "\r\n").encode(encoding))
    assert printed(section.tagged) == TAGS


@pytest.mark.parametrize(
    "tags",
    ["I-p I-p O I-p I-t", "B-p I-p O B-p B-t", "B-p E-p O S-p S-t", "B-p L-p O U-p U-t", "I-p I-p O B-p I-t"],
)
def test_every_conll_scheme_is_read(read, tags):
    content = "".join(
        f"{word} {tag}\n" for word, tag in zip(["Jean", "Roux", "et", "Paul", "Lyon"], tags.split(), strict=True)
    )
    assert printed(read("a.conll", content)[0].tagged) == [("Jean Roux", "p"), ("Paul", "p"), ("Lyon", "t")]


def test_chinese_conll_gets_no_spaces(read):
    (section,) = read("a.bmes", "张 B-NAME\n三 E-NAME\n辞 O\n职 O\n")
    assert (section.tagged.text, printed(section.tagged)) == ("张三辞职", [("张三", "NAME")])


def test_of_two_nested_tags_the_outer_stays_and_the_inner_is_reported(read):
    notes = Notes()
    (section,) = read("a.jsonl", lines({"text": "Banque de Lyon", "label": [[10, 14, "town"], [0, 14, "firm"]]}), notes)
    assert printed(section.tagged) == [("Banque de Lyon", "firm")]
    assert "town “Lyon” in firm" in notes.lines()[0]


def test_two_amounts_that_point_at_one_date_are_two_records(read):
    standoff = "T1\tdate 0 4\t1949\nT2\tsum 5 6\t5\nT3\tsum 7 8\t6\nR1\tr Arg1:T2 Arg2:T1\nR2\tr Arg1:T3 Arg2:T1\n"
    (section,) = read("a.zip", zipped({"a.txt": "1949 5 6", "a.ann": standoff}))
    assert groups(section.tagged) == [[0, 1], [0, 2]]


def task(text, *results):
    return json.dumps([{"data": {"text": text}, "annotations": [{"result": results}]}])


def test_label_studios_offsets_win_over_the_words_it_quotes(read):
    across = {"type": "labels", "value": {"start": 0, "end": 10, "text": "Banque\\nde ", "labels": ["firm"]}}
    assert printed(read("a.json", task("Banque\r\nde Lyon", across))[0].tagged) == [("Banque\r\nde", "firm")]


def test_offsets_that_the_quotes_prove_to_be_utf16_are_moved(read):
    late = {"type": "labels", "value": {"start": 3, "end": 6, "text": "500", "labels": ["amount"]}}
    assert printed(read("a.json", task(TEXT, late))[0].tagged) == [("500", "amount")]


def test_offsets_that_went_through_pandas_still_count(read):
    loose = {"type": "labels", "value": {"start": 2.0, "end": "5", "labels": ["amount"]}}
    assert printed(read("a.json", task(TEXT, loose))[0].tagged) == [("500", "amount")]


def test_a_prediction_or_a_cancelled_annotation_is_not_a_persons_work(read):
    cancelled = {"was_cancelled": True, "result": [region("c", 0, 1, "unit")]}
    content = json.dumps([{"data": {"text": TEXT}, "annotations": [cancelled], "predictions": [{"result": REGIONS}]}])
    (section,) = read("a.json", content)
    assert (section.status, printed(section.tagged)) == ("waiting", TAGS)


def test_a_task_rejected_in_prodigy_is_left_out_and_reported(read):
    notes = Notes()
    sections = read("a.jsonl", lines({"text": "no", "answer": "reject"}, {"text": "yes", "answer": "accept"}), notes)
    assert [section.tagged.text for section in sections] == ["yes"]
    assert "rejected" in notes.lines()[0]


def test_a_brat_text_that_gained_windows_line_ends_keeps_its_tags(file_of):
    file_of("a.txt", "a\r\nb\r\n500")
    (section,) = read_sections(file_of("a.ann", "T1\tamount 4 7\t500\n"))
    assert printed(section.tagged) == [("500", "amount")]


def test_sections_in_a_french_spreadsheet(read):
    content = (
        'Annuaire 1962\r\n\r\nid;Société;Année;Texte\r\n7.0;Forges Müller;1914/15;"Porté à 2,5 millions; libéré."\r\n'
    )
    (section,) = read("a.csv", content.encode("cp1252"))
    assert (section.id, section.company, section.year) == ("7", "Forges Müller", 1914)
    assert section.tagged.text == "Porté à 2,5 millions; libéré."


def test_sections_in_a_workbook_keep_their_other_columns(read):
    (section,) = read("a.xlsx", workbook(["text", "year", "seen"], ["500 fr.", 1962, datetime.date(2020, 5, 3)]))
    assert (section.tagged.text, section.year, section.extra) == ("500 fr.", 1962, {"seen": "2020-05-03"})


def test_a_long_file_is_streamed_across_its_chunks(read, monkeypatch):
    monkeypatch.setattr(source, "DECODED_WHOLE", 100)
    monkeypatch.setattr(source, "CHUNK", 37)
    content = json.dumps(json.loads(LINKED["label-studio.json"]) * 20, ensure_ascii=False)
    assert [printed(section.tagged) for section in read("a.json", content)] == [TAGS] * 20


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", lines({"text": "a"}, {"text": "ab", "label": [[1, 1, "x"]]}), "a.jsonl, line 2: .* is empty"),
        ("a.jsonl", lines({"text": "ab", "label": [[1, 5, "x"]]}), r"1–5 ends after the text \(2 characters\)"),
        ("a.jsonl", lines({"text": "ab", "spans": [], "records": [[0]]}), "record 1 names a span that does not"),
        ("a.jsonl", '{"text": "\\ud835"}', "half of a character"),
        ("a.json", LINKED["label-studio.json"][:-1], "cut short"),
        ("a.zip", zipped({"a.txt": "600", "a.ann": "T1\tamount 0 3\t500"}), "the words of T1 are not at its offsets"),
        ("a.ann", "T1\tamount 0 3\t500", "Give both files"),
        ("a.zip", zipped({"a.zip": zipped({"b.zip": zipped({"c.txt": "c"})})}), "too deeply"),
        ("a.conll", "a O\nb\n", "a.conll, line 2"),
        ("a.csv", "name,town\nRoux,Lyon\n", "a column named “text”"),
        ("a.txt", "Only prose.", "not recognised"),
        ("a.jsonl", "", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_is_refused_with_place_and_cause(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_xmi_cannot_pull_in_another_file(read, file_of):
    secret = file_of("secret.txt", "hidden words")
    declared = f'?><!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    content = LINKED["inception.xmi"].decode().replace("?>", declared).replace("en 1949", "en 1949&e;")
    with pytest.raises(InputError, match="damaged"):
        read("a.xmi", content)
