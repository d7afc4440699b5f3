import errno
import io
import os

import pytest
from django.core.files.storage import FileSystemStorage, default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from annotation.models import Document, Import, Job, Page, Section
from annotation.reading import reader
from annotation.services import documents, jobs
from annotation.services.local_copies import local_copy
from annotation.services.projects import create_project
from annotation.services.revisions import save_revision
from annotation.services.watch import Watch
from tests.factories import make_document, verified_section
from tests.reading.samples import mets, packed, saved, scan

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


def read_everything():
    """Without the rounds that follow, which take most of the time."""
    while job := Job.objects.filter(state="pending").exclude(queue="rounds").order_by("pk").first():
        jobs.run_job.call(job.pk)


def capitals():
    return list(Section.objects.filter(type__key="capital").order_by("position").values_list("entry__name", "text"))


BOTH = [("Talheimer Pumpenwerk G. m. b. H.", "RM 80 000.—"), ("Otto Brauweiler Zahnradfabrik", "RM 125 000.—")]


def test_files_are_read_in_natural_order_and_scored(upload):
    upload({"page-10.txt": SECOND, "page-9.txt": FIRST})
    jobs.run_pending()
    assert capitals() == BOTH
    assert set(Section.objects.filter(type__key="capital").values_list("state", flat=True)) <= {"queued", "waiting"}


def test_a_bad_file_is_named_and_the_rest_go_on(upload, admin, client_of):
    upload({"book.zip": packed({"1.txt": FIRST, "2.pdf": "not a PDF"}), "<b>empty.png": b""})
    read_everything()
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
    Watch(["reading"]).beat()
    assert "No worker is running" not in client_of(admin).get(f"/documents/{Document.objects.get().pk}/").text


def test_stopped_reading_goes_on_without_redoing_pages(upload, admin, client_of, monkeypatch):
    upload({"1.txt": FIRST, "2.txt": SECOND})
    address, stored, store = f"/documents/{Document.objects.get().pk}", [], documents.store_page

    def store_then_stop(page, result):
        stored.append(page.index)
        if page.index == 0:
            client_of(admin).post(f"{address}/cancel/")
        return store(page, result)

    monkeypatch.setattr(documents, "store_page", store_then_stop)
    read_everything()
    assert (stored, capitals()) == ([0], [])
    client_of(admin).post(f"{address}/resume/")
    read_everything()
    assert (stored, capitals()) == ([0, 1], BOTH)


def test_reading_a_finished_document_again_adds_nothing(upload):
    upload({"1.txt": FIRST, "2.txt": SECOND})
    read_everything()
    documents.start_reading(Document.objects.get())
    read_everything()
    assert capitals() == BOTH


def test_a_document_can_be_removed_only_while_nobody_has_worked_on_it(upload, admin, client_of):
    upload({"1.txt": FIRST})
    upload({"2.txt": SECOND})
    read_everything()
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
    read_everything()
    assert capitals() == BOTH
    assert Page.objects.count() == 2
    with pytest.raises(CommandError, match="already uploaded"):
        call_command("import_folder", tmp_path, project="Handbuch")


def test_a_folders_links_and_pipes_are_named_and_not_followed(project, tmp_path):
    (tmp_path / "book").mkdir()
    (tmp_path / "elsewhere.txt").write_text(SECOND, encoding="utf-8")
    (tmp_path / "book/1.txt").write_text(FIRST, encoding="utf-8")
    (tmp_path / "book/2.txt").symlink_to(tmp_path / "elsewhere.txt")
    os.mkfifo(tmp_path / "book/3.txt")
    said = io.StringIO()
    call_command("import_folder", tmp_path / "book", project="Handbuch", stdout=io.StringIO(), stderr=said)
    read_everything()
    assert capitals() == BOTH[:1]
    assert "2.txt: this links to a file outside" in said.getvalue()
    assert "3.txt: this is not an ordinary file" in said.getvalue()


def test_ready_cut_sections_on_the_upload_form_go_to_the_import(upload):
    shown = upload({"cut.csv": "company,type,text\nTalheimer Pumpenwerk,capital,RM 80 000.—\n"})
    read_everything()
    waiting = Import.objects.get()
    assert shown.request["PATH_INFO"] == reverse("import", args=[waiting.pk])
    assert waiting.preview["sections"] == 1
    assert waiting.choices == {"title": "Handbuch", "year": 1937, "language": "de"}


def test_pages_and_ready_cut_sections_can_come_together(upload):
    assert "cut.jsonl is not pages" in upload({"1.txt": FIRST, "cut.jsonl": '{"text": "RM 500"}\n'}).text
    read_everything()
    assert capitals() == BOTH[:1]
    assert Import.objects.get().preview["sections"] == 1


def test_reading_needs_no_folder_on_this_machine(upload, settings):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    upload({"1.txt": FIRST, "2.zip": packed({"2.txt": SECOND})})
    read_everything()
    assert capitals() == BOTH
    assert not list(settings.MEDIA_ROOT.iterdir())


def test_a_full_disk_is_told_and_leaves_nothing_behind(upload, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(FileSystemStorage, "_save", full)
    assert "No space left on device" in upload({"1.txt": FIRST}).text
    assert not Document.objects.exists()


@pytest.fixture
def long_book(upload):
    upload({"book.txt": "\f".join(FIRST.replace("80 000", f"{n} 000") for n in range(1, 41))})
    return Document.objects.get()


def amounts():
    return [text for _, text in capitals()]


ALL_AMOUNTS = [f"RM {n} 000.—" for n in range(1, 41)]


def test_a_second_worker_shares_the_pages_and_none_is_read_twice(long_book, monkeypatch):
    stored, store = [], documents.store_page

    def store_and_let_the_other_work(page, result):
        stored.append(page.index)
        if stored == [0]:
            jobs.run_job.call(Job.objects.get(state="pending", queue="reading").pk)
        return store(page, result)

    monkeypatch.setattr(documents, "store_page", store_and_let_the_other_work)
    monkeypatch.setattr(reader, "cores", lambda: 2)
    read_everything()
    assert sorted(stored) == list(range(40))
    assert len(set(long_book.pages.values_list("taken_by", flat=True))) == 2
    assert amounts() == ALL_AMOUNTS


def test_pages_held_by_a_dead_worker_are_taken_over(long_book, monkeypatch):
    with local_copy(documents.originals_of(long_book)) as copy:
        documents.list_pages(long_book, copy)
    helper = Job.objects.create(project=long_book.project, key="helper", state="running", heartbeat=timezone.now())
    documents.take_pages(helper, long_book)
    left = []

    def its_worker_dies(_):
        left.append(list(long_book.pages.filter(read=False).values_list("index", flat=True)))
        jobs.abandon(Job.objects.filter(pk=helper.pk))

    monkeypatch.setattr(documents, "sleep", its_worker_dies)
    read_everything()
    assert left == [[0, 1, 2, 3]]
    assert amounts() == ALL_AMOUNTS


def test_scans_wait_for_tesseract_and_are_read_once_it_is_there(upload, admin, client_of, monkeypatch):
    upload({"1.png": saved(scan(FIRST.splitlines()), "PNG")})
    address = f"/documents/{Document.objects.get().pk}"
    with monkeypatch.context() as without:
        without.setenv("PATH", "")
        read_everything()
    assert "apt install tesseract-ocr" in client_of(admin).get(f"{address}/").text
    client_of(admin).post(f"{address}/resume/")
    read_everything()
    assert "Gründung: 1904." in [line.text for line in Page.objects.get().content.lines]
    assert client_of(admin).get(f"{address}/pages/0.jpg")["Content-Type"] == "image/jpeg"


def test_a_page_that_failed_can_be_read_later_and_corrections_stay(upload, admin, client_of, monkeypatch):
    upload({"1.png": saved(scan(FIRST.splitlines()), "PNG"), "2.txt": SECOND})
    address = f"/documents/{Document.objects.get().pk}"
    with monkeypatch.context() as without:
        without.setenv("PATH", "")
        read_everything()
    section = Section.objects.get(type__key="capital")
    save_revision(section, admin, section.tagged, 0)
    assert f"{address}/resume/" in client_of(admin).get(f"{address}/").text
    client_of(admin).post(f"{address}/resume/")
    read_everything()
    assert [name for name, _ in capitals()][1:] == ["Otto Brauweiler Zahnradfabrik"]
    assert Section.objects.get(pk=section.pk).state == "verified"


@pytest.mark.parametrize("packing", ["loose", "METS"])
@pytest.mark.parametrize("second", [b"", b"\xff\xd8\xff and no more"], ids=["empty", "cut short"])
def test_a_capital_after_a_damaged_file_is_not_given_to_the_company_before_it(upload, packing, second):
    files = {"1.txt": FIRST.partition("Kapital")[0], "2.jpg": second, "3.txt": f"Kapital: RM 777.—\n\n{SECOND}"}
    upload(
        files if packing == "loose" else {"book.zip": packed(files | {"mets.xml": mets(*files).replace(b"LABEL", b"")})}
    )
    read_everything()
    assert capitals() == [("", "RM 777.—"), BOTH[1]]


def test_a_nul_far_down_a_text_file_fails_no_book(upload):
    upload({"1.txt": "Vorwort.\n" * 2000 + "\n" + FIRST.replace("Talheim,", "Tal\0heim,")})
    read_everything()
    assert Section.objects.get(type__key="capital").entry.details == {"town": "Tal\ufffdheim"}


def test_an_admin_corrects_a_mistyped_year_after_work_has_begun(project, admin, client_of):
    book, client = make_document(project, year=1837, language="de"), client_of(admin)
    verified_section(project, "{[1904|ini-startdate]}", admin, type="constitution")
    assert Section.objects.get().failed == "|after-edition|"
    assert client.post(reverse("document", args=[book.pk]), {"title": "Handbuch", "year": 19370}).context["form"].errors
    client.patch(f"/api/documents/{book.pk}/", {"title": "Handbuch"}, content_type="application/json")
    assert list(Document.objects.values_list("title", "year")) == [("Handbuch", 1837)]
    client.post(reverse("document", args=[book.pk]), {"title": "Handbuch", "year": 1937})
    Job.objects.filter(queue="rounds").delete()
    jobs.run_pending()
    assert (Document.objects.get().year, Section.objects.get().failed) == (1937, "")
