import os
import sys
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command

from annotation.management.base import WorkbenchCommand
from annotation.services import jobs


class Command(WorkbenchCommand):
    help = "Do background work: reading, rounds, imports and exports. `start` runs its own workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", action="append", choices=settings.QUEUES, help="default: all of them")
        parser.add_argument("--until-eof", action="store_true", help="end when standard input closes")

    def handle(self, *args: Any, **options: Any) -> None:
        queues = options["queue"] or settings.QUEUES
        if options["until_eof"]:
            threading.Thread(target=end_with_input, daemon=True).start()
        if hasattr(os, "nice"):
            os.nice(10)  # pages answer first
        jobs.keep_watch(queues)
        with jobs.repeating(lambda: jobs.keep_watch(queues)):
            call_command("db_worker", queue_name=",".join(queues), interval=0.2, startup_delay=False, verbosity=0)


def end_with_input() -> None:
    """The pipe closes however the parent ends, on every system. A job cut short here is taken up again."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
