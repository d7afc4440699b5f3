"""Which migrations a database has had, and its tables as they were then."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from annotation.text import InputError
from workbench.archives.tables import APPS, Table, lasting_tables

Migration = tuple[str, str]


def applied_migrations() -> list[Migration]:
    return sorted(key for key in MigrationRecorder(connection).applied_migrations() if key[0] in APPS)


def tables_after(migrations: list[Migration]) -> list[Table]:
    loader = MigrationLoader(None)
    if unknown := [key for key in migrations if key not in loader.graph.nodes]:
        raise InputError(
            f"the migration {'.'.join(unknown[0])} is of a newer version of the workbench. Upgrade this one."
        )
    return lasting_tables(loader.project_state(migrations).apps) if migrations else []


def migrate_to(migrations: list[Migration]) -> None:
    """Bring the lasting tables exactly this far, and all others up to date."""
    executor = MigrationExecutor(connection)
    graph, done = executor.loader.graph, executor.loader.applied_migrations
    targets = migrations + [key for key in graph.leaf_nodes() if key[0] not in APPS]
    wanted = dict.fromkeys(key for target in targets for key in graph.forwards_plan(target))
    executor.migrate(targets, [(graph.nodes[key], False) for key in wanted if key not in done])


def require_current_tables() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise InputError("The database is empty, or of an older version. Run `workbench start` or `workbench migrate`.")
