"""Sections, their history, and how they are cut."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, UnsetType
from rest_framework.request import Request

from annotation.models import Project, Revision, Role, Section, SectionType, State
from annotation.records.results import Failure, Row
from annotation.services import doubles, drafts, restructure
from annotation.services.browsing import SectionFilter
from annotation.services.restructure import unchanged
from annotation.services.sections import founding_sections, interpret_in_entry
from annotation.services.similar import similar_sections
from annotation.text import Record, Span, TaggedText, WordBox
from workbench.api.routing import Count, Given, Id, Routes, Shown, checked

route = Routes("Sections")


def tags(tagged: TaggedText) -> dict[str, Any]:
    return {name: getattr(tagged, name) for name in TagsOut.__struct_fields__}


class TagsOut(Shown):
    """Offsets are Unicode code points, end exclusive. `records` is null where the links are unknown."""

    text: str
    spans: list[Span]
    records: list[Record] | None
    dismissed: list[str]


class ReadingOut(TagsOut):
    """`values` has one item per span, `rows` the records with their values, and `failures` the failed checks."""

    values: list[str | None]
    rows: list[Row]
    failures: list[Failure]


def reading(section: Section, tagged: TaggedText) -> dict[str, Any]:
    found = interpret_in_entry(section, tagged)
    return tags(tagged) | {"values": found.values, "rows": found.rows, "failures": found.failures}


class SectionOut(ReadingOut):
    """A section with its current tags. Name its `version` as `based_on` when you change it."""

    id: int
    document_id: int
    entry_id: int
    company: str
    type: str | None
    heading: str
    page: int | None
    page_number: str
    state: State
    confidence: float | None
    version: int
    suggestion_id: int | None
    retired: bool

    @staticmethod
    def computed(request: Request, found: Section) -> dict[str, Any]:
        facts = {"company": found.entry.name, "type": found.type and found.type.key}
        return facts | reading(found, doubles.tags_for(found, request.user))


class SectionDetail(SectionOut):
    """Also where its words stand in the scan, and the sections that it was cut from or that replaced it."""

    boxes: list[WordBox]
    predecessors: list[int]
    successors: list[int]

    @staticmethod
    def computed(request: Request, found: Section) -> dict[str, Any]:
        return SectionOut.computed(request, found) | {
            "predecessors": list(Section.with_retired.filter(successors=found).values_list("pk", flat=True)),
            "successors": [section.pk for section in restructure.live_successors(found)],
        }


class SectionQuery(Given):
    q: Annotated[str, Meta(description="Words in the name, heading or text; case and accents do not matter")] = ""
    state: State | UnsetType = UNSET
    type: Annotated[str, Meta(description="A section type's key")] = ""
    document: Id | UnsetType = UNSET
    label: str = ""
    author: Annotated[str, Meta(description="Who saved it last")] = ""
    failed: Annotated[str, Meta(description="A check's name, or `any`")] = ""
    min_confidence: float | UnsetType = UNSET
    max_confidence: float | UnsetType = UNSET
    order: Literal["book", "confidence"] = "book"


WHOLE = ("entry", "document", "type__project", "revision", "suggestion", founding_sections("entry__sections"))


@route("GET", "projects/<int:pk>/sections/", Role.VIEWER, list[SectionOut])
def list_sections(request: Request, project: Project, query: SectionQuery) -> Any:
    # Prefetched, not joined: the joins would be made for every row that a late page skips.
    return checked(SectionFilter(project, query.as_data())).sections().prefetch_related(*WHOLE)


@route("GET", "sections/<int:pk>/", Role.VIEWER, SectionDetail)
def get_section(request: Request, section: Section) -> Section:
    return section


@route("GET", "sections/<int:pk>/similar/", Role.VIEWER, list[SectionOut])
def list_similar_sections(request: Request, section: Section) -> Any:
    """Verified sections that are worded like this one."""
    return similar_sections(section, section.text, None)


class RevisionOut(TagsOut):
    section_id: int
    version: int
    state: State
    origin: Revision.Origin
    author_name: str
    note: str
    created: datetime

    @staticmethod
    def computed(request: Request, found: Revision) -> dict[str, Any]:
        return tags(doubles.tags_of(found))


@route("GET", "sections/<int:pk>/history/", Role.VIEWER, list[RevisionOut])
def list_revisions(request: Request, section: Section) -> Any:
    """Oldest first. Empty for others while a second, blind reading is awaited."""
    return [] if doubles.blind(section, request.user) else section.revisions.order_by("version")


class Change(Given):
    based_on: Count


class RestoreIn(Change):
    version: Count


class SplitIn(Change):
    """The second section begins at the character `at`; up to `heading_end` is its heading. `type` is its type."""

    at: Count
    heading_end: Count | None = None
    type: str | UnsetType | None = UNSET


class RetypeIn(Change):
    type: str | None


def type_named(section: Section, key: str | None) -> SectionType | None:
    return None if key is None else get_object_or_404(section.project.types, key=key)


@route("POST", "sections/<int:pk>/restore/", Role.HISTORIAN, RevisionOut, 201)
def restore_revision(request: Request, section: Section, body: RestoreIn) -> Revision:
    return drafts.restore(section, request.user, body.version, body.based_on)


class Successors(Shown):
    """The sections that replace those that were changed. They inherit the tags and return to review."""

    sections: list[SectionOut]

    @staticmethod
    def computed(request: Request, found: list[Section]) -> dict[str, Any]:
        return {"sections": [SectionOut.of(request, Section.objects.get(pk=section.pk)) for section in found]}


@route("POST", "sections/<int:pk>/split/", Role.HISTORIAN, Successors, 201)
def split_section(request: Request, section: Section, body: SplitIn) -> Any:
    kind = section.type if body.type is UNSET else type_named(section, body.type)
    return restructure.split_section(unchanged(section, body.based_on), request.user, body.at, kind, body.heading_end)


@route("POST", "sections/<int:pk>/merge/", Role.HISTORIAN, Successors, 201)
def merge_with_next_section(request: Request, section: Section, body: Change) -> Any:
    return [restructure.merge_sections(unchanged(section, body.based_on), request.user, after=True)]


@route("POST", "sections/<int:pk>/retype/", Role.HISTORIAN, Successors, 201)
def retype_section(request: Request, section: Section, body: RetypeIn) -> Any:
    return [restructure.retype_section(unchanged(section, body.based_on), request.user, type_named(section, body.type))]
