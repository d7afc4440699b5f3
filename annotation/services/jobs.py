"""Background jobs that survive their worker.

A job is a function `f(job, **arguments)` that can safely run twice. The task queue only says "look at job 17": the
Job row decides who runs it, so a task that is lost is sent again and one that arrives twice does nothing.
"""

import errno
import logging
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task

from annotation.models import Job, Project, Worker
from annotation.text import InputError

logger = logging.getLogger(__name__)

BEAT_SECONDS = 2
MAX_ATTEMPTS = 5
LEAST_FREE_BYTES = 100 * 2**20
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)

in_hand: list[Job] = []  # what this process is running


class Stopped(Exception):
    """The job was cancelled, or given to another worker."""


def enqueue(function: Callable[..., None], project: Project | None, *, key: str, queue: str, **arguments: Any) -> Job:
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
    try:
        run_job.using(queue_name=job.queue).enqueue(job.pk)
    except Exception as problem:  # what asked for the job is saved, and must not be reported as failed
        logger.warning("Job %s could not be queued (%s). A worker will send it again.", job.key, problem)


def held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt)


def alive() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.RUNNING, heartbeat__isnull=False)


def claimable() -> QuerySet[Job]:
    return Job.objects.filter(Q(state=Job.State.PENDING) | Q(state=Job.State.RUNNING, heartbeat=None))


def abandon(chosen: QuerySet[Job], **more: Any) -> int:
    """Offer running jobs to the next worker, at once."""
    return chosen.update(heartbeat=None, dispatched=LONG_AGO, **more)


def hand_back() -> None:
    """Call this just before the process ends on purpose, which is not to count as one of a job's attempts."""
    for job in in_hand:
        abandon(held(job), attempt=job.attempt - 1)


def claim(job_id: int) -> Job | None:
    try:
        with transaction.atomic():
            mine = claimable().filter(pk=job_id)
            won = mine.update(state=Job.State.RUNNING, attempt=F("attempt") + 1, heartbeat=timezone.now())
            return Job.objects.get(pk=job_id) if won else None
    except IntegrityError:
        return None  # another job with this key is running, and will dispatch this one when it ends


def may_pass(problem: Exception) -> bool:
    """Whether the disk is full, or the database or storage out of reach: no fault of the work that met with it."""
    full = isinstance(problem, OSError) and problem.errno in (errno.ENOSPC, errno.EDQUOT)
    # By name, since the S3 library is optional.
    offline = any(kind.__name__ in ("ConnectionError", "HTTPClientError") for kind in type(problem).__mro__)
    return full or offline or isinstance(problem, OperationalError | InterfaceError)


def short_of_space() -> bool:
    """Tesseract and crfsuite do not say when their temporary files fill the disk: they only fail."""
    return shutil.disk_usage(tempfile.gettempdir()).free < LEAST_FREE_BYTES


@task(queue_name="data")
def run_job(job_id: int) -> None:
    job = claim(job_id)
    if job is None:
        return
    state, error, began = Job.State.DONE, "", time.monotonic()
    logger.info("Job %s (%s) starts, attempt %s.", job.pk, job.key, job.attempt)
    in_hand.append(job)
    try:
        if job.attempt > MAX_ATTEMPTS:
            raise InputError(f"The worker died {MAX_ATTEMPTS} times on this job. It may need more memory.")
        with repeating(lambda: held(job).update(heartbeat=timezone.now())):
            import_string(job.function)(job, **job.arguments)
    except Stopped:
        pass
    except Exception as problem:
        if (may_pass(problem) or short_of_space()) and job.attempt < MAX_ATTEMPTS:
            logger.warning("Job %s (%s) will be tried again: %s", job.pk, job.key, problem)
            return  # its heartbeat has stopped, as if its worker had died
        state, error = Job.State.FAILED, str(problem)
        if not isinstance(problem, InputError):
            logger.exception("Job %s (%s) failed", job.pk, job.key)
            error = f"{type(problem).__name__}: {error}"
    finally:
        in_hand.remove(job)
    outcome = state if held(job).update(state=state, error=error) else "stopped"
    logger.info("Job %s (%s): %s after %.1f s. %s", job.pk, job.key, outcome, time.monotonic() - began, error)
    for waiting in Job.objects.filter(key=job.key, state=Job.State.PENDING):
        dispatch(waiting)


def run_pending() -> None:
    """Do the waiting jobs, and those that they ask for, here and now."""
    last = 0
    while job := Job.objects.filter(state=Job.State.PENDING, pk__gt=last).order_by("pk").first():
        run_job.call(job.pk)
        last = job.pk


def lacks_worker(job: Job) -> bool:
    return job.active and job.queue not in served_queues()


def served_queues() -> set[str]:
    lately = timezone.now() - timedelta(seconds=4 * BEAT_SECONDS)
    return set(Worker.objects.filter(heartbeat__gte=lately).values_list("queue", flat=True))


@contextmanager
def repeating(action: Callable[[], object]) -> Iterator[None]:
    """Run `action` every few seconds on a thread of its own, while the block lasts."""
    over = threading.Event()

    def repeat() -> None:
        while not over.wait(BEAT_SECONDS):
            try:
                action()
            except Exception as problem:
                logger.warning("A heartbeat was lost: %s", problem)
                connection.close()
        connection.close()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        over.set()
