"""Steering the query planner."""

from typing import Any

from django.db.models import Func


class Unindexed(Func):
    """A column for which SQLite is to use no index. Having no statistics, it takes every index for a narrow one."""

    template = "%(expressions)s"

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="+%(expressions)s", **context)
