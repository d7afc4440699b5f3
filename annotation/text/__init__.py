"""Text with tags and records: the values that every other part passes around."""

from annotation.text.errors import InputError
from annotation.text.markup import tagged
from annotation.text.section import SectionData, WordBox
from annotation.text.spans import Record, Span, TaggedText

__all__ = ["InputError", "Record", "SectionData", "Span", "TaggedText", "WordBox", "tagged"]
