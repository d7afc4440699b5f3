"""Files of annotations or known values, from upload through preview to import."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.projects import Project, SectionType


class Import(models.Model):
    class Trust(models.TextChoices):
        FILE = "file", _("As the file says; tags that have no status count as verified")
        VERIFIED = "verified", _("Verified, all of them: a person has checked them")
        REVIEW = "review", _("Not verified: keep them as they are, for a person to check here")
        SUGGESTED = "suggested", _("Not verified: they are a machine’s, and the next round may replace them")

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    name = models.TextField()
    file = models.FileField(max_length=500)
    # Set where the file is a table of known values, to be found in the sections of this type.
    values_for = models.ForeignKey(SectionType, models.CASCADE, null=True, related_name="+")
    choices = models.JSONField(default=dict)  # an annotation.services.import_plan.Choices
    preview = models.JSONField(null=True)  # known once the whole file has been read without a fault
    result = models.JSONField(null=True)  # known once it is imported
    added_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name
