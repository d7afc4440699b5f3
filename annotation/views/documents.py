"""Uploading documents and watching them being read."""

from copy import copy
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from annotation.access import Request, fetch
from annotation.formats import holds_sections
from annotation.models import Document, Entry, Project, Role
from annotation.presets import load_preset
from annotation.services import documents as service
from annotation.services import imports, jobs
from annotation.services.import_plan import Choices
from annotation.views.refusals import refusal_as_message, refusal_in
from annotation.wording import worded_text


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file, initial) for file in data or [None]]


class UploadForm(forms.ModelForm):
    files = ManyFilesField(  # type: ignore[assignment]
        label=_("Files"),
        allow_empty_file=True,  # an empty one is named among the problems, and the rest go on
        help_text=_(
            "Scans, PDFs, OCR files (PAGE, ALTO, hOCR, ABBYY, METS), plain text, or a ZIP of them; "
            "or sections that are already cut, as CSV, XLSX or JSONL. Up to 4 GB."
        ),
    )
    field_order = ["files"]

    class Meta:
        model = Document
        fields = ["title", "year", "language", "fresh_ocr"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["language"].required = True


class EditionForm(forms.ModelForm):
    class Meta:
        model = Document
        fields = ["title", "year"]


def accept(request: Request, document: Document, files: list[Any]) -> str:
    """Have pages read and ready-cut sections imported, and return the address at which to follow that."""
    tables = [file for file in files if holds_sections(file.name)]
    pages = [file for file in files if file not in tables]
    address = reverse("document", args=[service.add_document(document, pages, request.user).pk]) if pages else ""
    if not tables:
        return address
    choices = Choices(title=document.title, language=document.language, year=document.year)
    waiting = imports.add_import(document.project, tables, request.user, choices)
    if pages:
        notice = _("%(name)s is not pages. It waits for you on the Import page, as ready-cut sections.")
        messages.info(request, notice % {"name": waiting.name})
    return address or reverse("import", args=[waiting.pk])


def documents(request: Request, pk: int) -> HttpResponse:
    uploading = request.method == "POST"
    project = fetch(request.user, Project, pk, Role.ADMIN if uploading else Role.VIEWER)
    if uploading:
        form = UploadForm(request.POST, request.FILES, instance=Document(project=project))
        if form.is_valid():
            with refusal_in(form, "files"):
                address = accept(request, form.instance, form.cleaned_data["files"])
                return HttpResponseClientRedirect(address) if request.htmx else redirect(address)
    else:
        form = UploadForm(initial={"language": load_preset(project.preset).language})
    listed = project.documents.annotate(page_count=Count("pages"))
    rows = [(document, jobs.latest_job(service.reading_key(document))) for document in listed]
    return render(request, "annotation/documents.html", {"project": project, "form": form, "rows": rows})


def document(request: Request, pk: int) -> HttpResponse:
    changing = request.method == "POST"
    shown = fetch(request.user, Document, pk, Role.ADMIN if changing else Role.VIEWER)
    # A copy, since a form writes even refused values into its instance.
    form = EditionForm(request.POST if changing else None, instance=copy(shown))
    if form.is_valid():
        service.save_edition(form.instance)
        messages.success(request, _("Saved. Values and checks are worked out again; frozen datasets stay as they are."))
        return redirect("document", pk)
    job = jobs.latest_job(service.reading_key(shown))
    types = shown.sections.exclude(type=None).values_list("type__key", "type__title").annotate(Count("pk"))
    context = {
        "project": shown.project,
        "document": shown,
        "form": form,
        "job": job,
        "page_count": shown.pages.count(),
        "read_count": shown.pages.filter(read=True).count(),
        "failed_pages": shown.pages.exclude(error="").only("name", "error"),
        "companies": shown.entries.filter(kind=Entry.Kind.COMPANY, retired=False).count(),
        "aliases": shown.entries.filter(kind=Entry.Kind.ALIAS, retired=False).count(),
        "types": [(worded_text(key, title), count) for key, title, count in types.order_by("type")],
    }
    return render(request, "annotation/document.html", context)


@require_POST
def cancel_reading(request: Request, pk: int) -> HttpResponse:
    jobs.cancel(service.reading_key(fetch(request.user, Document, pk, Role.ADMIN)))
    return redirect("document", pk)


@require_POST
def resume_reading(request: Request, pk: int) -> HttpResponse:
    service.start_reading(fetch(request.user, Document, pk, Role.ADMIN))
    return redirect("document", pk)


@require_POST
def delete_document(request: Request, pk: int) -> HttpResponse:
    doomed = fetch(request.user, Document, pk, Role.ADMIN)
    with refusal_as_message(request):
        service.delete_document(doomed)
        return redirect("documents", doomed.project_id)
    return redirect("document", pk)


@cache_control(private=True, max_age=86400)
def scan(request: Request, pk: int, index: int) -> HttpResponseBase:
    page = get_object_or_404(fetch(request.user, Document, pk).pages.only("image", "document"), index=index)
    if not page.image:
        raise Http404
    return FileResponse(page.image.open(), content_type="image/jpeg")


urlpatterns = [
    path("projects/<int:pk>/documents/", documents, name="documents"),
    path("documents/<int:pk>/", document, name="document"),
    path("documents/<int:pk>/cancel/", cancel_reading, name="cancel-reading"),
    path("documents/<int:pk>/resume/", resume_reading, name="resume-reading"),
    path("documents/<int:pk>/delete/", delete_document, name="delete-document"),
    path("documents/<int:pk>/pages/<int:index>.jpg", scan, name="scan"),
]
