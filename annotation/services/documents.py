"""From uploaded files to stored pages and sections."""

import errno
import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from time import sleep

import msgspec
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation import reading, sectioning
from annotation.models import Audit, Document, Draft, Entry, Job, Page, Project, Section, SectionType, SourceFile
from annotation.models.sections import as_json
from annotation.services import jobs
from annotation.services.companies import start_comparing
from annotation.services.cutting import store_cut
from annotation.services.local_copies import LocalCopy, local_copy
from annotation.services.sections import storable
from annotation.services.tagsets import read_project_anew
from annotation.signals import round_due
from annotation.text import InputError

AT_A_TIME = 4  # pages that a worker takes for itself


def reading_key(document: Document) -> str:
    return f"read:{document.pk}"


def folder_of(document: Document) -> str:
    return f"documents/{document.pk}"


def originals_of(document: Document) -> str:
    return f"{folder_of(document)}/files"


def add_document(document: Document, files: Sequence[File], by: User | None) -> Document:
    """Store an unsaved document with its files, and have it read. Files that the project already has are left out."""
    fresh: dict[str, File] = {}
    repeats = []
    for file in files:
        digest = hashlib.sha256()
        for chunk in file.chunks():
            digest.update(chunk)
        checksum = digest.hexdigest()
        earlier = SourceFile.objects.filter(document__project=document.project, checksum=checksum).first()
        if earlier:
            known = {"name": file.name, "title": earlier.document.title}
            repeats.append((gettext_noop("%(name)s was already uploaded, in “%(title)s”."), known))
        elif checksum in fresh:
            twins = {"name": file.name, "twin": fresh[checksum].name}
            repeats.append((gettext_noop("%(name)s is the same file as %(twin)s."), twins))
        else:
            fresh[checksum] = file
    if not fresh:
        raise InputError(" ".join(_(said) % facts for said, facts in repeats) or _("Choose at least one file."))

    document.problems += [said % facts for said, facts in repeats]  # stored, so not in the uploader's language
    document.added_by = by
    document.save()
    try:
        # Outside any transaction: copying a large volume must not hold the database's write lock.
        stored = [store_file(document, file, checksum) for checksum, file in fresh.items()]
    except OSError as error:
        delete_document(document)
        cause = {"cause": error.strerror or error}
        raise InputError(_("The files could not be stored (%(cause)s). Nothing was added.") % cause) from error
    with transaction.atomic():
        SourceFile.objects.bulk_create(stored)
        start_reading(document)
    return document


@transaction.atomic
def save_edition(document: Document) -> None:
    """Store a corrected title or year. The year dates the present capital and bears on currencies and checks."""
    document.save(update_fields=["title", "year"])
    read_project_anew(document.project)
    start_comparing(document.project)


def store_file(document: Document, file: File, checksum: str) -> SourceFile:
    with file.open("rb") as opened:
        stored = default_storage.save(f"{originals_of(document)}/{file.name}", opened)
    return SourceFile(document=document, name=file.name or "", checksum=checksum, file=stored)


@transaction.atomic
def start_reading(document: Document) -> Job:
    """Read what is unread or has failed, then cut. The cause, such as a missing language file, may be gone."""
    key = reading_key(document)
    job = jobs.enqueue(read_document, document.project, key=key, queue="reading", document_id=document.pk)
    if job.queue == "reading":  # or else a new cut was waiting, which reads nothing
        document.pages.exclude(error="").update(read=False, error="")
    return job


def read_document(job: Job, document_id: int) -> None:
    document = Document.objects.get(pk=document_id)
    with local_copy(originals_of(document)) as copy:
        if not document.pages.exists():
            list_pages(document, copy)
        total = document.pages.count()
        ask_for_help(document, 1)
        # Others may still hold the last pages, and may die holding them.
        while unread := document.pages.filter(read=False).count():
            jobs.report(job, total - unread, total)
            if not read_share(job, document, copy, jobs.held(job)):
                sleep(0.3)
    if not document.pages.filter(error="").exists():
        raise InputError("No page could be read.")
    cut_document(document, lambda page: jobs.report(job, total, total))


def cut_document(document: Document, reached: Callable[[int], None]) -> None:
    """Cut by the project's present rules, which may have changed while the pages were read."""
    rules = rules_of(Project.objects.get(pk=document.project_id))
    store_cut(document, sectioning.cut(pages_of(document), rules), reached)
    for section_type in document.project.types.filter(sections__document=document).distinct():
        round_due.send(SectionType, section_type=section_type)


def ask_for_help(document: Document, place: int) -> None:
    """Offer the book to one more worker. Each that joins asks for the next, so all that are idle take part."""
    if free_pages(document)[2 * AT_A_TIME :].exists():
        key = f"{reading_key(document)}:{place}"
        jobs.enqueue(help_reading, document.project, key=key, queue="reading", document_id=document.pk, place=place)


def help_reading(job: Job, document_id: int, place: int) -> None:
    document = Document.objects.filter(pk=document_id).first()
    if document is None:
        return
    leading = Job.objects.filter(key=reading_key(document), state=Job.State.RUNNING)
    if leading.exists():
        ask_for_help(document, place + 1)
        with local_copy(originals_of(document)) as copy:
            read_share(job, document, copy, leading)


def list_pages(document: Document, copy: LocalCopy) -> None:
    copy.fetch(name.removeprefix(f"{copy.stored}/") for name in document.files.values_list("file", flat=True))
    listing = reading.list_pages(copy.folder, document.title)
    with transaction.atomic():
        Page.objects.bulk_create(
            Page(document=document, index=index, name=source.name, source=msgspec.to_builtins(source))
            for index, source in enumerate(listing.pages)
        )
        document.problems += [problem for problem in listing.problems if problem not in document.problems]
        document.save(update_fields=["problems"])


def free_pages(document: Document) -> QuerySet[Page]:
    return document.pages.filter(read=False).exclude(taken_by__in=jobs.alive().values("pk"))


@transaction.atomic
def take_pages(job: Job, document: Document) -> list[Page]:
    pages = list(free_pages(document).select_for_update(skip_locked=True).order_by("index")[:AT_A_TIME])
    Page.objects.filter(pk__in=[page.pk for page in pages]).update(taken_by=job.pk)
    return pages


def read_share(job: Job, document: Document, copy: LocalCopy, leading: QuerySet[Job]) -> bool:
    """Read pages until none is free or the leading job has stopped. Tell whether there were any."""
    document.pages.filter(read=False, taken_by=job.pk).update(taken_by=None)  # by this job's earlier worker
    in_hand: deque[Page] = deque()

    def sources() -> Iterator[reading.PageSource]:
        while pages := take_pages(job, document):
            for page in pages:
                source = msgspec.convert(page.source, reading.PageSource)
                copy.fetch(source.files)
                in_hand.append(page)
                yield source

    busy = False
    results = reading.read_pages(copy.folder, sources(), document.language, fresh_ocr=document.fresh_ocr)
    with closing(results):
        for _source, result in results:
            busy = True
            if not leading.update(done=F("done") + store_page(in_hand.popleft(), result)):
                raise jobs.Stopped
    return busy


def store_page(page: Page, result: reading.ReadPage | InputError) -> int:
    """Return 0 if the page is gone, or a worker that was taken for dead has stored it meanwhile."""
    unread = Page.objects.filter(pk=page.pk, read=False)
    if isinstance(result, InputError):
        if jobs.short_of_space():  # no fault of the page: it stays unread
            raise OSError(errno.ENOSPC, "No space left on device")
        return unread.update(read=True, error=storable(str(result)))
    name = f"{folder_of(page.document)}/pages/{page.index}.jpg"
    image = default_storage.save(name, ContentFile(result.image)) if result.image else ""
    read = result.page
    stored = unread.update(
        read=True, data=as_json(read), number=read.number, width=read.width, height=read.height, image=image
    )
    # On S3, two workers that save at the same moment get the same name.
    if image and not stored and not Page.objects.filter(pk=page.pk, image=image).exists():
        default_storage.delete(image)
    return stored


def pages_of(document: Document) -> Iterator[reading.Page]:
    """The stored pages, a few at a time."""
    # Separate queries, not one cursor: on SQLite an open cursor pins a snapshot, and writing from it would then fail.
    for first in range(0, document.pages.count(), 50):
        yield from [page.content for page in document.pages.filter(index__gte=first, index__lt=first + 50)]


def rules_of(project: Project) -> sectioning.Rules:
    return msgspec.convert(project.rules, sectioning.Rules)


def delete_document(document: Document) -> None:
    """Remove a document that nobody has worked on, such as one uploaded by mistake."""
    sections = Section.with_retired.filter(document=document)
    with transaction.atomic():
        if sections.filter(version__gt=0).exists():
            raise InputError(_("People have corrected sections of this document, so it cannot be removed."))
        if any(document.pk in dataset.selection["documents"] for dataset in document.project.datasets.all()):
            raise InputError(_("A frozen dataset links to the pages of this document, so it cannot be removed."))
        jobs.cancel(reading_key(document))
        folder = folder_of(document)
        for dependent in (Audit, Draft):
            dependent.objects.filter(section__document=document).delete()
        sections.delete()
        Entry.objects.filter(document=document).delete()
        document.delete()
    delete_folder(folder)


def delete_folder(folder: str) -> None:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:  # `exists` cannot be asked first: S3 has no folders
        return
    for name in files:
        default_storage.delete(f"{folder}/{name}")
    for name in folders:
        delete_folder(f"{folder}/{name}")
