"""What searches look through."""

from django.db import models

from annotation.models.planning import RowKey
from annotation.models.sections import Section


class SearchText(models.Model):
    """A section's company, heading and text, folded. It stands apart so that rounds never touch its index."""

    section = RowKey(Section, models.CASCADE, primary_key=True, related_name="search_text")
    folded = models.TextField()

    def __str__(self) -> str:
        return self.folded
