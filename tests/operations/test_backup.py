import io
import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client

from annotation.models import Dataset, Page, Revision, SearchText, Section, SourceFile
from annotation.services.documents import delete_document
from annotation.services.revisions import save_revision
from annotation.text import tagged
from learning.models import NeuralModel
from tests.browsing.test_page_viewer import add_page
from tests.factories import make_document, make_section, verified_section
from tests.running import machine
from workbench.archives import container
from workbench.archives.checks import verify
from workbench.archives.tables import everything, lasting_tables, rows_of

CAPITAL = "Porté à [500.000|chg-amount] fr."


def contents():
    return {table: list(rows_of(everything(table))) for table in lasting_tables(apps)}


def stored(settings):
    root = Path(settings.MEDIA_ROOT)
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def empty_installation(settings, folder):
    call_command("flush", interactive=False, verbosity=0)
    settings.MEDIA_ROOT = folder / "elsewhere"


def in_new_folder(folder, *arguments):
    """A command on an installation of its own, which is on SQLite whatever the tests run on."""
    done = machine(folder).run("-m", "workbench", *map(str, arguments))
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.django_db(transaction=True)
def test_every_row_and_file_comes_back_by_way_of_sqlite(furnished, settings, tmp_path):
    rows, files = contents(), stored(settings)
    call_command("backup", tmp_path / "there.zip")
    assert "No fault was found" in in_new_folder(tmp_path, "restore", tmp_path / "there.zip").stderr
    in_new_folder(tmp_path, "backup", tmp_path / "back.zip")
    empty_installation(settings, tmp_path)

    call_command("restore", tmp_path / "back.zip")

    assert contents() == rows
    assert stored(settings) == files, "a stored file is named by no row that archives know of"
    browser = Client()
    browser.post("/accounts/login/", {"username": "ada", "password": "secret"})
    assert browser.get(f"/api/projects/{furnished.pk}/sections/?q=millions").json()["count"] > 0
    assert make_section(furnished, CAPITAL).pk > rows[Section][-1]["id"]


@pytest.mark.django_db(transaction=True)
def test_a_backup_shows_one_moment_and_holds_up_no_save(project, admin, tmp_path, monkeypatch, settings):
    section, write_rows = verified_section(project, CAPITAL, admin), container._write_rows

    def save():
        with closing(connection):
            save_revision(section, admin, tagged(CAPITAL), section.version)

    def after_a_save(*arguments):
        colleague = threading.Thread(target=save)
        colleague.start()
        colleague.join()
        return write_rows(*arguments)

    monkeypatch.setattr(container, "_write_rows", after_a_save)
    call_command("backup", tmp_path / "b.zip")
    saves = Revision.objects.count()
    empty_installation(settings, tmp_path)
    call_command("restore", tmp_path / "b.zip")
    assert (saves > 20, Revision.objects.count(), Section.objects.get().version) == (True, 1, 1)


def add_file(project):
    document = make_document(project)
    name = default_storage.save(f"documents/{document.pk}/files/a.txt", io.BytesIO(b"text"))
    return SourceFile.objects.create(document=document, file=name)


def test_a_document_removed_during_a_backup_is_left_out_whole(project, tmp_path, monkeypatch):
    document, write_file = add_file(project).document, container._write_file
    monkeypatch.setattr(container, "_write_file", lambda *given: (delete_document(document), write_file(*given)))
    call_command("backup", tmp_path / "b.zip")
    assert zipfile.ZipFile(tmp_path / "b.zip").read("tables/annotation.sourcefile.jsonl") == b""


def test_a_lost_file_is_named_and_the_rest_backed_up(project, tmp_path):
    default_storage.delete(add_file(project).file.name)
    with pytest.raises(CommandError, match=r"All else is in the backup.*a\.txt"):
        call_command("backup", tmp_path / "b.zip")
    assert b"Annuaire" in zipfile.ZipFile(tmp_path / "b.zip").read("tables/annotation.project.jsonl")


def test_a_folder_that_is_not_there_is_not_taken_for_the_name_of_a_file(project, tmp_path):
    with pytest.raises(CommandError, match=r"There is no folder .*unmounted\."):
        call_command("backup", f"{tmp_path}/unmounted/")


def test_nothing_is_overwritten(project, tmp_path):
    call_command("backup", tmp_path / "b.zip")
    with pytest.raises(CommandError, match="exists"):
        call_command("backup", tmp_path / "b.zip")
    with pytest.raises(CommandError, match="never overwrites"):
        call_command("restore", tmp_path / "b.zip")


@pytest.mark.django_db(transaction=True)
def test_a_damaged_backup_restores_nothing_and_a_sound_one_can_follow(project, admin, tmp_path, settings, repack):
    verified_section(project, CAPITAL, admin)
    kept, lost = add_file(project).document, tmp_path / "bad.zip"
    call_command("backup", tmp_path / "b.zip")
    later, sound = add_file(project).document, (tmp_path / "b.zip").read_bytes()
    call_command("flush", interactive=False, verbosity=0)
    for content in (sound[:-100], repack(sound, lambda zip: zip.update({"tables/annotation.revision.jsonl": b""}))):
        lost.write_bytes(content)
        with pytest.raises(CommandError, match=r"bad\.zip.*Nothing was restored"):
            call_command("restore", lost)
        assert not User.objects.exists()
    call_command("restore", tmp_path / "b.zip")
    assert project.documents.last() == kept
    assert make_document(project).pk > later.pk, "it would take over the files that the storage still has"


def test_an_upgrade_is_preceded_by_a_backup_that_this_version_restores(tmp_path):
    in_new_folder(tmp_path, "migrate", "annotation", "0001")
    with closing(sqlite3.connect(tmp_path / "data" / "workbench.sqlite3")) as old, old:
        old.execute(
            "INSERT INTO annotation_project (name, preset, rules, currencies, created)"
            " VALUES ('Old', 'blank', '{}', '[]', '2020-01-01 00:00:00')"
        )
    assert "Its backup is" in in_new_folder(tmp_path, "migrate").stderr
    (backup,) = (tmp_path / "data" / "backups").iterdir()
    assert "Restored 1 rows" in in_new_folder(tmp_path / "other", "restore", backup).stderr


def test_verify_names_each_fault(project, admin):
    revision = verified_section(project, CAPITAL, admin).revision
    add_page(project.documents.get(), 0)
    page, source = Page.objects.get(), add_file(project)
    Page.objects.update(source={"name": "a", "file": "a", "content": {"kind": "text"}})
    assert list(verify()) == []
    default_storage.delete(page.image.name)
    network = NeuralModel.objects.create(
        type=revision.section.type, file="models/1/a.zip", labels=[], scores={}, trained_on=1, seconds=1
    )
    table = "datasets/1/records.parquet"
    project.datasets.create(selection={"types": [], "documents": []}, files={"parquet": {"path": table, "sha256": "0"}})
    SourceFile.objects.update(checksum="0" * 64)
    beyond = '{"text": "fr.", "spans": [{"start": 1, "end": 9, "label": "currency"}]}'
    Revision.objects.filter(pk=revision.pk).update(data=beyond)
    SearchText.objects.filter(section=revision.section).delete()

    out = io.StringIO()
    with pytest.raises(CommandError, match="Faults found: 7"):
        call_command("verify", stdout=out)
    assert set(out.getvalue().splitlines()) == {
        f"Page {page.pk}: the file {page.image.name} is missing.",
        f"Neural model {network.pk}: the file {network.file.name} is missing.",
        f"Dataset {Dataset.objects.get().pk}: the file {table} is missing.",
        f"Source file {source.pk}: the file {source.file.name} has changed since it was stored.",
        f"Revision {revision.pk}: the span 1–9 ends after the text (3 characters).",
        f"Section {revision.section_id}: its tags were made on another text.",
        f"Section {revision.section_id}: it is not in the search index.",
    }
