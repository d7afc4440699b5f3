"""Companies, across editions."""

from django.db import models

from annotation.models.projects import Project


class Company(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="companies")
    name = models.TextField()

    def __str__(self) -> str:
        return self.name
