"""Other tools' files, in and out."""

from annotation.formats.catalogue import holds_sections, read_sections

__all__ = ["holds_sections", "read_sections"]
