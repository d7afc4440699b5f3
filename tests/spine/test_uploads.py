import io
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from annotation.models import Document, Page, Section
from annotation.services import documents, jobs
from annotation.services.projects import create_project
from annotation.services.revisions import save_revision

FIRST = "Talheimer Pumpenwerk G. m. b. H.,\nTalheim, Uferweg 3.\nGründung: 1904.\nKapital: RM 80 000.—\n"
SECOND = "Otto Brauweiler Zahnradfabrik,\nKessin, Am Damm 9.\nGründung: 1887.\nKapital: RM 125 000.—\n"


@pytest.fixture
def project(admin):
    return create_project("Handbuch", "handbuch", admin)


@pytest.fixture
def upload(project, admin, client_of):
    def post(files, user=admin):
        sent = [
            SimpleUploadedFile(name, data if isinstance(data, bytes) else data.encode()) for name, data in files.items()
        ]
        form = {"files": sent, "title": "Handbuch", "year": 1937, "language": "de"}
        return client_of(user).post(f"/projects/{project.pk}/documents/", form, follow=True)

    return post


def capitals():
    return list(Section.objects.filter(type__key="capital").order_by("position").values_list("entry__name", "text"))


BOTH = [("Talheimer Pumpenwerk G. m. b. H.", "RM 80 000.—"), ("Otto Brauweiler Zahnradfabrik", "RM 125 000.—")]


def test_files_are_read_in_natural_order_and_scored(upload):
    upload({"page-10.txt": SECOND, "page-9.txt": FIRST})
    jobs.run_pending()
    assert capitals() == BOTH
    assert set(Section.objects.filter(type__key="capital").values_list("state", flat=True)) <= {"queued", "waiting"}


def test_a_bad_file_is_named_and_the_rest_go_on(upload, admin, client_of):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("1.txt", FIRST)
        archive.writestr("2.pdf", "not a PDF")
    upload({"book.zip": packed.getvalue(), "<b>empty.png": b""})
    jobs.run_pending()
    page = client_of(admin).get(f"/documents/{Document.objects.get().pk}/").text
    assert "2.pdf" in page
    assert "&lt;b&gt;empty.png" in page
    assert capitals() == BOTH[:1]


def test_the_same_file_again_is_noticed(upload):
    upload({"a.txt": FIRST})
    assert "renamed.txt was already uploaded, in “Handbuch”." in upload({"renamed.txt": FIRST}).text
    assert Document.objects.count() == 1


def test_the_page_says_when_no_worker_runs(upload, admin, client_of):
    assert "No worker is running" in upload({"a.txt": FIRST}).text
    jobs.keep_watch(["reading"])
    assert "No worker is running" not in client_of(admin).get(f"/documents/{Document.objects.get().pk}/").text


def test_stopped_reading_goes_on_without_redoing_pages(upload, admin, client_of, monkeypatch):
    upload({"1.txt": FIRST, "2.txt": SECOND})
    address, stored, store = f"/documents/{Document.objects.get().pk}", [], documents.store_page

    def store_then_stop(page, result):
        store(page, result)
        stored.append(page.index)
        if page.index == 0:
            client_of(admin).post(f"{address}/cancel/")

    monkeypatch.setattr(documents, "store_page", store_then_stop)
    jobs.run_pending()
    assert (stored, capitals()) == ([0], [])
    client_of(admin).post(f"{address}/resume/")
    jobs.run_pending()
    assert (stored, capitals()) == ([0, 1], BOTH)


def test_reading_a_finished_document_again_adds_nothing(upload):
    upload({"1.txt": FIRST, "2.txt": SECOND})
    jobs.run_pending()
    documents.start_reading(Document.objects.get())
    jobs.run_pending()
    assert capitals() == BOTH


def test_a_document_can_be_removed_only_while_nobody_has_worked_on_it(upload, admin, client_of):
    upload({"1.txt": FIRST})
    upload({"2.txt": SECOND})
    jobs.run_pending()
    worked_on, untouched = Document.objects.all()
    stored = untouched.files.get().file.name
    section = worked_on.sections.get(type__key="capital")
    save_revision(section, admin, section.tagged, 0)
    for document in (worked_on, untouched):
        client_of(admin).post(f"/documents/{document.pk}/delete/")
    assert capitals() == BOTH[:1]
    assert not default_storage.exists(stored)


def test_only_admins_upload(upload, historian, outsider):
    assert upload({"a.txt": FIRST}, historian).status_code == 403
    assert upload({"a.txt": FIRST}, outsider).status_code == 404
    assert not Document.objects.exists()


def test_a_folder_on_the_server_becomes_a_document(project, tmp_path):
    for name, text in {"part 1/page.txt": FIRST, "part 2/page.txt": SECOND}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, encoding="utf-8")
    call_command("import_folder", tmp_path, project="Handbuch", year=1937, stdout=io.StringIO())
    jobs.run_pending()
    assert capitals() == BOTH
    assert Page.objects.count() == 2
    with pytest.raises(CommandError, match="already uploaded"):
        call_command("import_folder", tmp_path, project="Handbuch")
