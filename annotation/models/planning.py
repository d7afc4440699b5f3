"""Steering the query planner."""

from typing import Any

from django.db.models import Func, OneToOneField


class Unindexed(Func):
    """A column for which SQLite is to use no index. Having no statistics, it takes every index for a narrow one."""

    template = "%(expressions)s"

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="+%(expressions)s", **context)


class RowKey(OneToOneField):
    """A primary key that is another row's id. SQLite keeps a table in that order only if the type is `integer`."""

    def db_type(self, connection: Any) -> str | None:
        return "integer" if connection.vendor == "sqlite" else super().db_type(connection)
