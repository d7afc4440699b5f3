"""Whether what is stored is whole."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django.apps import apps
from django.core.files.storage import default_storage
from django.db import IntegrityError, connection
from django.db.models import F, Q

from annotation.models import Job, Section
from annotation.models.sections import BOXES, TAGS, StoredTags
from annotation.presets import Label, Shape, preset_names
from annotation.reading.source import PageSource
from annotation.records import Currency
from annotation.sectioning import Rules
from annotation.services.import_plan import Choices
from annotation.services.selection import Selection
from annotation.text import InputError
from workbench.archives.container import digest_of
from workbench.archives.references import files_of, stays_inside
from workbench.archives.tables import Row, Table, everything, label_of, lasting_tables, rows_of, snapshot

SHAPES: dict[str, dict[str, Any]] = {
    "annotation.project": {"rules": Rules, "currencies": list[Currency]},
    "annotation.sectiontype": {"labels": list[Label], "shapes": list[Shape]},
    "annotation.page": {"source": PageSource},
    "annotation.dataset": {"selection": Selection},
    "annotation.import": {"choices": Choices},
}


def fault_in(table: Table, row: Row) -> str:
    """What is wrong with this row by itself, if anything."""
    label = label_of(table)
    try:
        typed = {name: msgspec.convert(row[name], shape) for name, shape in SHAPES.get(label, {}).items()}
        if issubclass(table, StoredTags):
            TAGS.decode(row["data"]).validate()
        BOXES.decode(row.get("box_data", "[]"))
    except (InputError, msgspec.DecodeError) as error:
        return str(error)
    if "source" in typed and not all(map(stays_inside, typed["source"].files)):
        return "it is to be read from outside its document's folder"
    if label == "annotation.project" and row["preset"] not in preset_names():
        return f"there is no preset “{row['preset']}”"
    return ""


def verify() -> Iterator[str]:
    """A line for each fault. People may go on working meanwhile."""
    cited: list[tuple[Table, Any, str, str]] = []
    with snapshot():
        yield from faults_of_database()
        for table in lasting_tables(apps):
            for row in rows_of(everything(table)):
                pk = row[table._meta.pk.attname]
                if fault := fault_in(table, row):
                    yield f"{place(table, pk)}: {fault}."
                cited += [(table, pk, name, checksum_of(row, name)) for name in files_of(table, row)]
        yield from faults_of_sections()
    for table, pk, name, checksum in cited:
        # A file may have gone with its row since the snapshot.
        if (fault := fault_of_file(name, checksum)) and any(
            name in files_of(table, row) for row in list(rows_of(everything(table).filter(pk=pk)))
        ):
            yield f"{place(table, pk)}: the file {name} {fault}."


def place(table: Table, pk: int) -> str:
    return f"{str(table._meta.verbose_name).capitalize()} {pk}"


def faults_of_database() -> Iterator[str]:
    if connection.vendor == "sqlite":  # PostgreSQL checks each page as it reads it, and cannot hold a broken link
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA quick_check")
            yield from [f"The database file is damaged: {line}" for (line,) in cursor.fetchall() if line != "ok"]
        try:
            connection.check_constraints()
        except IntegrityError as error:
            yield str(error)


def faults_of_sections() -> Iterator[str]:
    sections = Section.with_retired.order_by("pk")
    indexing = Job.objects.filter(key__startswith="index:", state__in=[Job.State.PENDING, Job.State.RUNNING])
    faults = {
        "its tags belong to another section": Q(revision__isnull=False) & ~Q(revision__section=F("pk")),
        "a newer revision than its current one exists": Q(revisions__version__gt=F("revision__version")),
        "its text as first read is missing": Q(first_reading=None),
        "it is not in the search index": Q(search_text=None, retired=False)
        & ~Q(project__in=indexing.values("project")),
    }
    for fault, condition in faults.items():
        for pk in sections.filter(condition).values_list("pk", flat=True).distinct():
            yield f"Section {pk}: {fault}."
    for pk, text, revision, suggestion in sections.values_list(
        "pk", "text", "revision__data", "suggestion__data"
    ).iterator(2000):
        try:
            if (data := revision or suggestion) and TAGS.decode(data).text != text:
                yield f"Section {pk}: its tags were made on another text."
        except msgspec.DecodeError:
            continue  # reported with its own row


def checksum_of(row: Row, name: str) -> str:
    """The SHA-256 that uploads and datasets were stored with."""
    return row.get("checksum") or {file["path"]: file["sha256"] for file in row.get("files", {}).values()}.get(name, "")


def fault_of_file(name: str, checksum: str) -> str:
    if not default_storage.exists(name):
        return "is missing"
    if checksum:
        with default_storage.open(name) as file:
            return "" if digest_of(file) == checksum else "has changed since it was stored"
    return "" if default_storage.size(name) else "is empty"
