"""Importing and exporting, as an admin does it."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.models import Import, Job, Section, State
from annotation.services import jobs
from annotation.services.projects import create_project
from annotation.services.revisions import save_revision
from annotation.text import tagged
from tests.factories import make_section, suggested_section, verified_section
from tests.formats.samples import LINKED, TAGS, groups, lines, printed

CHANGE = "Porté {en [1949|chg-date] à [500|chg-amount]} fr."


@pytest.fixture
def client(client_of, admin):
    return client_of(admin)


def run_import():
    """Only the import, and not the round that it asks for."""
    for job in Job.objects.filter(key__startswith="import:", state=Job.State.PENDING):
        jobs.run_job.call(job.pk)


def preview(client, project, **files):
    address = client.post(reverse("import-files", args=[project.pk]), files).url
    run_import()
    return client.get(address)


def confirm(client, page, **changes):
    defaults = {field.name: field.value() or "" for field in page.context["form"]}
    client.post(page.request["PATH_INFO"], defaults | changes)
    run_import()
    return client.get(page.request["PATH_INFO"])


def bring_in(client, project, content, name="a.jsonl", **changes):
    return confirm(client, preview(client, project, files=SimpleUploadedFile(name, content)), **changes)


def download(client, project, format="jsonl", states=("verified",)):
    query = {"format": format, "state": states, "download": ""}
    return client.get(reverse("export-annotations", args=[project.pk]), query).getvalue()


def exported(client, project, **options):
    return [json.loads(line) for line in download(client, project, **options).splitlines()]


def test_nothing_is_stored_before_the_preview_is_confirmed(client, project):
    page = preview(client, project, files=SimpleUploadedFile("a.json", LINKED["label-studio.json"]))
    assert "Label Studio JSON" in page.text
    assert "<mark>500<small>amount</small></mark>" in page.text
    assert not Section.objects.exists()
    confirm(client, page)
    section = Section.objects.get()
    assert (section.state, printed(section.tagged), groups(section.tagged)) == ("verified", TAGS, [[0, 1]])


def test_imported_sections_can_be_searched_for_and_later_ones_get_ids_of_their_own(client, project):
    before = make_section(project, "Capital 800 fr.")
    bring_in(client, project, lines({"text": "Forges Müller"}, {"text": "Mines du Nord"}))
    jobs.run_pending()
    assert make_section(project, "Capital 900 fr.").pk == before.pk + 3
    rows = client.get(reverse("sections", args=[project.pk]), {"q": "muller"}).context["rows"]
    assert [row["section"].text for row in rows] == ["Forges Müller"]


def test_labels_are_mapped_or_left_out(client, project):
    bring_in(client, project, LINKED["ours.jsonl"], type="capital", label0="chg-amount", label1="")
    section = Section.objects.get()
    assert (section.type.key, printed(section.tagged)) == ("capital", [("500", "chg-amount")])


@pytest.mark.parametrize(
    ("trust", "status", "state", "by_person"),
    [
        ("file", "", "verified", True),
        ("file", "accepted", "waiting", False),
        ("verified", "accepted", "verified", True),
        ("review", "verified", "queued", True),
        ("suggested", "", "waiting", False),
    ],
)
def test_the_admin_says_whether_the_tags_count_as_verified(client, project, trust, status, state, by_person):
    line = json.loads(LINKED["ours.jsonl"]) | {"status": status}
    bring_in(client, project, lines(line), trust=trust)
    section = Section.objects.get()
    assert (section.state, section.revision is not None) == (state, by_person)


@pytest.mark.parametrize(
    ("text", "start"), [("a\r\nb\r\n500", 6), ("e\u0301 500", 3), ("𝔐 500", 2), ("\0 500", 2)], ids=ascii
)
def test_a_tag_stays_on_its_characters_through_import_save_and_export(client, admin, project, text, start):
    span = {"start": start, "end": start + 3, "label": "chg-amount"}
    bring_in(client, project, lines({"text": text, "spans": [span]}))
    section = Section.objects.get()
    save_revision(section, admin, section.tagged, section.version)
    (line,) = exported(client, project)
    assert line["text"] == text.replace("\0", "\ufffd")
    assert line["spans"] == [span | {"kind": "amount", "value": "500"}]


@pytest.mark.parametrize(
    ("name", "content", "state"),
    [
        ("a.conll", b"Rien O\n\n500 B-amount\n", "verified"),
        ("a.conll", b"Rien O\n", "new"),
        ("a.json", b'[{"data": {"text": "Rien"}, "annotations": [{"result": []}]}]', "verified"),
        ("a.json", b'[{"data": {"text": "Rien"}}]', "new"),
    ],
)
def test_a_text_without_tags_is_verified_only_if_someone_found_nothing_to_tag(client, project, name, content, state):
    bring_in(client, project, content, name, type="capital")
    section = Section.objects.get(text="Rien")
    assert (section.state, section.type.key) == (state, "capital")


def test_a_faulty_second_line_is_named_and_nothing_is_imported(client, project):
    content = LINKED["ours.jsonl"] + lines({"text": "500", "spans": [{"start": 1, "end": 1, "label": "amount"}]})
    page = preview(client, project, files=SimpleUploadedFile("a.jsonl", content))
    assert "a.jsonl, line 2: the span 1–1 is empty. Nothing was imported." in page.text
    assert not Section.objects.exists()


def test_an_upload_without_a_worker_says_how_to_start_one(client, project):
    upload = {"files": SimpleUploadedFile("a.jsonl", LINKED["ours.jsonl"])}
    assert "workbench worker" in client.post(reverse("import-files", args=[project.pk]), upload, follow=True).text


@pytest.mark.parametrize("format", ["jsonl", "label-studio", "doccano", "prodigy"])
def test_export_import_and_export_again_gives_the_same(client, admin, project, format):
    verified_section(project, CHANGE, admin)
    verified_section(project, "Sans montant.", admin, company="Mines du Nord", page_number="722")
    verified_section(project, "Fondée en [1901|ini-startdate].", admin, type="constitution")
    copy = create_project("Copy", "desfosses", admin)
    bring_in(client, copy, download(client, project, format), "a.json")
    before, after = ([line | {"entry": ""} for line in exported(client, each)] for each in (project, copy))
    assert len(before) == 3
    assert after == before


def test_an_export_imported_into_its_own_project_adds_no_copies_and_overwrites_no_one(client, admin, project):
    done, open_one = verified_section(project, CHANGE, admin), make_section(project, "Capital 800 fr.")
    changed = [
        line | {"spans": [{"start": 8, "end": 11, "label": "last-amount"}], "records": None, "status": "verified"}
        for line in exported(client, project, states=State.values)
    ]
    bring_in(client, project, lines(*changed))
    assert {section.pk: printed(section.tagged) for section in Section.objects.all()} == {
        done.pk: [("1949", "chg-date"), ("500", "chg-amount")],
        open_one.pk: [("800", "last-amount")],
    }


def test_an_export_with_nothing_verified_counts_what_is_left_out(client, project):
    suggested_section(project, CHANGE)
    suggested_section(project, CHANGE)
    page = client.get(reverse("export-annotations", args=[project.pk]), {"format": "conll", "state": "verified"}).text
    assert "Nothing: no section has the chosen status" in page
    assert "2 with the status “Queued”" in page
    assert "holds only words and tags" in page


def test_an_unsettled_double_annotation_is_never_exported(client, project, historian):
    project.types.update(double_share=1)
    verified_section(project, CHANGE, historian)
    make_section(project, "Capital 800 fr.")
    assert [line["text"] for line in exported(client, project, states=State.values)] == ["Capital 800 fr."]
    assert "1 on which two people" in client.get(reverse("export-annotations", args=[project.pk])).text


def test_a_discarded_file_leaves_nothing(client, project, settings):
    preview(client, project, files=SimpleUploadedFile("a.jsonl", LINKED["ours.jsonl"]))
    client.post(reverse("discard-import", args=[Import.objects.get().pk]))
    assert not Import.objects.exists()
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_a_table_of_values_tags_the_projects_sections(client, project):
    clear = make_section(project, CHANGE, company="Forges")
    twice = make_section(project, "Porté à 800 fr., ramené à 800 fr.", company="Mines")
    table = SimpleUploadedFile("a.csv", b"company,chg-date,Montant\nForges,1949,500\nMines,,800\n")
    page = preview(client, project, table=table, type=clear.type_id)
    confirm(client, page, label0="chg-amount")
    clear, twice = (Section.objects.get(pk=section.pk) for section in (clear, twice))
    assert (clear.state, clear.tagged) == ("verified", tagged(CHANGE))
    assert (twice.state, twice.revision.note) == ("queued", "chg-amount “800”: found more than once")


def test_only_admins_import_and_only_members_export(client_of, project, historian, viewer, outsider):
    importing, exporting = (reverse(name, args=[project.pk]) for name in ("import-files", "export-annotations"))
    assert client_of(historian).get(importing).status_code == 403
    assert client_of(viewer).get(exporting).status_code == 200
    assert client_of(outsider).get(exporting).status_code == 404
