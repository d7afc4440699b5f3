from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.base import WorkbenchCommand
from annotation.services.projects import find_project
from workbench.archives.container import new_file
from workbench.archives.projects import export_project
from workbench.archives.schema import require_current_tables


class Command(WorkbenchCommand):
    help = "Write one project, with its files, models and history, into a ZIP for `import_project`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", help="its name or number")
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        require_current_tables()
        project = find_project(options["project"])
        with new_file(options["file"]) as stream:
            manifest = export_project(project, stream)
        for name in manifest.missing:
            self.say(f"The stored file {name} is missing, and so is not in the archive.")
        self.stdout.write(str(options["file"]))
