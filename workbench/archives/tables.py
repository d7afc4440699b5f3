"""Any table's rows, out of one database and into another, by what its model says of it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any

import msgspec
from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.models import Field, Model, QuerySet

from annotation.services.sections import batches

Table = type[Model]
Row = dict[str, Any]  # by column

APPS = ("auth", "annotation", "learning", "workbench")
# Django's groups and permissions are not used, and a worker's heartbeat is of the moment.
PASSING = ("auth.group", "auth.permission", "auth.user_", "annotation.worker")
TYPES: dict[str, Any] = {
    "BinaryField": bytes,
    "BooleanField": bool,
    "DateField": date,
    "DateTimeField": datetime,
    "FloatField": float,
    "JSONField": Any,
}
ADAPTED = ("BinaryField", "DateField", "DateTimeField", "JSONField")
PER_STATEMENT = 10_000  # values


def label_of(table: Table) -> str:
    return table._meta.label_lower


def lasting_tables(apps: Apps) -> list[Table]:
    found = apps.get_models(include_auto_created=True)
    return [table for table in found if table._meta.app_label in APPS and not label_of(table).startswith(PASSING)]


def fields_of(table: Table) -> dict[str, Field]:
    return {field.attname: field for field in table._meta.concrete_fields}


def everything(table: Table) -> QuerySet[Any]:
    return table._base_manager.order_by("pk")


def rows_of(rows: QuerySet[Any]) -> Iterator[Row]:
    return rows.values(*fields_of(rows.model)).iterator(200)


def type_of(field: Field) -> Any:
    kind = field.get_internal_type()
    whole = field.is_relation or kind.endswith(("IntegerField", "AutoField"))
    plain = int if whole else TYPES.get(kind, str)
    return plain | None if field.null and plain is not Any else plain


def decoder_of(table: Table) -> msgspec.json.Decoder[Any]:
    columns = [(name, type_of(field)) for name, field in fields_of(table).items()]
    return msgspec.json.Decoder(msgspec.defstruct("Row", columns, forbid_unknown_fields=True))


def insert_rows(table: Table, rows: Iterable[Row]) -> None:
    """Ids and dates go in as they are. Many rows share a statement, since SQLite writes its search index after each."""
    fields = fields_of(table)
    adapted = [(name, field) for name, field in fields.items() if field.get_internal_type() in ADAPTED]
    columns = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields.values())
    places = f"({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        for batch in batches(rows, min(500, PER_STATEMENT // len(fields))):
            for row in batch:
                row.update((name, field.get_db_prep_save(row[name], connection)) for name, field in adapted)
            cursor.execute(
                f"INSERT INTO {table._meta.db_table} ({columns}) VALUES {', '.join([places] * len(batch))}",
                [row[name] for row in batch for name in fields],
            )


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, while others go on saving."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
            try:
                yield
            finally:
                connection.connection.rollback()
