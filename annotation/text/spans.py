"""Tags as character offsets, and records as sets of tags."""

from msgspec import Struct

from annotation.text.errors import InputError


class Span(Struct, frozen=True, omit_defaults=True, gc=False):
    """A tag. Offsets are Unicode code points, end exclusive; `label` is the label's permanent id."""

    start: int
    end: int
    label: str
    typed: str | None = None  # a value typed by a person, which overrules the printed one
    uncertain: bool = False  # a person doubts the value
    confidence: float | None = None  # only on a machine's tags


class Record(Struct, frozen=True, omit_defaults=True):
    """Tags that belong together, as indexes into the spans. A span may serve several records."""

    spans: tuple[int, ...]
    attributes: dict[str, str] = {}
    note: str = ""
    confidence: float | None = None


class TaggedText(Struct, frozen=True, omit_defaults=True):
    """A section's text with its tags, in text order."""

    text: str
    spans: tuple[Span, ...] = ()
    records: tuple[Record, ...] | None = None  # None: the links are unknown, which is not the same as no links
    dismissed: tuple[str, ...] = ()  # keys of the failed checks that a person passed as "so printed"
    confidence: float | None = None  # a machine's probability that tags and records are entirely right

    def printed(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def validate(self) -> None:
        """Refuse tags that are empty, outside the text, out of order or overlapping, and records of unknown tags."""
        reached = 0
        for span in self.spans:
            place = f"the span {span.start}–{span.end}"
            if span.start < 0:
                raise InputError(f"{place} starts before the text")
            if span.end <= span.start:
                raise InputError(f"{place} is empty")
            if span.end > len(self.text):
                raise InputError(f"{place} ends after the text ({len(self.text)} characters)")
            if span.start < reached:
                raise InputError(f"{place} overlaps the one before it")
            if not span.label:
                raise InputError(f"{place} has no label")
            reached = span.end
        for number, record in enumerate(self.records or (), 1):
            if not record.spans:
                raise InputError(f"record {number} is empty")
            if not all(0 <= index < len(self.spans) for index in record.spans):
                raise InputError(f"record {number} names a span that does not exist")
