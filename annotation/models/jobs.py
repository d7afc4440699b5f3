"""Background work, and the workers that do it."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.projects import Project


class Job(models.Model):
    class State(models.TextChoices):
        PENDING = "pending", _("Waiting to start")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="jobs")  # none while it imports one
    key = models.CharField(max_length=100, db_index=True)  # what it works on; one job per key runs at a time
    queue = models.CharField(max_length=20)
    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    dispatched = models.DateTimeField(auto_now_add=True)
    heartbeat = models.DateTimeField(null=True)  # none on a running job: its worker is gone

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key", "state"], condition=models.Q(state__in=["pending", "running"]), name="one_job_per_key"
            )
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def active(self) -> bool:
        return self.state in (self.State.PENDING, self.State.RUNNING)


class Worker(models.Model):
    """When a queue last had a living worker."""

    queue = models.CharField(max_length=20, primary_key=True)
    heartbeat = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue
