"""An admin's work, from a book to a dataset."""

import hashlib
import json
import re
import runpy
import time
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.services.jobs import run_pending
from annotation.services.projects import create_project
from tests.factories import make_document, make_section, suggested_section, verified_section
from workbench.tokens import make_token

BOOK = """FORGES DE VALBRUNE

CONSTITUTION : Société anonyme française, constituée le 3 mai 1901.

SIEGE SOCIAL : Paris, 12, rue Haute.

CAPITAL SOCIAL : 3.000.000 de NF, divisé en 30.000 actions de 100 NF.
"""
PRESENT = "{[500.000|last-amount] [NF|currency]}"


@pytest.fixture
def at(project):
    return f"projects/{project.pk}/"


@pytest.fixture
def book(api, at):
    document = api(f"POST {at}documents/", upload={"files": SimpleUploadedFile("a.txt", BOOK.encode()), "year": 1962})
    assert document["job"]["lacks_worker"]
    run_pending()
    return f"documents/{document['id']}/"


def test_the_documented_script_gives_a_table(live_server, admin, project, tmp_path, monkeypatch, capsys):
    (script,) = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text(), re.DOTALL)
    (tmp_path / "load.py").write_text(script)
    (tmp_path / "book.txt").write_text(BOOK, encoding="utf-8")
    monkeypatch.setenv("TOKEN", make_token(admin, "script"))
    monkeypatch.setattr("sys.argv", ["load.py", live_server.url, str(project.pk), str(tmp_path / "book.txt")])
    monkeypatch.setattr(time, "sleep", lambda seconds: run_pending())  # the worker works while the script waits
    runpy.run_path(str(tmp_path / "load.py"))
    assert re.search(r"FORGES DE VALBRUNE +3000000(\.0)? +NF", capsys.readouterr().out)


def test_an_upload_is_read_cut_and_can_be_deleted(api, at, book):
    document = api(f"GET {book}")
    assert (document["title"], document["page_count"], document["job"]["state"]) == ("a.txt", 1, "done")
    assert api(f"GET {at}jobs/?active=true")["count"] == api(f"GET {at}documents/?year=1961")["count"] == 0
    assert api(f"GET {book}pages/0/")["content"]["lines"][0]["words"][0][0] == "FORGES"
    assert [entry["name"] for entry in api(f"GET {book}entries/")["results"]] == ["FORGES DE VALBRUNE"]
    api(f"DELETE {book}")
    assert api(f"GET {at}")["sections"] == {}


def test_rules_are_tried_checked_and_applied(api, at, book):
    rules = api(f"GET {at}rules/")
    assert api(f"PUT {at}rules/", rules)["headings"] == rules["headings"]
    rules["headings"] = {"capital": ["CONSTITUTION"]}
    trial = api(f"POST {book}try-rules/", {"rules": rules})
    assert "capital" in [each["type"] for each in trial["entries"][0]["sections"] if each["heading"] == "CONSTITUTION"]
    assert "“nothing”" in api(f"PUT {at}rules/", {"headings": {"nothing": ["A"]}}, status=400)["detail"]
    assert "twice" in api(f"PUT {at}rules/", {"other_headings": ["A"], "inner_headings": ["A"]}, status=400)["detail"]
    api(f"PUT {at}rules/", rules)
    run_pending()
    assert [each["heading"] for each in api(f"GET {at}sections/?type=capital")["results"]] == ["CONSTITUTION"]


def test_a_setup_goes_to_another_project(api, admin, at):
    other = f"projects/{create_project('Other', 'blank', admin).pk}/"
    api(f"POST {other}setup/", upload={"file": SimpleUploadedFile("a.json", api(f"GET {at}setup/"))})
    assert api(f"GET {other}rules/") == api(f"GET {at}rules/")


def test_a_project_is_packed_and_a_site_administrator_brings_it_in(api, admin, project, at):
    verified_section(project, PRESENT, admin)
    api(f"GET {at}archive/", status=404)
    api(f"POST {at}archive/")
    run_pending()
    packed = api(f"GET {at}archive/")
    api("POST projects/import/", upload={"file": SimpleUploadedFile("a.zip", packed)}, status=403)
    admin.is_superuser = True
    admin.save()
    job = api("POST projects/import/", upload={"file": SimpleUploadedFile("a.zip", packed)})
    run_pending()
    copy = api(f"GET jobs/{job['id']}/")["project_id"]
    assert (copy != project.pk, api(f"GET projects/{copy}/")["sections"]) == (True, {"verified": 1})


def test_a_new_type_gets_labels_and_a_record_shape(api, at):
    kind = f"types/{api(f'POST {at}types/', {'title': 'Dividendes'})['id']}/"
    assert "no labels" in api(f"POST {kind}rounds/", status=400)["detail"]
    label = api(f"POST {kind}labels/", {"title": "Montant", "kind": "amount", "key": "1", "examples": ["[5] fr."]})
    assert (label["id"], label["examples"]) == ("montant", ["[5|montant] fr."])
    assert "key" in api(f"POST {kind}labels/", {"title": "Somme", "key": "1"}, status=400)["fields"]
    api(f"POST {kind}labels/", {"title": "Somme"})
    shape = {"title": "Coupon", "labels": ["montant"], "attributes": {"tax": ["net", "gross"]}}
    assert api(f"POST {kind}shapes/", shape) == shape | {"id": "coupon"}
    api(f"DELETE {kind}shapes/coupon/")
    merged = api(f"POST {kind}labels/actions/", {"id": "somme", "action": "merge", "into": "montant"})
    assert (merged["labels"][1]["merged_into"], merged["shapes"]) == ("montant", [])


def test_settings_change_wholly_or_not_at_all(api, capital):
    kind = f"types/{capital.pk}/"
    assert "threshold" in api(f"PATCH {kind}", {"title": "Fonds", "queue_below": 0.95}, status=400)["detail"]
    api(f"PATCH {kind}", {"accept_at": 0.97, "double_share": 0.1})
    found = api(f"GET {kind}")
    assert [found[name] for name in ("title", "queue_below", "accept_at", "double_share")] == [
        "Capital",
        0.5,
        0.97,
        0.1,
    ]


def test_a_currency_is_added_and_removed(api, at):
    unit = api(
        f"PUT {at}currencies/XPI/", {"title": "Piastre d'essai", "forms": ["xpi."], "follows": "NF", "worth": "0.1"}
    )
    assert unit in api(f"GET {at}currencies/")["results"]
    api(f"DELETE {at}currencies/XPI/")
    api(f"DELETE {at}currencies/XPI/", status=404)


def test_rounds_make_models_to_which_an_admin_can_go_back(api, admin, project, capital):
    kind, open_one = f"types/{capital.pk}/", make_section(project, "800.000 NF")
    for amount in ("500.000", "600.000"):
        verified_section(project, PRESENT.replace("500.000", amount), admin)
        job = api(f"POST {kind}rounds/", status=202)
        run_pending()
        assert api(f"GET jobs/{job['id']}/")["state"] == "done"
    assert [each["verified"] for each in api(f"GET {kind}rounds/")["results"]] == [2, 1]
    assert api(f"POST sections/{open_one.pk}/suggest/", {"spans": []})["values"] == ["800000", "NF"]
    assert api(f"GET {kind}thresholds/?queue_below=0")["sections"] == {"waiting": 1}
    assert api(f"GET {kind}models/1/comparison/")["tried"] == 1
    api(f"POST {kind}models/1/use/")
    assert (api(f"GET {kind}models/1/")["held"], api(f"GET {kind}learning/")["model"]) == (True, "capital-1")
    api(f"POST {kind}models/resume/")
    assert [each["in_use"] for each in api(f"GET {kind}models/")["results"]] == [True, False]


def test_an_engine_is_refused_as_on_its_page(api, capital):
    engine = f"types/{capital.pk}/engine/"
    assert "encoder" in api(f"PUT {engine}", {"engine": "bert", "encoder": "../models"}, status=400)["fields"]
    assert api(f"PUT {engine}", {"engine": "bilstm"}, status=400)["detail"] == api(f"GET {engine}")["obstacle"]
    assert api(f"PUT {engine}", {"engine": "crf"})["in_use"] == "crf"


def test_editions_of_a_company_are_joined_and_parted(api, admin, project, at):
    for year in (1961, 1962):
        entry = verified_section(project, PRESENT, admin, document=make_document(project, year=year)).entry_id
    api(f"POST {at}matches/")
    run_pending()
    (match,) = api(f"GET {at}matches/")["results"]
    api(f"POST matches/{match['id']}/", {"same": True})
    (company,) = api(f"GET {at}companies/?q=valbrune")["results"]
    assert api(f"GET companies/{match['later']['company_id']}/") == company
    years = api(f"GET entries/{entry}/capital/")["results"]
    assert [(each["year"], each["capital"]) for each in years] == [(1961, "500000"), (1962, "500000")]
    api(f"POST entries/{entry}/take-out/")
    other = {"company_id": api(f"GET entries/{entry}/")["company_id"]}
    assert other["company_id"] != company["id"]
    assert len(api(f"POST companies/{company['id']}/join/", other)["entries"]) == 2


def test_a_dataset_is_frozen_and_downloads_with_its_checksum(api, admin, project, at):
    verified_section(project, PRESENT, admin)
    suggested_section(project, PRESENT)
    assert api(f"GET {at}records/coverage/")["left_out"] == {"Queued for correction": 1}
    assert "capitol" in api(f"GET {at}records/?type=capitol", status=400)["detail"]
    dataset = f"datasets/{api(f'POST {at}datasets/', {'name': 'v1', 'type': ['capital']})['id']}/"
    run_pending()
    package = api(f"GET {dataset}files/package/")
    assert hashlib.sha256(package).hexdigest() == api(f"GET {dataset}")["files"]["package"]["sha256"]
    assert "kept for ever" in api(f"DELETE {dataset}", status=400)["detail"]


def test_annotations_are_previewed_mapped_and_exported(api, at):
    file = SimpleUploadedFile("a.jsonl", b'{"text": "500 fr.", "label": [[0, 3, "SUM"]]}')
    upload = f"imports/{api(f'POST {at}imports/', upload={'files': file, 'type': 'capital'})['id']}/"
    run_pending()
    assert api(f"GET {upload}")["preview"]["labels"] == [{"label": "SUM", "count": 1, "example": "500"}]
    api(f"POST {upload}confirm/", {"labels": {"SUM": "last-amount"}, "trust": "review"})
    run_pending()
    assert api(f"GET {upload}")["result"]["added"] == 1
    assert api(f"GET {at}export/contents/")["other_states"] == {"queued": 1}
    line = json.loads(api(f"GET {at}export/?format=doccano-spans&state=queued&type=capital"))
    assert line["label"] == [[0, 3, "last-amount"]]


def test_a_table_of_values_tags_sections_in_one_request(api, project, at):
    section = make_section(project, PRESENT, company="Forges")
    table = SimpleUploadedFile("a.csv", b"company,last-amount\nForges,500000\n")
    api(f"POST {at}imports/", upload={"files": table, "values_for": "capital", "confirmed": "true"})
    run_pending()
    assert api(f"GET sections/{section.pk}/")["spans"] == [{"start": 0, "end": 7, "label": "last-amount"}]
