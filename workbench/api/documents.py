"""Documents and their pages."""

from datetime import datetime
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _
from msgspec import UNSET, UnsetType
from rest_framework.request import Request

from annotation import reading
from annotation.formats import holds_sections
from annotation.models import Document, Job, Project, Role
from annotation.presets import load_preset
from annotation.services import documents, jobs
from annotation.text import InputError
from annotation.views.documents import EditionForm, UploadForm, scan
from annotation.views.pages import download_tables
from workbench.api.jobs import JobOut, latest
from workbench.api.routing import Count, Download, Given, Routes, Shown, checked

route = Routes("Documents")


class DocumentOut(Shown):
    """`problems` names the files that could not be used. `job` is its reading."""

    id: int
    project_id: int
    title: str
    year: int | None
    language: str
    created: datetime
    problems: list[str]
    page_count: int
    job: JobOut | None

    @staticmethod
    def computed(request: Request, found: Document) -> dict[str, Any]:
        return {"page_count": found.pages.count(), "job": latest(request, documents.reading_key(found))}


class DocumentIn(Given):
    """The title defaults to the first file's name, and the language to the preset's."""

    files: list[UploadedFile]
    title: str = ""
    year: int | UnsetType = UNSET
    language: str = ""
    fresh_ocr: bool = False


class DocumentChange(Given):
    title: str | UnsetType = UNSET
    year: int | UnsetType | None = UNSET


class DocumentQuery(Given):
    year: Count | UnsetType = UNSET


@route("GET", "projects/<int:pk>/documents/", Role.VIEWER, list[DocumentOut])
def list_documents(request: Request, project: Project, query: DocumentQuery) -> Any:
    return project.documents.filter(**query.as_data())


@route("POST", "projects/<int:pk>/documents/", Role.ADMIN, DocumentOut, 202)
def upload_document(request: Request, project: Project, upload: DocumentIn) -> Document:
    """Scans, PDFs, OCR files, plain text or a ZIP of them. They are read, cut and tagged in the background."""
    names = [file.name or "" for file in upload.files]
    if table := next(filter(holds_sections, names), None):
        raise InputError(_("%(name)s holds ready-cut sections. Send it as an import.") % {"name": table})
    defaults = {"title": upload.title or names[0], "language": upload.language or load_preset(project.preset).language}
    form = UploadForm(
        upload.as_data() | defaults, MultiValueDict({"files": upload.files}), instance=Document(project=project)
    )
    return documents.add_document(checked(form).instance, upload.files, request.user)


@route("GET", "documents/<int:pk>/", Role.VIEWER, DocumentOut)
def get_document(request: Request, document: Document) -> Document:
    return document


@route("PATCH", "documents/<int:pk>/", Role.ADMIN, DocumentOut)
def change_document(request: Request, document: Document, body: DocumentChange) -> Document:
    """Values and checks are worked out again. Frozen datasets stay as they are."""
    facts = {"title": document.title, "year": document.year} | body.as_data()
    documents.save_edition(checked(EditionForm(facts, instance=document)).instance)
    return document


@route("DELETE", "documents/<int:pk>/", Role.ADMIN)
def delete_document(request: Request, document: Document) -> None:
    """Only while nobody has worked on it."""
    documents.delete_document(document)


@route("POST", "documents/<int:pk>/cancel/", Role.ADMIN)
def cancel_reading(request: Request, document: Document) -> None:
    jobs.cancel(documents.reading_key(document))


@route("POST", "documents/<int:pk>/resume/", Role.ADMIN, JobOut, 202)
def resume_reading(request: Request, document: Document) -> Job:
    return documents.start_reading(document)


class PageOut(Shown):
    """`index` is its place in the document, from 0; `number` is as printed."""

    index: int
    name: str
    number: str
    read: bool
    error: str


class PageDetail(PageOut):
    """`content` has the lines, words, boxes and tables as first read."""

    content: reading.Page


@route("GET", "documents/<int:pk>/pages/", Role.VIEWER, list[PageOut])
def list_pages(request: Request, document: Document) -> Any:
    return document.pages.defer("data")


@route("GET", "documents/<int:pk>/pages/<int:index>/", Role.VIEWER, PageDetail)
def get_page(request: Request, document: Document, index: int) -> Any:
    return get_object_or_404(document.pages, index=index)


@route("GET", "documents/<int:pk>/pages/<int:index>/scan/", Role.VIEWER, Download)
def download_scan(request: Request, document: Document, index: int) -> Any:
    """As JPEG."""
    return scan(request._request, document.pk, index)


@route("GET", "documents/<int:pk>/tables/", Role.VIEWER, Download)
def download_printed_tables(request: Request, document: Document) -> Any:
    """The tables of a PDF, as a ZIP of CSV files."""
    return download_tables(request, document.pk)
