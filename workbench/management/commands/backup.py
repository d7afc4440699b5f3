import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotation.management.base import WorkbenchCommand
from workbench.archives.backups import back_up, default_path


class Command(WorkbenchCommand):
    help = "Write all accounts, projects and files into one ZIP. The workbench may go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", help="a new file, or a folder; default: in the data folder")

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["file"] or default_path("backup"))
        if path.is_dir() or (options["file"] or "").endswith(("/", os.sep)):
            path /= default_path("backup").name
        manifest = back_up(path)
        self.stdout.write(str(path))
        if manifest.missing:
            lost = f"{len(manifest.missing)} stored files are missing, such as {manifest.missing[0]}"
            raise CommandError(f"All else is in the backup, but {lost}. `workbench verify` lists them.")
