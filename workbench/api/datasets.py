"""Records as they stand, and frozen datasets."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import QueryDict
from django.utils.http import urlencode
from msgspec import Meta, Struct
from rest_framework.request import Request

from annotation.models import Dataset, Project, Role, State
from annotation.services import datasets
from annotation.services.selection import Selection, coverage
from annotation.views import datasets as pages
from workbench.api.jobs import JobOut, latest
from workbench.api.routing import Download, Given, Id, Routes, Shown, checked

route = Routes("Datasets")


class Choice(Given):
    status: Annotated[list[State], Meta(description="By default, verified and accepted")] = []
    type: Annotated[list[str], Meta(description="Section types' keys; by default all")] = []
    document: Annotated[list[Id], Meta(description="By default all")] = []

    def selection(self, request: Request, project: Project) -> Selection:
        ids = dict(project.types.values_list("key", "pk"))
        asked = self.as_data() | {"type": [ids.get(key, f"“{key}”") for key in self.type]}
        return checked(pages.SelectionForm(project, QueryDict(urlencode(asked, doseq=True)))).selection(request)


class RecordsQuery(Choice):
    excel: Annotated[bool, Meta(description="Semicolons and decimal commas, for French and German Excel")] = False
    layout: Annotated[
        Literal["records", "triples", "ccks"], Meta(description="ccks is the JSON of CCKS 2019, for personnel changes")
    ] = "records"


class Included(Struct):
    type: str
    status: State
    count: int


class CoverageOut(Struct):
    """Sections that are in, by their type's title and their status, and those that are left out, by reason."""

    included: list[Included]
    left_out: dict[str, int]


@route("GET", "projects/<int:pk>/records/", Role.VIEWER, Download)
def download_records(request: Request, project: Project, query: RecordsQuery) -> Any:
    """Every record as one CSV table, as it stands now."""
    return pages.records_response(
        project, query.selection(request, project), for_excel=query.excel, layout=query.layout
    )


@route("GET", "projects/<int:pk>/records/coverage/", Role.VIEWER, CoverageOut)
def get_coverage(request: Request, project: Project, query: Choice) -> CoverageOut:
    found = coverage(project, query.selection(request, project))
    return CoverageOut(
        [Included(title, State(status), n) for (title, status), n in found.included.items()], found.left_out
    )


class StoredFile(Struct):
    size: int
    sha256: str


class DatasetOut(Shown):
    """`files` is empty until the job is done, and never changes afterwards."""

    id: int
    name: str
    author_name: str
    created: datetime
    summary: dict[str, Any]
    files: dict[str, StoredFile]
    job: JobOut | None

    @staticmethod
    def computed(request: Request, found: Dataset) -> dict[str, Any]:
        files = {name: StoredFile(file["size"], file["sha256"]) for name, file in found.files.items()}
        return {"files": files, "job": latest(request, found.job_key)}


class DatasetIn(Choice, kw_only=True):
    name: str


@route("GET", "projects/<int:pk>/datasets/", Role.VIEWER, list[DatasetOut])
def list_datasets(request: Request, project: Project) -> Any:
    return project.datasets.all()


@route("POST", "projects/<int:pk>/datasets/", Role.ADMIN, DatasetOut, 202)
def freeze_dataset(request: Request, project: Project, body: DatasetIn) -> Dataset:
    name = checked(pages.NameForm(body.as_data())).cleaned_data["name"]
    return datasets.freeze(project, name, body.selection(request, project), request.user)


@route("GET", "datasets/<int:pk>/", Role.VIEWER, DatasetOut)
def get_dataset(request: Request, dataset: Dataset) -> Dataset:
    return dataset


@route("DELETE", "datasets/<int:pk>/", Role.ADMIN)
def discard_dataset(request: Request, dataset: Dataset) -> None:
    """Only one that was never finished."""
    datasets.discard(dataset)


@route("POST", "datasets/<int:pk>/retry/", Role.ADMIN, DatasetOut, 202)
def retry_dataset(request: Request, dataset: Dataset) -> Dataset:
    datasets.start_building(dataset)
    return dataset


@route("GET", "datasets/<int:pk>/files/<slug:name>/", Role.VIEWER, Download)
def download_dataset(request: Request, dataset: Dataset, name: str) -> Any:
    """`name` is a key of the dataset's `files`: xlsx, excel-csv, package, stata or parquet."""
    return pages.download_dataset(request, dataset.pk, name)
