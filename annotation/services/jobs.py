"""Background jobs that survive their worker.

A job is a function `f(job, **arguments)` that can safely run twice. The task queue only says "look at job 17": the
Job row decides who runs it, so a task that is lost is sent again and one that arrives twice does nothing.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task

from annotation.models import Job, Project, Worker
from annotation.text import InputError

logger = logging.getLogger(__name__)

BEAT_SECONDS = 2
DEAD_AFTER = timedelta(seconds=15)
MAX_ATTEMPTS = 5


class Stopped(Exception):
    """The job was cancelled, or given to another worker."""


def enqueue(function: Callable[..., None], project: Project, *, key: str, queue: str, **arguments: Any) -> Job:
    """Ask for a job. While one with this key still waits to start, that one serves."""
    path = f"{function.__module__}.{function.__name__}"
    job, created = Job.objects.get_or_create(
        key=key,
        state=Job.State.PENDING,
        defaults={"project": project, "queue": queue, "function": path, "arguments": arguments},
    )
    if created:
        transaction.on_commit(partial(dispatch, job))
    return job


def latest_job(key: str) -> Job | None:
    return Job.objects.filter(key=key).order_by("-id").first()


def cancel(key: str) -> None:
    """A running job stops at its next report, and keeps what it has done."""
    Job.objects.filter(key=key, state__in=[Job.State.PENDING, Job.State.RUNNING]).update(state=Job.State.CANCELLED)


def report(job: Job, done: int, total: int) -> None:
    """Show progress, or raise Stopped if the job is no longer this worker's to do."""
    if not held(job).update(done=done, total=total, heartbeat=timezone.now()):
        raise Stopped


def dispatch(job: Job) -> None:
    run_job.using(queue_name=job.queue).enqueue(job.pk)


def held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt)


def claimable() -> QuerySet[Job]:
    abandoned = Q(state=Job.State.RUNNING, heartbeat__lt=timezone.now() - DEAD_AFTER)
    return Job.objects.filter(Q(state=Job.State.PENDING) | abandoned)


def claim(job_id: int) -> Job | None:
    try:
        with transaction.atomic():
            mine = claimable().filter(pk=job_id)
            won = mine.update(state=Job.State.RUNNING, attempt=F("attempt") + 1, heartbeat=timezone.now())
            return Job.objects.get(pk=job_id) if won else None
    except IntegrityError:
        return None  # another job with this key is running, and will dispatch this one when it ends


@task(queue_name="data")
def run_job(job_id: int) -> None:
    job = claim(job_id)
    if job is None:
        return
    state, error = Job.State.DONE, ""
    try:
        if job.attempt > MAX_ATTEMPTS:
            raise InputError(f"The worker died {MAX_ATTEMPTS} times on this job. It may need more memory.")
        with repeating(lambda: held(job).update(heartbeat=timezone.now())):
            import_string(job.function)(job, **job.arguments)
    except Stopped:
        pass
    except InputError as problem:
        state, error = Job.State.FAILED, str(problem)
    except Exception as problem:
        logger.exception("Job %s failed", job.key)
        state, error = Job.State.FAILED, f"{type(problem).__name__}: {problem}"
    held(job).update(state=state, error=error)
    for waiting in Job.objects.filter(key=job.key, state=Job.State.PENDING):
        dispatch(waiting)


def run_pending() -> None:
    """Do the waiting jobs, and those that they ask for, here and now."""
    last = 0
    while job := Job.objects.filter(state=Job.State.PENDING, pk__gt=last).order_by("pk").first():
        run_job.call(job.pk)
        last = job.pk


def keep_watch(queues: list[str]) -> None:
    """Say that these queues have a worker, and send again the jobs whose worker or task has vanished."""
    now = timezone.now()
    Worker.objects.bulk_create(
        [Worker(queue, now) for queue in queues],
        update_conflicts=True,
        unique_fields=["queue"],
        update_fields=["heartbeat"],
    )
    for job in claimable().filter(queue__in=queues, dispatched__lt=now - DEAD_AFTER):
        Job.objects.filter(pk=job.pk).update(dispatched=now)
        dispatch(job)


def lacks_worker(job: Job) -> bool:
    alive = Worker.objects.filter(queue=job.queue, heartbeat__gte=timezone.now() - timedelta(seconds=4 * BEAT_SECONDS))
    return job.active and not alive.exists()


@contextmanager
def repeating(action: Callable[[], object]) -> Iterator[None]:
    """Run `action` every few seconds on a thread of its own, while the block lasts."""
    over = threading.Event()

    def repeat() -> None:
        while not over.wait(BEAT_SECONDS):
            try:
                action()
            except DatabaseError:
                logger.exception("A heartbeat was lost")
                connection.close()
        connection.close()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        over.set()
