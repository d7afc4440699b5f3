"""One project with its history, out of one installation and into another, or into the same one as a copy.

An archive is not trusted. Its rows get new ids and can point only at one another, its files go only into the folders of
those rows, and it carries no role, password or job.
"""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from typing import IO, Any

import msgspec
from django.apps import apps
from django.contrib.auth.models import User
from django.db import DataError, IntegrityError, transaction
from django.db.models import QuerySet

from annotation.models import Job, Membership, Project, Role
from annotation.services import datasets, documents, imports, jobs
from annotation.services.bulk import reserve
from annotation.services.import_plan import Choices
from annotation.services.import_store import index_documents
from annotation.text import InputError
from workbench.accounts import account_named
from workbench.archives.checks import fault_in
from workbench.archives.container import Archive, Manifest, Progress, reading, write_archive
from workbench.archives.references import FOLDERS, IDS, change, files_of, stays_inside, ways_to_files
from workbench.archives.schema import applied_migrations
from workbench.archives.tables import (
    Row,
    Table,
    decoder_of,
    everything,
    fields_of,
    insert_rows,
    label_of,
    lasting_tables,
)

# Rights, work for this installation's workers, and what belongs to one person's sitting.
LEFT_OUT = {"annotation.membership", "annotation.job", "annotation.lease", "annotation.skip", "annotation.draft"}
USER, PROJECT = label_of(User), label_of(Project)


def project_tables() -> dict[Table, str]:
    """The tables whose every row belongs to one project, each with the lookup that leads to it."""
    found: dict[Table, str] = {Project: "pk"}
    candidates = [table for table in lasting_tables(apps) if label_of(table) not in LEFT_OUT]
    while nearest := {
        table: f"{field.name}__{found[field.related_model]}"
        for table in candidates
        for field in fields_of(table).values()
        if table not in found and field.related_model in found and not field.null
    }:
        found |= nearest
    return found


def export_project(project: Project, stream: IO[bytes], progress: Progress = lambda done, total: None) -> Manifest:
    def choose(manifest: Manifest) -> Iterator[QuerySet[Any]]:
        for document in project.documents.all():
            if (job := jobs.latest_job(documents.reading_key(document))) and job.state != Job.State.DONE:
                manifest.unread.append(document.pk)
        for table, lookup in project_tables().items():
            rows = everything(table).filter(**{lookup: project.pk})
            for name, field in fields_of(table).items():
                if field.related_model is User:
                    manifest.people.update(User.objects.filter(pk__in=rows.values(name)).values_list("pk", "username"))
            yield rows

    return write_archive(stream, "project", choose, progress=progress)


def import_project(
    stream: IO[bytes],
    name: str,
    admin: User,
    progress: Progress = lambda done, total: None,
    arrived: Callable[[Project], None] = lambda project: None,
) -> Project:
    """Add the archive's project, whole or not at all. `arrived` is called within the transaction."""
    with reading(stream, name, "project", "Nothing was imported.") as archive, ExitStack() as stack:
        if archive.manifest.migrations != applied_migrations():
            raise InputError("another version of the workbench wrote it. Bring both to the same one, and export again.")
        arrival = Arrival(archive)
        # Rows are checked and files copied first, so that the transaction only has to write.
        spools = {table: stack.enter_context(tempfile.TemporaryFile()) for table in project_tables()}
        for table, spool in spools.items():
            progress(0, 0)
            spool.writelines(msgspec.json.encode(row) + b"\n" for row in arrival.rows(table))
            spool.seek(0)
        try:
            arrival.store_files(progress)
            with transaction.atomic():
                project = arrival.store_rows(spools, admin)
                arrived(project)
        except BaseException as error:
            arrival.delete_files()
            if isinstance(error, DataError | IntegrityError | OverflowError):
                raise InputError(f"the database refuses its rows ({error}).") from None
            raise
    return project


class Arrival:
    """An archive's project under the ids that it will have here."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.files: dict[str, str] = {}  # new names by old
        self.ids: dict[str, dict[int, int]] = {}
        for table in project_tables():
            if not table._meta.pk.is_relation:
                # In the same order: it says which revision, company or model came first.
                old = sorted({row["id"] for row in archive.rows(table)})
                self.ids[label_of(table)] = dict(zip(old, reserve(table, len(old)), strict=True))
        if len(self.ids[PROJECT]) != 1:
            raise InputError("it does not hold exactly one project.")
        self.ids[USER] = {pk: pk for pk in archive.manifest.people}  # accounts are found within the transaction

    def new_id(self, label: str, old: int) -> int:
        if old not in self.ids[label]:
            raise InputError(f"it points at {label} {old}, which is not in the archive")
        return self.ids[label][old]

    def new_loose_id(self, label: str, old: object) -> int:
        """What these name may have been removed since; no row has the id 0."""
        return self.ids.get(label, {}).get(old, 0) if isinstance(old, int) else 0

    def new_name(self, old: object) -> str:
        folder, number, rest = [*str(old).split("/", 2), "", ""][:3]
        if not (folder in FOLDERS and number.isdecimal() and len(number) < 19 and rest and stays_inside(str(old))):
            raise InputError(f"“{old}” is not the name of a project's file")
        return f"{folder}/{self.new_id(FOLDERS[folder], int(number))}/{rest}"

    def rows(self, table: Table) -> Iterator[Row]:
        label = label_of(table)
        links = {
            name: label_of(field.related_model or table)
            for name, field in fields_of(table).items()
            if field.is_relation or field.primary_key
        }
        for line, row in enumerate(self.archive.rows(table), 1):
            try:
                if fault := fault_in(table, row):
                    raise InputError(fault)
                self.files |= {name: self.new_name(name) for name in files_of(table, row)}
                for way in ways_to_files(table):
                    change(row, way, self.new_name)
                for way, target in IDS.get(label, {}).items():
                    change(row, way, partial(self.new_loose_id, target))
                row |= {name: self.new_id(target, row[name]) for name, target in links.items() if row[name] is not None}
            except InputError as error:
                raise InputError(f"{label}, line {line}: {error}.") from None
            yield row

    def store_files(self, progress: Progress) -> None:
        names = sorted(self.files.keys() - self.archive.manifest.missing)
        for done, name in enumerate(names):
            if done % 50 == 0:
                progress(done, len(names))
            self.archive.store(name, self.files[name])

    def delete_files(self) -> None:
        for folder, label in FOLDERS.items():
            for pk in self.ids[label].values():
                documents.delete_folder(f"{folder}/{pk}")

    def store_rows(self, spools: Mapping[Table, IO[bytes]], admin: User) -> Project:
        accounts = {pk: account_named(name).pk for pk, name in self.archive.manifest.people.items()}
        for table, spool in spools.items():
            people = [name for name, field in fields_of(table).items() if field.related_model is User]
            rows = map(msgspec.structs.asdict, map(decoder_of(table).decode, spool))
            insert_rows(table, (row | {name: accounts.get(row[name]) for name in people} for row in rows))
        project = Project.objects.get(pk__in=self.ids[PROJECT].values())
        if Project.objects.filter(name=project.name).count() > 1:
            project.name = f"{project.name[:170]} ({project.pk})"
            project.save(update_fields=["name"])
        Membership.objects.create(project=project, user=admin, role=Role.ADMIN)
        self.resume(project)
        return project

    def resume(self, project: Project) -> None:
        """Ask for the work that was under way, judging by the rows."""
        unread = [self.new_loose_id("annotation.document", pk) for pk in self.archive.manifest.unread]
        for document in project.documents.filter(pk__in=unread):
            documents.start_reading(document)
        if unindexed := set(project.sections.filter(search_text=None).values_list("document", flat=True)):
            key = f"index:project:{project.pk}"
            jobs.enqueue(index_documents, project, key=key, queue="data", documents=sorted(unindexed))
        for dataset in project.datasets.filter(files={}):
            datasets.start_building(dataset)
        for upload in project.imports.filter(result__isnull=True):
            imports.confirm_import(upload, msgspec.convert(upload.choices, Choices), confirmed=False)
