"""Documents as uploaded and read."""

import msgspec
from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.companies import Company
from annotation.models.projects import Project
from annotation.presets import LANGUAGES
from annotation.reading import page as reading


class Document(models.Model):
    """One edition of a book, or any batch of files with one title, year and language."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="documents")
    title = models.CharField(_("title"), max_length=300)
    year = models.PositiveSmallIntegerField(
        _("edition year"), null=True, blank=True, validators=[MinValueValidator(1600), MaxValueValidator(2200)]
    )
    language = models.CharField(_("language"), max_length=20, choices=LANGUAGES, blank=True)
    fresh_ocr = models.BooleanField(_("read scanned PDFs afresh, even where they carry text"), default=False)
    problems = models.JSONField(default=list, blank=True)  # one message per file that could not be used
    held = models.JSONField(default=list, blank=True)  # sections that new rules would change, but for people's work
    added_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title

    @property
    def edition(self) -> str:
        """The title with the year, since editions share their title."""
        return self.title if not self.year or str(self.year) in self.title else f"{self.title} {self.year}"

    @property
    def pages_with_tables(self) -> models.QuerySet["Page"]:
        return self.pages.filter(data__contains='"tables":[{')  # quotes within a page's words are escaped


class SourceFile(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="files")
    name = models.TextField()
    file = models.FileField(max_length=500)
    checksum = models.CharField(max_length=64, db_index=True)

    def __str__(self) -> str:
        return self.name


class Page(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="pages")
    index = models.PositiveIntegerField()  # its place in the document, from 0
    name = models.TextField()
    source = models.JSONField()  # an annotation.reading.PageSource
    read = models.BooleanField(default=False)
    taken_by = models.BigIntegerField(null=True, blank=True)  # the Job that is reading it
    error = models.TextField(blank=True)
    number = models.CharField(max_length=40, blank=True)  # as printed
    width = models.PositiveIntegerField(default=0)  # of the coordinates that boxes use; the image may be scaled
    height = models.PositiveIntegerField(default=0)
    image = models.FileField(blank=True)
    data = models.TextField(blank=True)

    class Meta:
        ordering = ["document_id", "index"]
        constraints = [models.UniqueConstraint(fields=["document", "index"], name="one_page_per_place")]

    def __str__(self) -> str:
        return self.name

    @property
    def content(self) -> reading.Page:
        """The page as first read; blank where reading failed, so that later pages keep their places."""
        return msgspec.json.decode(self.data, type=reading.Page) if self.data else reading.Page([], gap=True)


class Entry(models.Model):
    """What one edition prints about one company."""

    class Kind(models.TextChoices):
        COMPANY = "company", _("Company")
        ALIAS = "alias", _("Cross-reference")
        UNASSIGNED = "unassigned", _("Unassigned text")

    document = models.ForeignKey(Document, models.PROTECT, related_name="entries", db_index=False)
    company = models.ForeignKey(Company, models.SET_NULL, null=True, blank=True, related_name="entries", db_index=False)
    position = models.FloatField()  # fractions make room between two entries
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.COMPANY)
    name = models.TextField(blank=True)
    name_as_read = models.TextField(blank=True)  # differs from `name` once a person has fixed it
    details = models.JSONField(default=dict, blank=True)
    page = models.PositiveIntegerField(null=True, blank=True)  # a Page's index
    page_number = models.CharField(max_length=40, blank=True)
    retired = models.BooleanField(default=False)  # replaced, and kept for the history of its sections

    class Meta:
        ordering = ["document_id", "position"]
        indexes = [models.Index(fields=["document", "position"]), models.Index(fields=["company", "kind", "retired"])]

    def __str__(self) -> str:
        return self.name
