"""From uploaded files to stored pages and sections."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import msgspec
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import reading, sectioning
from annotation.models import Audit, Document, Draft, Entry, Job, Page, Project, Section, SectionType, SourceFile
from annotation.models.sections import as_json
from annotation.services import jobs
from annotation.services.sections import add_entries, storable
from annotation.signals import round_due
from annotation.text import InputError


def reading_key(document: Document) -> str:
    return f"read:{document.pk}"


def folder_of(document: Document) -> str:
    return f"documents/{document.pk}"


def add_document(document: Document, files: Sequence[File], by: User | None) -> Document:
    """Store an unsaved document with its files, and have it read. Files that the project already has are left out."""
    fresh: dict[str, File] = {}
    for file in files:
        digest = hashlib.sha256()
        for chunk in file.chunks():
            digest.update(chunk)
        checksum = digest.hexdigest()
        earlier = SourceFile.objects.filter(document__project=document.project, checksum=checksum).first()
        if earlier:
            known = {"name": file.name, "title": earlier.document.title}
            document.problems.append(_("%(name)s was already uploaded, in “%(title)s”.") % known)
        elif checksum in fresh:
            twins = {"name": file.name, "twin": fresh[checksum].name}
            document.problems.append(_("%(name)s is the same file as %(twin)s.") % twins)
        else:
            fresh[checksum] = file
    if not fresh:
        raise InputError(" ".join(document.problems) or _("Choose at least one file."))

    document.added_by = by
    document.save()
    try:
        # Outside any transaction: copying a large volume must not hold the database's write lock.
        stored = [
            SourceFile(
                document=document,
                name=file.name or "",
                checksum=checksum,
                file=default_storage.save(f"{folder_of(document)}/files/{file.name}", file),
            )
            for checksum, file in fresh.items()
        ]
    except OSError:
        delete_document(document)
        raise
    with transaction.atomic():
        SourceFile.objects.bulk_create(stored)
        start_reading(document)
    return document


def start_reading(document: Document) -> Job:
    """Read what is still unread, then cut. This also resumes after a cancellation or a failure."""
    return jobs.enqueue(
        read_document, document.project, key=reading_key(document), queue="reading", document_id=document.pk
    )


def read_document(job: Job, document_id: int) -> None:
    document = Document.objects.get(pk=document_id)
    folder = Path(default_storage.path(f"{folder_of(document)}/files"))
    if not document.pages.exists():
        list_pages(document, folder)
    total = document.pages.count()
    unread = list(document.pages.filter(read=False))
    jobs.report(job, total - len(unread), total)
    sources = [msgspec.convert(page.source, reading.PageSource) for page in unread]
    with closing(reading.read_pages(folder, sources, document.language, fresh_ocr=document.fresh_ocr)) as results:
        for done, (page, (_source, result)) in enumerate(zip(unread, results, strict=True), total - len(unread) + 1):
            store_page(page, result)
            jobs.report(job, done, total)
    if not document.pages.filter(error="").exists():
        raise InputError("No page could be read.")
    add_entries(document, sectioning.cut(pages_of(document), rules_of(document.project)))
    for section_type in document.project.types.filter(sections__document=document).distinct():
        round_due.send(SectionType, section_type=section_type)


def list_pages(document: Document, folder: Path) -> None:
    listing = reading.list_pages(folder, document.title)
    with transaction.atomic():
        Page.objects.bulk_create(
            Page(document=document, index=index, name=source.name, source=msgspec.to_builtins(source))
            for index, source in enumerate(listing.pages)
        )
        document.problems += [problem for problem in listing.problems if problem not in document.problems]
        document.save(update_fields=["problems"])


def store_page(page: Page, result: reading.ReadPage | InputError) -> None:
    if isinstance(result, InputError):
        page.error = storable(str(result))
    else:
        page.data, page.number = as_json(result.page), result.page.number
        page.width, page.height = result.page.width, result.page.height
        if result.image:
            name = f"{folder_of(page.document)}/pages/{page.index}.jpg"
            page.image = default_storage.save(name, ContentFile(result.image))
    page.read = True
    page.save()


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
        jobs.cancel(reading_key(document))
        folder = folder_of(document)
        for dependent in (Audit, Draft):
            dependent.objects.filter(section__document=document).delete()
        sections.delete()
        Entry.objects.filter(document=document).delete()
        document.delete()
    delete_folder(folder)


def delete_folder(folder: str) -> None:
    if default_storage.exists(folder):
        folders, files = default_storage.listdir(folder)
        for name in files:
            default_storage.delete(f"{folder}/{name}")
        for name in folders:
            delete_folder(f"{folder}/{name}")
