from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import call_command

from annotation.management.base import WorkbenchCommand
from workbench.archives.backups import restore


class Command(WorkbenchCommand):
    help = "Fill an empty installation, on SQLite or PostgreSQL, from a backup of either; then verify it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        manifest = restore(options["file"])
        self.say(f"Restored {sum(manifest.rows.values()):,} rows and {manifest.files:,} files, of {manifest.created}.")
        call_command("verify", stdout=self.stdout)
