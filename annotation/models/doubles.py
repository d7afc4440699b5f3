"""Sections that two people tag, each without seeing the other's work."""

from django.db import models

from annotation.models.sections import Revision, Section


class Pair(models.Model):
    """Once both readings are in they never change, so that agreement is measured on blind work only."""

    section = models.OneToOneField(Section, models.CASCADE, primary_key=True, related_name="pair")
    first = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    second = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    settled = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"two readings of section {self.section_id}"
