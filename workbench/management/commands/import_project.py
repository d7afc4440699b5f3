from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError

from annotation.management.base import WorkbenchCommand
from workbench.accounts import find_account
from workbench.archives.projects import import_project
from workbench.archives.schema import require_current_tables


class Command(WorkbenchCommand):
    help = "Add the project that `export_project` wrote, as a new project, and print its number."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--admin", help="the user who is to be its admin; default: the first site administrator")

    def handle(self, *args: Any, **options: Any) -> None:
        require_current_tables()
        owners = User.objects.filter(is_superuser=True, is_active=True).order_by("pk")
        admin = find_account(options["admin"]) if options["admin"] else owners.first()
        if admin is None:
            raise CommandError("There is no account yet. Make one with `workbench account admin --site-admin`.")
        with options["file"].open("rb") as stream:
            project = import_project(stream, str(options["file"]), admin)
        self.say(f"Imported “{project}”. Its only member is {admin}; add the others on its People page.")
        self.stdout.write(str(project.pk))
