"""What a section type tags, and which tags make up its records."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from annotation.text import TaggedText

Kind = Literal["amount", "date", "currency", "duration", "count", "text"]

LANGUAGES = {"fr": "Français", "de": "Deutsch", "de-fraktur": "Deutsch (Fraktur)", "en": "English", "zh": "中文"}


def tells_of_personnel(labels: Collection[str]) -> bool:
    """Whether these are the labels of personnel changes, which have rules and an export of their own."""
    return "leaver-name" in labels or "successor-name" in labels


class Label(Struct, frozen=True, omit_defaults=True):
    id: str  # permanent: tags store it, so a label can be renamed freely
    kind: Kind = "text"
    title: str = ""
    key: str = ""  # one lower-case letter or digit on the correction screen
    guideline: str = ""
    examples: tuple[str, ...] = ()  # in the notation of `annotation.text.tagged`
    retired: bool = False  # no longer offered; existing tags stay
    merged_into: str = ""  # existing tags are read as this label


class Shape(Struct, frozen=True, omit_defaults=True):
    """A kind of record: one row of a table, with a column per label."""

    id: str
    labels: tuple[str, ...]
    title: str = ""
    attributes: dict[str, tuple[str, ...]] = {}  # name → the values that a person may choose


class TagSet(Struct, frozen=True, omit_defaults=True):
    """A section type's labels, record shapes and thresholds. A type without labels is cut and kept, but not tagged."""

    id: str
    title: str = ""
    labels: tuple[Label, ...] = ()
    shapes: tuple[Shape, ...] = ()
    starter: str = ""  # the preset whose examples teach it before anyone has corrected a section
    engine: str = "crf"
    accept_at: float = 0.9
    queue_below: float = 0.5

    @property
    def kinds(self) -> dict[str, Kind]:
        return {label.id: label.kind for label in self.labels}

    @property
    def titles(self) -> dict[str, str]:
        return {label.id: label.title or label.id for label in self.labels}

    def merged(self, tagged: TaggedText) -> TaggedText:
        """The same tags, with each merged label read as its target. Stored tags are never rewritten."""
        targets = {label.id: label.merged_into for label in self.labels if label.merged_into}
        if not targets:
            return tagged
        return replace(tagged, spans=tuple(replace(s, label=targets.get(s.label, s.label)) for s in tagged.spans))


class Preset(Struct, frozen=True):
    id: str
    title: str
    description: str = ""
    language: str = ""
    year: int | None = None  # the edition year to assume where none is given
    types: tuple[TagSet, ...] = ()
