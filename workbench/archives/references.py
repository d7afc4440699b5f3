"""What rows point at that their models do not declare: files, and ids inside other values."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PureWindowsPath
from typing import Any

from django.db.models import FileField

from annotation.models import Import
from annotation.services.imports import staged_name
from workbench.archives.tables import Row, Table, fields_of, label_of

SECTION, DOCUMENT, TYPE = "annotation.section", "annotation.document", "annotation.sectiontype"
EACH = "*"  # every item of a list, or every value of an object

# Every stored file is named `folder/id/…`, with the id of a row of this table.
FOLDERS = {"documents": DOCUMENT, "imports": "annotation.import", "datasets": "annotation.dataset", "models": TYPE}
# By table: the way from a row to an id, and the table whose id it is.
IDS = {
    DOCUMENT: {"held.*": SECTION},
    "annotation.dataset": {"selection.types.*": TYPE, "selection.documents.*": DOCUMENT},
    "annotation.import": {"result.documents.*": DOCUMENT},
    "annotation.page": {"taken_by": "annotation.job"},
    "learning.modelversion": {
        "network": "learning.neuralmodel",
        "report.labels.*.newest.*.section": SECTION,
        "report.shapes.*.newest.*.section": SECTION,
        "report.disputes.*.section": SECTION,
    },
}


def places(value: Any, way: str) -> Iterator[tuple[Any, Any]]:
    """Each container and key at the end of this way that holds something."""
    step, _, rest = way.partition(".")
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys if step == EACH else [step] * (isinstance(value, dict) and step in value):
        if rest:
            yield from places(value[key], rest)
        elif value[key]:
            yield value, key


def change(row: Row, way: str, how: Callable[[Any], Any]) -> None:
    for holder, key in places(row, way):
        holder[key] = how(holder[key])


@cache
def ways_to_files(table: Table) -> list[str]:
    declared = [name for name, field in fields_of(table).items() if isinstance(field, FileField)]
    return declared + ["files.*.path"] * (label_of(table) == "annotation.dataset")


def files_of(table: Table, row: Row) -> list[str]:
    names = [holder[key] for way in ways_to_files(table) for holder, key in places(row, way)]
    if label_of(table) == "annotation.import" and row["preview"] is not None and row["result"] is None:
        names.append(staged_name(Import(pk=row["id"])))
    return names


def stays_inside(name: str) -> bool:
    """Whether this path stays in the folder that it starts from, on any system."""
    path = PureWindowsPath(name)
    return not (path.anchor or ".." in path.parts or "\0" in name)
