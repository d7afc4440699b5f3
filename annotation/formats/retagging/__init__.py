"""Tags from a table of facts that someone has already keyed in."""

from annotation.formats.retagging.matching import retag_sections
from annotation.formats.retagging.placing import Doubt, Retagged, retag
from annotation.formats.retagging.table import Fact, KnownRow, read_known

__all__ = ["Doubt", "Fact", "KnownRow", "Retagged", "read_known", "retag", "retag_sections"]
