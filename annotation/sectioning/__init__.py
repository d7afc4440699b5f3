"""Pages to company entries to sections."""

from annotation.sectioning.book import cut, outline, plain_text
from annotation.sectioning.entry import CutEntry, CutSection
from annotation.sectioning.rules import Rules, load_rules

__all__ = ["CutEntry", "CutSection", "Rules", "cut", "load_rules", "outline", "plain_text"]
