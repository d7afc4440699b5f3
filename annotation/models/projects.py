"""Projects, who works on them, and what they tag."""

from functools import cached_property

import msgspec
from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.presets import TagSet
from annotation.records import Currency
from annotation.wording import worded, worded_text

SHARE = [MinValueValidator(0), MaxValueValidator(1)]
LINKERS = {"link-tag": _("As learned from corrections"), "minimum-distance": _("By nearness in the text")}


class Project(models.Model):
    name = models.CharField(_("name"), max_length=200)
    preset = models.CharField(max_length=50)
    rules = models.JSONField(default=dict)  # an annotation.sectioning.Rules
    currencies = models.JSONField(default=list, blank=True)  # empty: the default list
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def units(self) -> tuple[Currency, ...]:
        return msgspec.convert(self.currencies, tuple[Currency, ...])


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = 1, _("Viewer")
    HISTORIAN = 2, _("Historian")
    ADMIN = 3, _("Admin")


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(_("role"), choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class SectionType(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="types")
    key = models.SlugField(max_length=60)  # permanent, as in the rules and in files
    title = models.CharField(_("title"), max_length=100)
    labels = models.JSONField(default=list, blank=True)  # of annotation.presets.Label
    shapes = models.JSONField(default=list, blank=True)  # of annotation.presets.Shape
    starter = models.CharField(max_length=50, blank=True)  # the preset that it came from, if any
    engine = models.CharField(max_length=20, default="crf")
    accept_at = models.FloatField(_("accept from this confidence"), default=0.9, validators=SHARE)
    queue_below = models.FloatField(_("queue under this confidence"), default=0.5, validators=SHARE)
    round_every = models.PositiveIntegerField(_("corrections between rounds"), default=3)  # 0: only when asked
    audit_share = models.FloatField(_("share of accepted sections to audit"), default=0.03, validators=SHARE)
    double_share = models.FloatField(_("share of sections for two people"), default=0, validators=SHARE)
    train_on_accepted = models.BooleanField(_("also learn from accepted sections"), default=False)
    linker = models.CharField(_("join tags into records"), max_length=20, choices=LINKERS, default="link-tag")
    corrections_since_round = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["project", "key"], name="one_type_per_key"),
            models.CheckConstraint(
                condition=models.Q(queue_below__lte=models.F("accept_at")),
                name="thresholds_in_order",
                violation_error_message=_("The threshold for queueing cannot be above the one for accepting."),
            ),
        ]

    def __str__(self) -> str:
        """The title in the reader's language."""
        return worded_text(self.key, self.title)

    @cached_property
    def tagset(self) -> TagSet:
        shared = {name: getattr(self, name) for name in TagSet.__struct_fields__}
        return msgspec.convert(shared | {"id": self.key}, TagSet)

    @property
    def worded(self) -> TagSet:
        """The tag set in the reader's language, to show and never to store."""
        return worded(self.tagset)
