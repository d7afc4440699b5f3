"""Annotations in and out."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _
from msgspec import UNSET, Meta, Struct, UnsetType, convert
from rest_framework.request import Request

from annotation.formats.writers import WRITERS
from annotation.models import Import, Project, Role, State
from annotation.presets import LANGUAGES
from annotation.services import exports, imports
from annotation.services.import_plan import Choices
from annotation.text import InputError
from annotation.views.exchange import AnnotationsForm, download
from workbench.api.jobs import JobOut, latest
from workbench.api.routing import Download, Given, Id, Routes, Shown, checked

route = Routes("Import and export")
Format: Any = Literal[*WRITERS]
Language: Any = Literal[*LANGUAGES]


class LabelCount(Struct):
    label: str
    count: int
    example: str


class Preview(Struct):
    """`notes` say what is left out or in doubt; `unmapped` are the columns of a table that stand for no label."""

    formats: list[str]
    sections: int
    tags: int
    records: int
    labels: list[LabelCount]
    statuses: dict[str, int]
    types: dict[str, int]
    notes: list[str]
    unmapped: list[str]


class Outcome(Struct):
    """Sections that are new, that were there and got tags, that people had worked on, and that were the same."""

    added: int = 0
    tagged: int = 0
    kept: int = 0
    unchanged: int = 0
    documents: list[int] = []


class ImportOut(Shown):
    """`preview` is known once the file is read, and `result` once it is imported."""

    id: int
    name: str
    created: datetime
    preview: Preview | None
    result: Outcome | None
    job: JobOut | None

    @staticmethod
    def computed(request: Request, found: Import) -> dict[str, Any]:
        return {
            "preview": convert(found.preview, Preview | None),
            "result": convert(found.result, Outcome | None),
            "job": latest(request, imports.job_key(found)),
        }


class Defaults(Given):
    trust: Annotated[Import.Trust, Meta(description="Whether the tags count as verified")] | UnsetType = UNSET
    type: Annotated[str, Meta(description="A section type's key, for sections that name none")] | UnsetType = UNSET
    title: Annotated[str, Meta(max_length=300)] | UnsetType = UNSET
    language: Language | UnsetType = UNSET
    year: Annotated[int, Meta(ge=1600, le=2200)] | UnsetType = UNSET


class ImportIn(Defaults, kw_only=True):
    """With `values_for`, a section type's key, the file is a table of known values to find in those sections."""

    files: list[UploadedFile]
    values_for: str = ""
    confirmed: Annotated[bool, Meta(description="Import at once, without waiting after the preview")] = False


class Confirmation(Defaults):
    """`labels` maps the file's labels or columns to ours, or to "" to leave them out; the rest go by name."""

    labels: dict[str, str] | UnsetType = UNSET


@route("GET", "projects/<int:pk>/imports/", Role.ADMIN, list[ImportOut])
def list_imports(request: Request, project: Project) -> Any:
    return project.imports.all()


@route("POST", "projects/<int:pk>/imports/", Role.ADMIN, ImportOut, 202)
def upload_import(request: Request, project: Project, upload: ImportIn) -> Import:
    """Annotations in any known format, ready-cut sections, or a table of known values."""
    checked(AnnotationsForm({}, MultiValueDict({"files": upload.files})))
    kind = get_object_or_404(project.types, key=upload.values_for) if upload.values_for else None
    if kind and len(upload.files) > 1:
        raise InputError(_("Send one table of known values at a time."))
    choices = convert(upload.as_data(), Choices)
    return imports.add_import(project, upload.files, request.user, choices, values_for=kind, confirmed=upload.confirmed)


@route("GET", "imports/<int:pk>/", Role.ADMIN, ImportOut)
def get_import(request: Request, found: Import) -> Import:
    return found


@route("POST", "imports/<int:pk>/confirm/", Role.ADMIN, ImportOut, 202)
def confirm_import(request: Request, found: Import, body: Confirmation) -> Import:
    """All or nothing. Sections that people have worked on are left alone."""
    imports.confirm_import(found, convert(found.choices | body.as_data(), Choices))
    return found


@route("DELETE", "imports/<int:pk>/", Role.ADMIN)
def discard_import(request: Request, found: Import) -> None:
    """Only before it is imported."""
    imports.discard_import(found)


class ExportQuery(Given):
    format: Format = "jsonl"
    state: Annotated[list[State], Meta(description="By default, verified")] = []
    type: Annotated[list[str], Meta(description="Section types' keys; by default all")] = []
    document: Annotated[list[Id], Meta(description="By default all")] = []

    def selection(self, project: Project) -> exports.Selection:
        types = [get_object_or_404(project.types, key=key).pk for key in self.type]
        documents = [get_object_or_404(project.documents, pk=pk).pk for pk in self.document]
        return exports.Selection(self.state or [State.VERIFIED], types, documents)


class ExportContents(Struct):
    """Sections that are in and that are left out, and what the format cannot hold."""

    included: dict[State, int]
    other_states: dict[State, int]
    unsettled: int
    out_of_scope: int
    limits: str


@route("GET", "projects/<int:pk>/export/", Role.VIEWER, Download)
def export_annotations(request: Request, project: Project, query: ExportQuery) -> Any:
    """Text with its tags, streamed."""
    return download(project, query.selection(project), query.format)


@route("GET", "projects/<int:pk>/export/contents/", Role.VIEWER, ExportContents)
def get_export_contents(request: Request, project: Project, query: ExportQuery) -> ExportContents:
    tally: Any = exports.tally(project, query.selection(project))
    return ExportContents(**tally._asdict(), limits=WRITERS[query.format].limits)
