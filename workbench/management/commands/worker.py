import os
import signal
import sys
import threading
import time
from argparse import SUPPRESS, ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import close_old_connections
from django_tasks.signals import task_started
from django_tasks_db.models import DBTaskResult

from annotation.management.base import WorkbenchCommand
from annotation.services import jobs
from annotation.services.watch import Watch
from workbench.supervisor import workers


class Command(WorkbenchCommand):
    help = "Do background work, with a process for each queue, until Ctrl-C. `start` runs its own workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", action="append", choices=settings.QUEUES, help="default: all of them")
        parser.add_argument("--until-eof", action="store_true", help=SUPPRESS)  # be one of those processes

    def handle(self, *args: Any, **options: Any) -> None:
        queues = options["queue"] or settings.QUEUES
        if options["until_eof"]:
            work(queues)
            return
        from workbench.archives.schema import require_current_tables

        require_current_tables()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with suppress(KeyboardInterrupt), workers(queues):
            self.say(f"Working on: {', '.join(queues)}. Ctrl-C stops it.")
            while True:
                time.sleep(60)


def work(queues: list[str]) -> None:
    # Windows holds up whatever touches standard input while a thread reads it, such as the loading of NumPy.
    parent = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    threading.Thread(target=end_with, args=[parent], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # pages answer first
    watch = Watch(queues)

    def beat() -> None:
        watch.beat()
        # The library keeps a row for every task that it ever ran; what became of the work is in Job.
        if not settings.REDIS_URL and (over := DBTaskResult.objects.finished().filter(queue_name__in=queues)).exists():
            over.delete()

    beat()
    with jobs.repeating(beat):
        if settings.REDIS_URL:
            task_started.connect(lambda **_: close_old_connections(), weak=False)
            # No fork for each job, which would load its libraries and models anew.
            kinds = {"worker_class": "rq.worker.SimpleWorker", "job_class": "django_tasks_rq.Job"}
            call_command("rqworker", *queues, verbosity=0, **kinds)
        else:
            call_command("db_worker", queue_name=",".join(queues), interval=0.2, startup_delay=False, verbosity=0)


def end_with(pipe: int) -> None:
    """The pipe closes however the parent ends, on every system. A job cut short here is taken up again."""
    os.read(pipe, 1)
    # On a thread, since this process's own job may hold the database's lock.
    handing = threading.Thread(target=jobs.hand_back, daemon=True)
    handing.start()
    handing.join(1)
    os._exit(0)
