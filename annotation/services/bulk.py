"""Writing many rows, where making a model instance of each would take longer than the database does."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone


def insert(model: type[Model], fields: str, rows: Iterable[Sequence[Any]], *, unless_there: bool = False) -> None:
    """Many rows in one prepared statement, five times as fast as bulk_create. Other fields get their defaults."""
    named: list[Any] = [model._meta.get_field(name) for name in fields.split()]
    rest = [field for field in model._meta.concrete_fields if field not in named and not field.primary_key]
    rest = [field for field in rest if field.has_default() or not field.null]  # sqlite3 is slow to bind None
    defaults = tuple(
        field.get_db_prep_save(
            timezone.now() if getattr(field, "auto_now_add", False) else field.get_default(), connection
        )
        for field in rest
    )
    columns = [connection.ops.quote_name(str(field.column)) for field in (*named, *rest)]
    statement = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        cursor.executemany(statement + " ON CONFLICT DO NOTHING" * unless_there, [(*row, *defaults) for row in rows])


@transaction.atomic
def reserve(model: type[Model], count: int) -> Sequence[int]:
    """Ids for rows that are about to be inserted, so that they can name each other and are written only once."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)", [table, count]
            )
            return [pk for (pk,) in cursor.fetchall()]
        # SQLite has one writer at a time.
        cursor.execute("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [table])
        (first,) = cursor.fetchone()
        cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
        cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, first + count - 1])
        return range(first, first + count)


def update(model: type[Model], fields: str, rows: Sequence[Sequence[Any]]) -> None:
    """Each row ends with its id. bulk_update builds a CASE per column, and is thirty times slower."""
    named: list[Any] = [model._meta.get_field(name) for name in fields.split()]
    assignments = ", ".join(f"{connection.ops.quote_name(field.column)} = %s" for field in named)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", rows)
