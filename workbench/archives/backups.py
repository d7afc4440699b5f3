"""A whole installation into one file, and back into either database."""

from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.utils import timezone

from annotation.services.bulk import reserve
from annotation.text import InputError
from workbench.archives.container import Manifest, new_file, reading, write_archive
from workbench.archives.references import FOLDERS
from workbench.archives.schema import applied_migrations, migrate_to, tables_after
from workbench.archives.tables import Table, everything, insert_rows, label_of


def default_path(occasion: str) -> Path:
    folder = settings.DATA / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"


def back_up(path: Path, *, with_files: bool = True) -> Manifest:
    """The tables are read as the database has them, so this also works before an upgrade has migrated it."""
    tables = tables_after(applied_migrations())
    if not holds_data(tables):
        raise InputError(f"The database is empty. Is {settings.DATA} the right data folder?")
    with new_file(path) as stream:
        return write_archive(stream, "backup", lambda _: map(everything, tables), with_files=with_files)


def back_up_before_migrating() -> Path | None:
    """Without the files, which no migration touches."""
    if not holds_data(tables_after(applied_migrations())):
        return None
    path = default_path("before-migration")
    back_up(path, with_files=False)
    return path


def holds_data(tables: list[Table]) -> bool:
    return any(everything(table).exists() for table in tables)


def restore(path: Path) -> Manifest:
    present = applied_migrations()
    if holds_data(tables_after(present)):
        raise InputError(
            "This database holds data, which a restore never overwrites. "
            "Point WORKBENCH_DATA at a new folder, or DATABASE_URL at an empty database."
        )
    with path.open("rb") as stream, reading(stream, str(path), "backup", "Nothing was restored.") as archive:
        migrations = archive.manifest.migrations
        tables = tables_after(migrations)
        if not set(present) <= set(migrations):
            raise InputError("it is of an older version, and so needs a database that has no tables yet.")
        migrate_to(migrations)
        # The files first: a restore that is cut short leaves the database empty, and can be run again.
        for name in archive.files:
            archive.store(name, name)
        with transaction.atomic(), connection.cursor() as cursor:
            for table in tables:
                try:
                    insert_rows(table, archive.rows(table))
                except (DataError, IntegrityError) as error:
                    raise InputError(f"this database refuses a row of {label_of(table)} ({error}).") from None
            for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                cursor.execute(statement)
            pass_over_used_folders(tables)
    call_command("migrate", verbosity=0, skip_checks=True)
    return archive.manifest


def pass_over_used_folders(tables: list[Table]) -> None:
    """The storage may be newer than the backup. A new document must not get the number, and files, of a lost one."""
    by_label = {label_of(table): table for table in tables}
    for folder, label in FOLDERS.items():
        with suppress(FileNotFoundError):
            used = max((int(name) for name in default_storage.listdir(folder)[0] if name.isdecimal()), default=0)
            last = everything(by_label[label]).values_list("pk", flat=True).last() or 0
            reserve(by_label[label], max(used - last, 0))
