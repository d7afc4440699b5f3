"""Other tools' files, in and out."""

from annotation.formats.catalogue import read_sections

__all__ = ["read_sections"]
