"""Noticing that a worker has died, or that a task was lost."""

import logging
from datetime import datetime, timedelta

from django.utils import timezone

from annotation.models import Job, Worker
from annotation.services import jobs

logger = logging.getLogger(__name__)

PATIENCE = 7  # beats, for each attempt so far: a job that is merely slow to beat gets through in the end
RESEND_AFTER = timedelta(seconds=15)


class Watch:
    """A job is dead once its heartbeat has stood still for several of this worker's own.

    Counting beats and not seconds, it takes no job for dead because the database was locked, the disk was full, the
    machine was asleep or another machine's clock is wrong.
    """

    def __init__(self, queues: list[str]) -> None:
        self.queues = queues
        self.silent: dict[tuple[int, int, datetime | None], int] = {}

    def beat(self) -> None:
        now = timezone.now()
        Worker.objects.bulk_create(
            [Worker(queue, now) for queue in self.queues],
            update_conflicts=True,
            unique_fields=["queue"],
            update_fields=["heartbeat"],
        )
        running = jobs.alive().filter(queue__in=self.queues).values_list("pk", "attempt", "heartbeat")
        self.silent = {seen: self.silent.get(seen, -1) + 1 for seen in running}
        for (pk, attempt, heartbeat), beats in self.silent.items():
            dead = Job.objects.filter(pk=pk, attempt=attempt, heartbeat=heartbeat)
            if beats >= PATIENCE * attempt and jobs.abandon(dead):
                logger.warning("Job %s has lost its worker, and is taken up again.", pk)
        waiting = jobs.claimable().filter(queue__in=self.queues)
        for job in waiting.filter(dispatched__lt=now - RESEND_AFTER).order_by("pk"):
            Job.objects.filter(pk=job.pk).update(dispatched=now)
            jobs.dispatch(job)
