from typing import Any

from django.core.management import CommandError

from annotation.management.base import WorkbenchCommand
from workbench.archives.checks import verify
from workbench.archives.schema import require_current_tables


class Command(WorkbenchCommand):
    help = "Check that each tag lies within its text, and that each stored file is there and unchanged."

    def handle(self, *args: Any, **options: Any) -> None:
        require_current_tables()
        count = 0
        for fault in verify():
            self.stdout.write(fault)
            count += 1
        if count:
            raise CommandError(f"Faults found: {count}. A backup from before they arose has what is lost.")
        self.say("No fault was found.")
