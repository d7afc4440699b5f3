import json
from io import StringIO
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError, call_command

from annotation.text import TaggedText
from learning.core import streaming
from tests.learning.invented import sales, spoiled, write


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return [json.loads(line) for line in output.getvalue().splitlines()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    write(folder / "test.jsonl", sales(12, seed=1), "t")
    run("train", write(folder / "pool.jsonl", sales(30)), "--out", folder / "model")
    return folder


def simulate(folder, *arguments):
    return run("simulate", folder / "pool.jsonl", "--test", folder / "test.jsonl", *arguments)


def test_extract_gives_no_company_the_capital_that_follows_a_file_it_could_not_read(tmp_path):
    (tmp_path / "1.txt").write_text("Pumpenwerk Lohe A.-G.,\nLohe, Ufer 2.\nGründung: 1901.", encoding="utf-8")
    (tmp_path / "3.txt").write_text("Kapital: RM 777.", encoding="utf-8")
    files, output = [tmp_path / f"{number}.txt" for number in (1, 2, 3)], StringIO()
    with pytest.raises(CommandError, match="Not everything"):
        call_command("extract", *map(str, files), preset="handbuch", format="jsonl", stdout=output, stderr=StringIO())
    last = json.loads(output.getvalue().splitlines()[-1])
    assert (last["company"], last["text"]) == ("", "RM 777.")


def test_extract_keeps_two_notices_of_one_name_apart(tmp_path):
    issuers = ["青岚陶瓷股份有限公司", "远山纸业股份有限公司"]
    for issuer in issuers:
        (tmp_path / issuer).mkdir()
        (tmp_path / issuer / "a.txt").write_text(f"{issuer}\n\n公司生产经营一切正常。", encoding="utf-8")
    found = run("extract", *(tmp_path / each / "a.txt" for each in issuers), "--preset=announcements", "--format=jsonl")
    assert [section["company"] for section in found] == issuers


def test_a_model_trained_on_a_file_gives_values_and_accepts_only_what_passes_the_checks(folder, tmp_path):
    texts = ["Ventes en 1931, 45.200 NF.", "Ventes en 1931, 45.2000 NF.", ""]
    good, unreadable, empty = run(
        "tag", write(tmp_path / "in.jsonl", map(TaggedText, texts)), "--model", folder / "model"
    )
    assert (good["id"], good["status"], good["records"]) == ("s0", "accepted", [[0, 1, 2]])
    assert [span["value"] for span in good["spans"]][:2] == ["1931", "45200"]
    assert unreadable["status"] != "accepted"
    assert (empty["id"], empty["spans"], empty["status"]) == ("s2", [], "queued")


def test_a_scale_in_the_heading_holds_for_the_amounts(folder, tmp_path):
    line = {"text": "Ventes en 1931, 45.200 NF.", "heading": "VENTES (en milliers de NF)"}
    (tmp_path / "in.jsonl").write_text(json.dumps(line))
    (scaled,) = run("tag", tmp_path / "in.jsonl", "--model", folder / "model")
    assert scaled["spans"][1]["value"] == "45200000"


def test_several_workers_keep_the_order_and_the_tags(folder, monkeypatch):
    def tags():
        lines = run("tag", folder / "pool.jsonl", "--model", folder / "model")
        return [(line["id"], [(span["start"], span["value"]) for span in line["spans"]]) for line in lines]

    alone = tags()
    monkeypatch.setattr(streaming, "LOT_SECTIONS", 4)
    assert tags() == alone
    assert [name for name, _ in alone] == [f"s{number}" for number in range(30)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tag POOL", "either --model"),
        ("tag POOL --preset desfosses --type nonsense", "give --type as one of"),
        ("train POOL --out POOL", "is a file"),
        ("train POOL --out OUT --option minutes=1", "has no options"),
        ("simulate POOL --test POOL --budget 0", "1 or more"),
        ("simulate POOL --test POOL --curves curves.png", "ends in .svg"),
    ],
)
def test_wrong_arguments_are_refused_with_the_way_out(folder, tmp_path, arguments, message):
    paths = {"POOL": folder / "pool.jsonl", "OUT": tmp_path}
    with pytest.raises(CommandError, match=message):
        run(*(paths.get(word, word) for word in arguments.split()))


def test_a_simulation_spends_exactly_its_budget_on_different_sections(folder):
    first, last = simulate(folder, "--budget", 4)
    assert (len(first["labelled"]), len(set(last["labelled"]))) == (3, 4)
    assert last["labelled"][:3] == first["labelled"]
    assert last["span_f1"] > 95


def test_a_simulation_looks_at_no_tag_before_its_section_is_picked(folder, tmp_path):
    honest = simulate(folder, "--budget", 4, "--batch", 2)
    picked = honest[-1]["labelled"]
    pool = [one if f"s{at}" in picked else spoiled([one])[0] for at, one in enumerate(sales(30))]
    arguments = "--test", folder / "test.jsonl", "--budget", 4, "--batch", 2
    assert run("simulate", write(tmp_path / "pool.jsonl", pool), *arguments) == honest


def test_the_papers_three_designs_differ_in_who_labels_and_are_drawn(folder, tmp_path):
    strategies = "--strategy=random", "--strategy=self-training", "--strategy=paper"
    lines = simulate(folder, *strategies, "--budget", 20, "--curves", tmp_path / "curves.svg")
    rounds = [(line["strategy"], len(line["labelled"]), line["automatic"] > 0) for line in lines]
    assert rounds == [
        ("random", 10, False),
        ("random", 20, False),
        ("self-training", 10, False),
        *[("self-training", 10, True)] * 4,
        ("paper", 10, False),
        ("paper", 20, True),
    ]
    assert len(ElementTree.parse(tmp_path / "curves.svg").findall("{*}polyline")) == 3
