"""Choosing records, downloading them as they stand, and freezing them as a dataset."""

from typing import Any

from django import forms
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpResponse, QueryDict, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.access import Request, fetch
from annotation.models import Dataset, Project, Role, Section, State
from annotation.presets import tells_of_personnel
from annotation.records.error_rate import wilson_interval
from annotation.records.tables import REVIEWED
from annotation.services import datasets as service
from annotation.services import jobs
from annotation.services.companies import compare_new_entries, number_new_entries
from annotation.services.selection import STATUSES, Selection, coverage, records_ccks, records_csv, tagged_types
from annotation.views.refusals import refusal_as_message, refusal_in

FORMATS = {
    "xlsx": (_("Excel workbook"), _("Every table in one file")),
    "excel-csv": (_("CSV for French and German Excel"), _("Semicolons and decimal commas")),
    "package": (_("Data package"), _("Standard CSV with a Frictionless description, to deposit in an archive")),
    "stata": (_("Stata"), _("Version 14 and later")),
    "parquet": (_("Parquet"), _("For R and Python, with exact decimals")),
    "ccks": (_("CCKS 2019 JSON"), _("Personnel changes, notice by notice")),
}


class SelectionForm(forms.Form):
    """An address that names no type, document or status means the usual ones. The page's own form says `chosen`."""

    def __init__(self, project: Project, data: QueryDict) -> None:
        types = {kind.pk: str(kind) for kind in tagged_types(project)}
        documents = {book.pk: book.edition for book in project.documents.all()}
        statuses = {
            state.value: state.label if state in REVIEWED else _("%(status)s (unreviewed)") % {"status": state.label}
            for state in sorted(STATUSES, key=lambda state: state not in REVIEWED)
        }
        usual = {"status": list(REVIEWED), "type": list(types), "document": list(documents)}
        super().__init__(data if "chosen" in data else {name: data.getlist(name) or usual[name] for name in usual})
        for name, label, choices, coerce in (
            ("status", _("Statuses"), statuses, str),
            ("type", _("Types of section"), types, int),
            ("document", _("Documents"), documents, int),
        ):
            self.fields[name] = forms.TypedMultipleChoiceField(
                label=label, choices=choices, coerce=coerce, widget=forms.CheckboxSelectMultiple, required=False
            )

    def selection(self, request: Request) -> Selection:
        types, documents, statuses = (tuple(self.cleaned_data[name]) for name in ("type", "document", "status"))
        return Selection(types, documents, statuses, request.build_absolute_uri("/").rstrip("/"))


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name of this version"), max_length=100)


def _worded_titles(project: Project, rows: list[Any]) -> list[Any]:
    """Rows that begin with a section type's stored title, with that title in the reader's language."""
    titles = {kind.title: str(kind) for kind in project.types.all()}
    return [(titles.get(title, title), *rest) for title, *rest in rows]


def _contents(
    project: Project, included: list[tuple[str, str, int]], left_out: list[tuple[str, int]]
) -> dict[str, Any]:
    by_type: dict[str, list[tuple[State, int]]] = {}
    for title, status, count in _worded_titles(project, included):
        by_type.setdefault(title, []).append((State(status), count))
    return {
        "included": list(by_type.items()),
        "unreviewed": sum(count for _title, status, count in included if status not in REVIEWED),
        "left_out": [(gettext(why), count) for why, count in left_out],
    }


def _preview(project: Project, selection: Selection) -> dict[str, Any]:
    found = coverage(project, selection)
    return _contents(project, [(*key, count) for key, count in found.included.items()], found.left_out.most_common())


def _file_name(*parts: str) -> str:
    return slugify(" ".join(parts), allow_unicode=True)[:120] or "dataset"


def datasets(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk)
    compare_new_entries(project)
    form = SelectionForm(project, request.GET)
    context = {"project": project, "form": form, "datasets": project.datasets.defer("summary", "selection")}
    context["personnel"] = any(tells_of_personnel(kind.tagset.kinds) for kind in tagged_types(project))
    if form.is_valid():
        context |= _preview(project, form.selection(request))
    return render(request, "annotation/datasets.html", context, status=200 if form.is_valid() else 400)


def download_records(request: Request, pk: int) -> HttpResponseBase:
    project = fetch(request.user, Project, pk)
    form = SelectionForm(project, request.GET)
    if not form.is_valid():
        return datasets(request, pk)
    layout = request.GET.get("layout", "")
    return records_response(project, form.selection(request), for_excel="excel" in request.GET, layout=layout)


def records_response(project: Project, selection: Selection, *, for_excel: bool, layout: str) -> StreamingHttpResponse:
    number_new_entries(project)
    if layout == "ccks":
        content, media_type, name = records_ccks(project, selection), "application/json", "ccks.json"
    else:
        as_triples = layout == "triples"
        content = records_csv(project, selection, for_excel, as_triples)
        media_type, name = "text/csv; charset=utf-8", "triples.csv" if as_triples else "records.csv"
    disposition = content_disposition_header(True, f"{_file_name(project.name)}-{name}")
    return StreamingHttpResponse(content, content_type=media_type, headers={"Content-Disposition": disposition})


def new_dataset(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk, Role.ADMIN)
    chosen, form = SelectionForm(project, request.GET), NameForm(request.POST or None)
    if not chosen.is_valid():
        return datasets(request, pk)
    selection = chosen.selection(request)
    if form.is_valid():
        with refusal_in(form, "name"):
            return redirect("dataset", service.freeze(project, form.cleaned_data["name"], selection, request.user).pk)
    context = {"project": project, "form": form, "undecided": service.undecided_pairs(project, selection)}
    return render(request, "annotation/new_dataset.html", context | _preview(project, selection))


def dataset(request: Request, pk: int) -> HttpResponse:
    shown = fetch(request.user, Dataset, pk)
    context: dict[str, Any] = {"project": shown.project, "dataset": shown, "job": jobs.latest_job(shown.job_key)}
    if shown.files:
        summary = shown.summary
        context |= _contents(shown.project, summary["included"], summary["left_out"])
        context["files"] = [(name, *FORMATS[name], shown.files[name]) for name in FORMATS if name in shown.files]
        context["audits"] = [
            (title, done, wrong, *(100 * bound for bound in wilson_interval(wrong, done)))
            for title, done, wrong in _worded_titles(shown.project, summary["audits"])
        ]
    return render(request, "annotation/dataset.html", context)


def download_dataset(request: Request, pk: int, format_name: str) -> FileResponse:
    shown = fetch(request.user, Dataset, pk)
    if format_name not in shown.files:
        raise Http404
    ending = {"xlsx": ".xlsx", "ccks": "-ccks.json"}.get(format_name, f"-{format_name}.zip")
    name = _file_name(shown.project.name, shown.name) + ending
    return FileResponse(default_storage.open(shown.files[format_name]["path"]), as_attachment=True, filename=name)


@require_POST
def retry_dataset(request: Request, pk: int) -> HttpResponse:
    service.start_building(fetch(request.user, Dataset, pk, Role.ADMIN))
    return redirect("dataset", pk)


@require_POST
def discard_dataset(request: Request, pk: int) -> HttpResponse:
    doomed = fetch(request.user, Dataset, pk, Role.ADMIN)
    with refusal_as_message(request):
        service.discard(doomed)
    return redirect("datasets", doomed.project_id)


def cited(request: Request, pk: int) -> HttpResponse:
    """Where a record's link leads. The address is in frozen files, so it outlives any change of the pages."""
    section = fetch(request.user, Section.with_retired.all(), pk)
    if section.page is not None and section.document.pages.filter(index=section.page).exists():
        return redirect(reverse("page-viewer", args=[section.document_id, section.page], query={"section": pk}))
    return redirect("entry", section.entry_id)


urlpatterns = [
    path("projects/<int:pk>/datasets/", datasets, name="datasets"),
    path("projects/<int:pk>/records.csv", download_records, name="records-csv"),
    path("projects/<int:pk>/datasets/new/", new_dataset, name="new-dataset"),
    path("datasets/<int:pk>/", dataset, name="dataset"),
    path("datasets/<int:pk>/files/<slug:format_name>/", download_dataset, name="dataset-file"),
    path("datasets/<int:pk>/retry/", retry_dataset, name="retry-dataset"),
    path("datasets/<int:pk>/discard/", discard_dataset, name="discard-dataset"),
    path("cite/<int:pk>/", cited, name="cited"),
]
