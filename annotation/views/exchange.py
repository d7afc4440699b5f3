"""Importing and exporting annotations, and making tags from a table of known values."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django import forms
from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.access import Request, fetch
from annotation.formats.writers import WRITERS
from annotation.models import Import, Project, Role, SectionType, State
from annotation.presets import LANGUAGES, load_preset
from annotation.services import exports, imports, jobs
from annotation.services.import_plan import NEW_TYPE, Choices, label_named, likeliest_type
from annotation.text import SectionData, TaggedText
from annotation.views.documents import ManyFilesField
from annotation.views.refusals import refusal_as_message


class AnnotationsForm(forms.Form):
    files = ManyFilesField(  # type: ignore[assignment]
        label=_("Files"),
        help_text=_(
            "JSON Lines, Label Studio, doccano, Prodigy, brat, CoNLL, WebAnno TSV or XMI; ready-cut sections in CSV "
            "or XLSX; or a ZIP of them."
        ),
    )


class ValuesForm(forms.Form):
    table = forms.FileField(
        label=_("Table"),
        help_text=_("CSV or XLSX with a column “company” or “id” and a column for each label, or CCKS 2019 JSON."),
    )
    type: "forms.ModelChoiceField[SectionType]" = forms.ModelChoiceField(None, label=_("Look in"), empty_label=None)

    def __init__(self, project: Project, *args: Any) -> None:
        super().__init__(*args)
        self.fields["type"].queryset = project.types.exclude(labels=[])  # type: ignore[attr-defined]


class ChoicesForm(forms.Form):
    """Asks only what the file leaves open."""

    def __init__(self, upload: Import, data: Any = None) -> None:
        super().__init__(data)
        project, preview = upload.project, upload.preview or {}
        self.given = given = msgspec.convert(upload.choices, Choices)
        if upload.values_for:
            trusts = [
                (Import.Trust.FILE, _("Sections in which every value was found once count as verified")),
                (Import.Trust.REVIEW, _("A person checks every section")),
            ]
            self.names = [*given.labels, *(name for name in preview["unmapped"] if name not in given.labels)]
            types, defaults = [upload.values_for], [given.labels.get(name, "") for name in self.names]
        else:
            trusts = [*Import.Trust.choices]  # type: ignore[list-item]
            self.names = [row["label"] for row in preview["labels"]]
            likeliest = given.type or likeliest_type(project, preview)
            self._ask_about_sections(upload, likeliest)
            types = sorted(project.types.all(), key=lambda t: (t.key not in preview["types"], t.key != likeliest))
            labels = [label for t in types if t.key in (likeliest, *preview["types"]) for label in t.tagset.labels]
            defaults = [given.labels.get(name, label_named(name, labels) or name) for name in self.names]
        if preview["tags"]:
            self.fields["trust"] = forms.ChoiceField(
                label=_("Do these tags count as verified?"),
                choices=trusts,
                widget=forms.RadioSelect,
                initial=given.trust,
            )
        groups = [(str(t), [(x.id, x.title or x.id) for x in t.worded.labels if not x.retired]) for t in types]
        for at, (name, default) in enumerate(zip(self.names, defaults, strict=True)):
            offered: list[Any] = [("", _("Leave out")), *(group for group in groups if group[1])]
            if default and not any(default == option[0] for group in groups for option in group[1]):
                offered.insert(0, (default, _("New label “%(name)s”") % {"name": default}))
            self.fields[f"label{at}"] = forms.ChoiceField(label=name, choices=offered, initial=default, required=False)

    def _ask_about_sections(self, upload: Import, likeliest: str) -> None:
        project, given = upload.project, self.given
        if "" in (upload.preview or {})["types"]:
            types = {kind.key: str(kind) for kind in project.types.all()}
            types.setdefault(NEW_TYPE, gettext("A new type of section"))
            self.fields["type"] = forms.ChoiceField(label=_("Type of section"), choices=types, initial=likeliest)
        language = given.language or load_preset(project.preset).language
        self.fields |= {
            "title": forms.CharField(label=_("Title"), max_length=300, initial=given.title or upload.name),
            "year": forms.IntegerField(
                label=_("Edition year"), min_value=1600, max_value=2200, required=False, initial=given.year
            ),
            "language": forms.ChoiceField(
                label=_("Language"), choices={"": "—"} | LANGUAGES, initial=language, required=False
            ),
        }

    def label_fields(self) -> list[forms.BoundField]:
        return [self[f"label{at}"] for at in range(len(self.names))]

    def section_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("type", "title", "year", "language") if name in self.fields]

    def choices(self) -> Choices:
        data = self.cleaned_data
        labels = {name: data[f"label{at}"] for at, name in enumerate(self.names)}
        return msgspec.convert(data | {"labels": labels}, Choices)


class ExportForm(forms.Form):
    format = forms.ChoiceField(label=_("Format"), choices={name: writer.title for name, writer in WRITERS.items()})
    state = forms.MultipleChoiceField(
        label=_("Status"), choices=State, widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data if "format" in data else {"format": "jsonl", "state": [State.VERIFIED]})
        for name, label, rows in (
            ("type", _("Type of section"), project.types),
            ("document", _("Document"), project.documents),
        ):
            self.fields[name] = forms.ModelChoiceField(rows.all(), label=label, required=False, empty_label=_("All"))

    def selection(self) -> exports.Selection:
        data = self.cleaned_data
        types, documents = ([data[name].pk] if data[name] else [] for name in ("type", "document"))
        return exports.Selection(data["state"], types, documents)


def import_files(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk, Role.ADMIN)
    posted = (request.POST, request.FILES)
    is_table = "type" in request.POST
    annotations = AnnotationsForm(*posted if request.method == "POST" and not is_table else ())
    values = ValuesForm(project, *posted if is_table else ())
    if annotations.is_valid():
        return redirect("import", imports.add_import(project, annotations.cleaned_data["files"], request.user).pk)
    if values.is_valid():
        table, section_type = values.cleaned_data["table"], values.cleaned_data["type"]
        return redirect("import", imports.add_import(project, [table], request.user, values_for=section_type).pk)
    earlier = project.imports.defer("preview")[:20]
    context = {"project": project, "annotations": annotations, "values": values, "earlier": earlier}
    return render(request, "annotation/import_files.html", context)


def import_preview(request: Request, pk: int) -> HttpResponse:
    upload = fetch(request.user, Import, pk, Role.ADMIN)
    job = jobs.latest_job(imports.job_key(upload))
    context: dict[str, Any] = {"project": upload.project, "upload": upload, "job": job}
    if upload.result is not None:
        context["states"] = _by_state(upload.result)
        context["documents"] = upload.project.documents.filter(pk__in=upload.result["documents"][:20])
    elif upload.preview and not (job and job.active):
        form = ChoicesForm(upload, request.POST if request.method == "POST" else None)
        if form.is_valid():
            with refusal_as_message(request):
                imports.confirm_import(upload, form.choices(), confirmed="again" not in request.POST)
            return redirect("import", pk)
        shown = msgspec.convert(upload.preview["shown"], list[SectionData])
        context |= {
            "form": form,
            "label_rows": list(zip(upload.preview["labels"], form.label_fields(), strict=False)),
            "shown": [(section, list(_pieces(section.tagged))) for section in shown],
        }
    return render(request, "annotation/import_preview.html", context)


def _by_state(counts: dict[str, int]) -> list[tuple[State, int]]:
    return [(state, counts[state]) for state in State if counts.get(state)]


def _pieces(tagged: TaggedText, longest: int = 700) -> Iterator[tuple[str, str]]:
    """The start of the text, cut at its tags."""
    reached = 0
    for span in (span for span in tagged.spans if span.end <= longest):
        yield from ((tagged.text[reached : span.start], ""), (tagged.printed(span), span.label))
        reached = span.end
    yield tagged.text[reached:longest] + "…" * (len(tagged.text) > longest), ""


@require_POST
def discard_import(request: Request, pk: int) -> HttpResponse:
    upload = fetch(request.user, Import, pk, Role.ADMIN)
    with refusal_as_message(request):
        imports.discard_import(upload)
    return redirect("import-files", upload.project_id)


def export_annotations(request: Request, pk: int) -> HttpResponseBase:
    project = fetch(request.user, Project, pk)
    form = ExportForm(project, request.GET)
    context: dict[str, Any] = {"project": project, "form": form}
    if form.is_valid():
        selection, format_name = form.selection(), form.cleaned_data["format"]
        tally = exports.tally(project, selection)
        if "download" in request.GET and tally.included:
            return download(project, selection, format_name)
        limits = WRITERS[format_name].limits
        context |= {
            "included": _by_state(tally.included),
            "other_states": _by_state(tally.other_states),
            "unsettled": tally.unsettled,
            "out_of_scope": tally.out_of_scope,
            "limits": limits and gettext(limits),
        }
    return render(request, "annotation/export_annotations.html", context)


def download(project: Project, selection: exports.Selection, format_name: str) -> StreamingHttpResponse:
    name = f"{slugify(project.name, allow_unicode=True) or 'project'}-{format_name}.{WRITERS[format_name].suffix}"
    return StreamingHttpResponse(
        exports.export(project, selection, format_name),
        content_type="application/octet-stream",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


urlpatterns = [
    path("projects/<int:pk>/import/", import_files, name="import-files"),
    path("imports/<int:pk>/", import_preview, name="import"),
    path("imports/<int:pk>/discard/", discard_import, name="discard-import"),
    path("projects/<int:pk>/export/", export_annotations, name="export-annotations"),
]
