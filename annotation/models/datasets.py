"""Frozen versions of a project's data."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.projects import Project


class Dataset(models.Model):
    """Stored files, and what was true when they were written. Nothing changes once `files` is set."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="datasets")
    name = models.CharField(_("name"), max_length=100)
    selection = models.JSONField()  # an annotation.services.selection.Selection
    author_name = models.CharField(max_length=150)
    created = models.DateTimeField(auto_now_add=True)
    summary = models.JSONField(default=dict)  # counts and audits, for its page
    files = models.JSONField(default=dict)  # format → path in the storage, size and SHA-256

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_dataset_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def job_key(self) -> str:
        return f"dataset:{self.pk}"
