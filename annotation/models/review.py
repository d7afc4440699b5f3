"""Work in progress on the correction screen."""

from django.conf import settings
from django.db import models

from annotation.models.sections import Section, StoredTags, Suggestion


class Lease(models.Model):
    """Keeps a section from other people's queues and from rounds for a while. An expired one refuses no save."""

    section = models.OneToOneField(Section, models.CASCADE, primary_key=True, related_name="lease")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"section {self.section_id} until {self.expires}"


class Draft(StoredTags):
    """One person's unsaved work. It is never trained on or exported."""

    section = models.ForeignKey(Section, models.CASCADE, related_name="drafts")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    based_on = models.PositiveIntegerField()  # the section's version
    suggestion = models.ForeignKey(Suggestion, models.PROTECT, null=True, related_name="+")
    updated = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["section", "user"], name="one_draft_per_person")]

    def __str__(self) -> str:
        return f"draft of section {self.section_id}"


class Skip(models.Model):
    """Keeps a section out of one person's queue for the rest of the sitting. Others are still offered it."""

    section = models.ForeignKey(Section, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["section", "user"], name="one_skip_per_person")]

    def __str__(self) -> str:
        return f"skip of section {self.section_id}"
