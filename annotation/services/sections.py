"""Storing new sections, and what is known about one."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db.models import Prefetch, prefetch_related_objects

from annotation.models import Document, Entry, FirstReading, Section, SectionType, State
from annotation.models.planning import Unindexed
from annotation.models.sections import as_json
from annotation.records import doubtful_ranges, founding_date, interpret
from annotation.records.interpretation import FOUNDING
from annotation.records.results import Context, Failure, Interpretation
from annotation.records.tables import REVIEWED
from annotation.sectioning.entry import CutEntry, CutSection
from annotation.services.search import index_texts
from annotation.text import TaggedText, WordBox

T = TypeVar("T")


def batches(items: Iterable[T], size: int) -> Iterable[list[T]]:
    """For reading. Long work that writes takes `in_turns`."""
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def storable(text: str) -> str:
    """PostgreSQL holds no NUL. Its stand-in is one character too, so offsets stay right."""
    return text.replace("\0", "\ufffd")


def add_sections(sections: Sequence[tuple[Section, Sequence[WordBox]]]) -> None:
    """Store unsaved sections, each with its word boxes, and keep their text as first read."""
    for section, boxes in sections:
        section.text = storable(section.text)
        section.doubtful = doubtful_ranges(list(boxes))
    Section.objects.bulk_create([section for section, _ in sections])
    FirstReading.objects.bulk_create(
        FirstReading(section_id=section.pk, text=section.text, box_data=as_json(boxes)) for section, boxes in sections
    )
    index_texts((section.pk, section.entry.name, section.heading, section.text) for section, _ in sections)


def new_entry(document: Document, cut: CutEntry) -> Entry:
    name = storable(cut.name)
    return Entry(
        document=document,
        position=cut.start,
        kind=cut.kind,
        name=name,
        name_as_read=name,
        details=cut.details,
        page=cut.page,
        page_number=cut.page_number,
    )


def new_section(entry: Entry, cut: CutSection, section_type: SectionType | None) -> Section:
    return Section(
        project_id=entry.document.project_id,
        document=entry.document,
        entry=entry,
        type=section_type,
        position=cut.start,
        start=cut.start,
        end=cut.end,
        page=cut.page,
        page_number=cut.page_number,
        heading=storable(cut.heading),
        text=cut.text,
    )


def context_of(section: Section, founded: str | None = None) -> Context:
    # Once a person has compared the digits with the scan, the OCR's doubts no longer count.
    doubtful = () if section.state == State.VERIFIED else tuple(map(tuple, section.doubtful))
    # Through the type, which the sections of a round share, so that the project is fetched once.
    currencies = section.type.project.units if section.type else ()
    document = section.document
    return Context(document.language, document.year, founded, doubtful, section.heading, currencies)


def founding_sections(path: str = "sections") -> "Prefetch[Any, Any, Any]":
    """What `founding_of` reads, for lists to fetch for many entries at once."""
    reviewed = Section.objects.alias(standing=Unindexed("state")).filter(standing__in=REVIEWED)
    candidates = reviewed.filter(type__labels__icontains=FOUNDING).order_by("position")
    return Prefetch(path, candidates.select_related("type__project", "document", "revision", "suggestion"), "founding")


def founding_of(entry: Entry) -> str | None:
    """The founding date that a dataset of reviewed sections takes "A l'origine" to mean."""
    if not hasattr(entry, "founding"):
        prefetch_related_objects([entry], founding_sections())
    for section in entry.founding:  # type: ignore[attr-defined]
        tagset = section.type.tagset if section.type else None
        if tagset and FOUNDING in tagset.kinds and (date := founding_date(section.tagged, tagset, context_of(section))):
            return date
    return None


def interpret_section(section: Section, tagged: TaggedText, founded: str | None = None) -> Interpretation:
    """Values, rows and failed checks of these tags on this section."""
    if section.type is None:
        return Interpretation((None,) * len(tagged.spans), (), ())
    return interpret(tagged, section.type.tagset, context_of(section, founded))


def interpret_in_entry(section: Section, tagged: TaggedText) -> Interpretation:
    """The same as a dataset would give it, with the founding date that another section of the entry prints."""
    at_founding = any(span.label == "ini-amount" for span in tagged.spans)
    return interpret_section(section, tagged, founding_of(section.entry) if at_founding else None)


def barred(codes: Iterable[str]) -> str:
    """A set of codes in the form that Section.labels and Section.failed hold."""
    joined = "|".join(sorted(set(codes)))
    return f"|{joined}|" if joined else ""


def summary(tagged: TaggedText, failures: Iterable[Failure]) -> dict[str, str | float | None]:
    """The fields of a Section that are copied from its current tags."""
    return {
        "confidence": tagged.confidence,
        "labels": barred(span.label for span in tagged.spans),
        "failed": barred(failure.check for failure in failures if not failure.dismissed),
    }


def summarise(section: Section, tagged: TaggedText) -> None:
    for name, value in summary(tagged, interpret_section(section, tagged).failures).items():
        setattr(section, name, value)
