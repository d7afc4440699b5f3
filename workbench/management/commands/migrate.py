import sys
from typing import Any

from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import connection
from django.db.models.signals import pre_migrate

from annotation.text import InputError

LOCK = 0x59574231  # any number that no other program on the database uses


class Command(migrate.Command):
    help = "Bring the database up to date. If it holds data, a backup is written first."

    def handle(self, *args: Any, **options: Any) -> None:
        pre_migrate.connect(back_up_first)
        try:
            if connection.vendor == "postgresql":  # several machines may start at once
                connection.cursor().execute("SELECT pg_advisory_lock(%s)", [LOCK])
            super().handle(*args, **options)
        finally:
            pre_migrate.disconnect(back_up_first)
            if connection.vendor == "postgresql" and connection.connection and connection.is_usable():
                connection.cursor().execute("SELECT pg_advisory_unlock(%s)", [LOCK])


def back_up_first(plan: list[Any], **_: Any) -> None:
    pre_migrate.disconnect(back_up_first)  # the signal comes once for each app
    if plan:
        from workbench.archives.backups import back_up_before_migrating

        try:
            path = back_up_before_migrating()
        except (InputError, OSError) as error:
            raise CommandError(f"Nothing was migrated, since no backup could be written first: {error}") from None
        if path:
            print(f"The database is about to be upgraded. Its backup is {path}.", file=sys.stderr)
