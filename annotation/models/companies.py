"""Companies, across editions."""

from django.db import models

from annotation.models.projects import Project


class Company(models.Model):
    """Its number is permanent. Each entry is issued one; joined entries use the oldest, until they are split."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="companies")
    name = models.TextField()  # as the latest edition prints it
    origin = models.OneToOneField("Entry", models.SET_NULL, null=True, related_name="own_company")
    spellings = models.TextField(blank=True)  # all its names, folded for searching
    disagreements = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["project", "spellings"]), models.Index(fields=["project", "disagreements"])]

    def __str__(self) -> str:
        return self.name


class Match(models.Model):
    """Two entries that may be one company, and what a person made of that."""

    class State(models.TextChoices):
        PROPOSED = "proposed"
        CONFIRMED = "confirmed"
        REFUSED = "refused"

    project = models.ForeignKey(Project, models.CASCADE, related_name="matches")
    earlier = models.ForeignKey("Entry", models.CASCADE, related_name="+", db_index=False)
    later = models.ForeignKey("Entry", models.CASCADE, related_name="+")
    likeness = models.FloatField(default=0)
    clear = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED)
    decided_by = models.CharField(max_length=150, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["earlier", "later"], name="one_match_per_pair")]
        indexes = [models.Index(fields=["project", "clear", "-likeness"])]  # as the page lists them

    def __str__(self) -> str:
        return f"entries {self.earlier_id} and {self.later_id}"
