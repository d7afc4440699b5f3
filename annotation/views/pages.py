"""The page viewer, and the tables of a PDF."""

import io
import zipfile
from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Max
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from annotation.access import Request, fetch
from annotation.formats.spreadsheet import write_csv
from annotation.models import Document, Page, Section
from annotation.reading.page import Table
from annotation.services.sections import storable
from annotation.text.outlines import column_runs, outline

PAGES_OF_TABLES = 10  # shown at a time


def sections_on(page: Page) -> list[dict[str, Any]]:
    """Those that begin on this page, after the one that may run onto it, each with its outlines."""
    sections = Section.objects.filter(document=page.document_id).order_by("position")
    earlier = sections.filter(page__lt=page.index).values_list("pk", flat=True).last()
    near = sections.filter(page=page.index) | sections.filter(pk=earlier or 0)
    found = []
    for section in near.select_related("entry", "type", "revision", "first_reading"):
        runs = [run for run in column_runs(section.boxes) if run[0].page == page.index]
        if runs or section.page == page.index:
            outlines = [" ".join(f"{x},{y}" for x, y in outline(run)) for run in runs]
            found.append({"section": section, "entry": section.entry, "outlines": outlines})
    return found


def page_viewer(request: Request, pk: int, index: int) -> HttpResponse:
    document = fetch(request.user, Document, pk)
    page = get_object_or_404(document.pages, index=index)
    if printed := storable(request.GET.get("number", "").strip()):
        if wanted := document.pages.filter(number=printed).only("index", "document").first():
            return redirect("page-viewer", pk, wanted.index)
        messages.warning(request, _("No page with the printed number “%(number)s” was found.") % {"number": printed})
    context = {
        "project": document.project,
        "document": document,
        "page": page,
        "content": page.content,
        "last": document.pages.aggregate(last=Max("index"))["last"],
        "placed": sections_on(page),
        "cited": request.GET.get("section", ""),
    }
    return render(request, "annotation/page.html", context)


def tables(request: Request, pk: int) -> HttpResponse:
    document = fetch(request.user, Document, pk)
    shown = Paginator(document.pages_with_tables, PAGES_OF_TABLES).get_page(request.GET.get("page"))
    context = {"project": document.project, "document": document, "pages": shown, "number": shown.number}
    context |= {"previous": shown.number - 1, "next": shown.has_next() and shown.number + 1}
    return render(request, "annotation/tables.html", context)


def as_files(page: Page) -> Iterable[tuple[str, bytes]]:
    """Named by the page's place in the document, which no two pages share."""
    for number, table in enumerate(page.content.tables, 1):
        yield f"page-{page.index + 1:04}-table-{number}.csv", as_csv(table)


def as_csv(table: Table) -> bytes:
    stream = io.StringIO(newline="")
    write_csv(stream, table.rows[0], table.rows[1:])
    return stream.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Chinese


def download_table(request: Request, pk: int, index: int, number: int) -> HttpResponseBase:
    files = dict(enumerate(as_files(get_object_or_404(fetch(request.user, Document, pk).pages, index=index)), 1))
    if number not in files:
        raise Http404
    name, content = files[number]
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)


def download_tables(request: Request, pk: int) -> HttpResponseBase:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for page in fetch(request.user, Document, pk).pages_with_tables.iterator(50):
            for name, content in as_files(page):
                archive.writestr(name, content)
    packed.seek(0)
    return FileResponse(packed, as_attachment=True, filename=f"document-{pk}-tables.zip")


urlpatterns = [
    path("documents/<int:pk>/pages/<int:index>/", page_viewer, name="page-viewer"),
    path("documents/<int:pk>/pages/<int:index>/tables/<int:number>.csv", download_table, name="table-csv"),
    path("documents/<int:pk>/tables/", tables, name="tables"),
    path("documents/<int:pk>/tables.zip", download_tables, name="tables-zip"),
]
