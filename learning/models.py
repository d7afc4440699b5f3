"""Rounds, and the models that they train."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models import Section, SectionType


class ModelVersion(models.Model):
    type = models.ForeignKey(SectionType, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    file = models.FileField(max_length=300)
    trained_on = models.PositiveIntegerField(default=0)  # verified sections
    signature = models.CharField(max_length=64, blank=True)  # of what it learned from
    engine = models.CharField(max_length=20, default="crf")
    network = models.BigIntegerField(null=True)  # the NeuralModel that advises it, which may since have been replaced
    may_accept = models.BooleanField(default=False)  # it has enough evidence from this project
    scores = models.JSONField(default=dict)  # a learning.core.metrics.summary
    report = models.JSONField(default=dict)  # a learning.services.reports.Report
    in_use = models.BooleanField(default=False)
    held = models.BooleanField(default=False)  # an admin chose it, so no newer model replaces it
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["type_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["type", "number"], name="one_version_per_number"),
            models.UniqueConstraint(fields=["type"], condition=models.Q(in_use=True), name="one_version_in_use"),
        ]

    def __str__(self) -> str:
        return self.identifier

    @property
    def identifier(self) -> str:
        """The name by which suggestions, audits and datasets know this model."""
        return f"{self.type.key}-{self.number}"


class Round(models.Model):
    class Outcome(models.TextChoices):
        TRAINED = "trained", _("Learned from the verified sections.")
        STARTER = "starter", _("Nothing is verified yet: suggestions come from the starter, and none is accepted.")
        UNCHANGED = "unchanged", _("No new corrections: the model in use scored the sections again.")
        WORSE = "worse", _("The new model was clearly worse, so the previous one stays in use.")
        HELD = "held", _("An admin chose the model in use, so it stays.")
        UNTRAINED = "untrained", _("No verified section has a tag yet, so there was nothing to learn from.")

    type = models.ForeignKey(SectionType, models.CASCADE, related_name="rounds")
    outcome = models.CharField(max_length=10, choices=Outcome)
    version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+")  # the one that scored
    accept_at = models.FloatField()  # above the type's threshold where audits have tightened it
    verified = models.PositiveIntegerField()
    expected_right = models.FloatField(null=True)  # the mean confidence of open sections
    counts = models.JSONField(default=dict)  # sections by state, afterwards
    seconds = models.FloatField()
    finished = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"round of {self.type} at {self.finished}"


class Borrowed(models.Model):
    """Another project's verified sections. They teach as a starter does, and are no evidence for accepting."""

    type = models.OneToOneField(SectionType, models.CASCADE, primary_key=True, related_name="+")
    data = models.TextField()  # a list of annotation.text.TaggedText

    def __str__(self) -> str:
        return f"examples borrowed for {self.type}"


class EngineChoice(models.Model):
    """What goes with a type's engine."""

    type = models.OneToOneField(SectionType, models.CASCADE, primary_key=True, related_name="+")
    encoder = models.CharField(max_length=300, blank=True)
    comparison = models.JSONField(default=list)  # of learning.core.contest.Result, quickest engine first

    def __str__(self) -> str:
        return f"engine of {self.type}"


class NeuralModel(models.Model):
    """A trained network. Only the neural queue loads it; rounds use the scores that it has stored."""

    type = models.ForeignKey(SectionType, models.CASCADE, related_name="networks")
    engine = models.CharField(max_length=20)
    encoder = models.CharField(max_length=300, blank=True)
    file = models.FileField(max_length=300)
    labels = models.JSONField()
    evidence = models.TextField()  # a list of learning.core.evidence.Evidence
    scores = models.JSONField()  # a learning.core.metrics.summary
    trained_on = models.PositiveIntegerField()  # verified sections
    seconds = models.FloatField()
    readings = models.PositiveIntegerField(default=0)  # how often it has caught up with the open sections
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.engine} network of {self.type}"


class StoredScores(models.Model):
    network = models.ForeignKey(NeuralModel, models.CASCADE, related_name="stored")
    section = models.ForeignKey(Section, models.CASCADE, related_name="+")
    fingerprint = models.CharField(max_length=16)  # of the text as it was read
    data = models.BinaryField()  # see learning.engines.neural.advice

    class Meta:
        constraints = [models.UniqueConstraint(fields=["network", "section"], name="one_reading_per_section")]
        indexes = [models.Index(fields=["network", "fingerprint"], name="scores_by_text")]

    def __str__(self) -> str:
        return f"scores of section {self.section_id}"
