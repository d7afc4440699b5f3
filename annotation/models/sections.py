"""Sections, with people's revisions and the machine's suggestions kept apart."""

from functools import cached_property
from typing import ClassVar

import msgspec
from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.documents import Document, Entry
from annotation.models.planning import RowKey
from annotation.models.projects import Project, SectionType
from annotation.text import TaggedText, WordBox

TAGS = msgspec.json.Decoder(TaggedText)
BOXES = msgspec.json.Decoder(list[WordBox])
OFFERED = models.Q(rank__isnull=False, retired=False)


def as_json(value: object) -> str:
    """Tags and boxes are stored as one JSON text each: a row per tag would make a round thirty times slower."""
    return msgspec.json.encode(value).decode()


class State(models.TextChoices):
    NEW = "new", _("New")
    QUEUED = "queued", _("Queued")
    WAITING = "waiting", _("Waiting")
    ACCEPTED = "accepted", _("Accepted")
    VERIFIED = "verified", _("Verified")
    FLAGGED = "flagged", _("Flagged")
    EXCLUDED = "excluded", _("Excluded")


class LiveSections(models.Manager["Section"]):
    def get_queryset(self) -> models.QuerySet["Section"]:
        return super().get_queryset().filter(retired=False)


class Section(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="sections", db_index=False)
    document = models.ForeignKey(Document, models.PROTECT, related_name="sections", db_index=False)
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="sections")
    type = models.ForeignKey(SectionType, models.PROTECT, null=True, related_name="sections", db_index=False)
    position = models.FloatField()  # in the document; fractions make room between two sections
    page = models.PositiveIntegerField(null=True)  # the index of the Page where it starts
    page_number = models.CharField(max_length=40, blank=True)
    # The stretch of its document's pages that it covers, by which a new cut finds it; none where it was imported.
    start = models.BigIntegerField(null=True)
    end = models.BigIntegerField(null=True)
    cut_by_hand = models.BooleanField(default=False)  # a person fixed its ends or its type, and no rule changes them
    moved_by_hand = models.BooleanField(default=False)  # a person said whose it is
    retired = models.BooleanField(default=False)  # split, merged or cut anew; kept for its history
    predecessors = models.ManyToManyField("self", symmetrical=False, related_name="successors")

    state = models.CharField(max_length=10, choices=State, default=State.NEW)
    version = models.PositiveIntegerField(default=0)  # only people raise it, so a round never makes a save stale
    revision = models.ForeignKey("Revision", models.PROTECT, null=True, related_name="+")
    suggestion = models.ForeignKey("Suggestion", models.DO_NOTHING, null=True, related_name="+")
    rank = models.FloatField(null=True)  # lowest is offered for review first; none, not at all
    reason = models.CharField(max_length=30, blank=True)  # a code for why it is offered

    # Copied from the current tags, so that lists need not decode them.
    confidence = models.FloatField(null=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    labels = models.TextField(blank=True)  # ids, each between bars: "|chg-date|currency|"
    failed = models.TextField(blank=True)  # the checks that fail, written likewise

    external_id = models.TextField(blank=True)  # the id in an imported file
    extra = models.JSONField(default=dict, blank=True)  # an imported file's other keys
    doubtful = models.JSONField(default=list, blank=True)  # character ranges that the OCR was unsure of
    heading = models.TextField(blank=True)
    text = models.TextField(blank=True)  # with people's corrections

    objects: ClassVar[LiveSections] = LiveSections()
    with_retired: ClassVar[models.Manager["Section"]] = models.Manager()

    class Meta:
        indexes = [
            # The books' order, with all that lists filter by.
            models.Index(
                fields=["document", "position", "retired", "type", "state", "confidence", "author", "failed", "labels"],
                name="sections_as_printed",
            ),
            models.Index(fields=["document", "start"]),
            # These two let sections be counted without reading the table.
            models.Index(fields=["project", "document", "type", "state", "retired", "reason"]),
            models.Index(fields=["type", "state", "confidence", "retired", "failed"]),
            models.Index(fields=["project", "rank"], condition=OFFERED, name="queue_of_project"),
            models.Index(fields=["type", "rank"], condition=OFFERED, name="queue_of_type"),
        ]

    def __str__(self) -> str:
        return f"{self.heading} {self.pk}"

    @property
    def tagged(self) -> TaggedText:
        """The current tags: a person's if there are any, else the machine's, else none."""
        source = self.revision or self.suggestion
        return self.relabelled(source.tagged) if source else TaggedText(self.text)

    def relabelled(self, tagged: TaggedText) -> TaggedText:
        """Stored tags as they are read today, after any merging of labels."""
        return self.type.tagset.merged(tagged) if self.type else tagged

    @property
    def boxes(self) -> list[WordBox]:
        return BOXES.decode((self.revision or self.first_reading).box_data)


class FirstReading(models.Model):
    """A section as the OCR read it. It never changes, and stands apart to keep the rows that rounds rewrite small."""

    section = RowKey(Section, models.CASCADE, primary_key=True, related_name="first_reading")
    text = models.TextField(blank=True)
    box_data = models.TextField(default="[]")

    def __str__(self) -> str:
        return self.text


class StoredTags(models.Model):
    data = models.TextField()

    class Meta:
        abstract = True

    @cached_property
    def tagged(self) -> TaggedText:
        return TAGS.decode(self.data)


class Suggestion(StoredTags):
    """A machine's tags, with the text that it scored. Superseded ones are pruned unless something cites them."""

    section = models.ForeignKey(Section, models.CASCADE, related_name="suggestions")
    model = models.CharField(max_length=80)

    def __str__(self) -> str:
        return f"{self.model} on section {self.section_id}"


class Revision(StoredTags):
    """A person's work on a section. Append-only: nothing rewrites or removes one."""

    class Origin(models.TextChoices):
        REVIEW = "review", _("Reviewed")
        RESTORE = "restore", _("Restored")
        SETTLED = "settled", _("Settled")
        IMPORT = "import", _("Imported")
        INHERITED = "inherited", _("Inherited")

    section = models.ForeignKey(Section, models.PROTECT, related_name="revisions", db_index=False)
    version = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State)  # verified, flagged, excluded, or queued for another look
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.REVIEW)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    author_name = models.CharField(max_length=150, blank=True)  # outlives the account
    suggestion = models.ForeignKey(Suggestion, models.PROTECT, null=True, related_name="+")  # what the person saw
    reason = models.CharField(max_length=30, blank=True)  # why the section was offered
    note = models.TextField(blank=True)
    box_data = models.TextField(default="[]")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["section", "version"], name="one_revision_per_version")]

    def __str__(self) -> str:
        return f"section {self.section_id}, version {self.version}"


class Audit(models.Model):
    """An accepted section, drawn at random and slipped into review. The result belongs to the accepting model."""

    section = models.ForeignKey(Section, models.CASCADE, related_name="audits")
    suggestion = models.OneToOneField(Suggestion, models.PROTECT, related_name="+")
    revision = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    right = models.BooleanField(null=True)  # unknown until a person has looked

    def __str__(self) -> str:
        return f"audit of section {self.section_id}"
