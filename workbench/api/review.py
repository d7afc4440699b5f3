"""The queue, and saving corrections."""

from typing import Any, Literal

from django.shortcuts import get_object_or_404
from msgspec import UNSET, UnsetType
from rest_framework.request import Request

from annotation.models import Draft, Project, Revision, Role, Section
from annotation.services import drafts, queue
from annotation.services.revisions import check_tags
from annotation.text import Record, Span, TaggedText
from annotation.text.edit import carry
from workbench.api.routing import Count, Given, Id, Routes, Shown
from workbench.api.sections import WHOLE, ReadingOut, RevisionOut, SectionOut, TagsOut, reading, tags

route = Routes("Correcting")


class TaskOut(ReadingOut):
    """A section to correct. It has no state or confidence, so that an audit looks like any other review."""

    id: int
    company: str
    type: str | None
    heading: str
    version: int
    suggestion_id: int | None

    computed = staticmethod(SectionOut.computed)


class Taken(Shown):
    """`section` is null when nothing is left for you."""

    section: TaskOut | None


class QueueQuery(Given):
    type: str = ""

    def scope(self, project: Project) -> queue.Scope:
        return get_object_or_404(project.types, key=self.type) if self.type else project


@route("GET", "projects/<int:pk>/queue/", Role.HISTORIAN, list[TaskOut])
def list_queue(request: Request, project: Project, query: QueueQuery) -> Any:
    """What you would be offered, most useful first."""
    return queue.offered(request.user, query.scope(project)).prefetch_related(*WHOLE)


@route("POST", "projects/<int:pk>/queue/next/", Role.HISTORIAN, Taken)
def take_next_section(request: Request, project: Project, query: QueueQuery) -> Taken:
    """It is kept from others for five minutes, and comes again until you save or skip it."""
    found = queue.take_next(request.user, [query.scope(project)])
    return Taken(TaskOut.of(request, Section.with_retired.get(pk=found)) if found else None)


@route("POST", "sections/<int:pk>/skip/", Role.HISTORIAN)
def skip_section(request: Request, section: Section) -> None:
    """Others are still offered it."""
    queue.skip(request.user, section)


@route("DELETE", "sections/<int:pk>/lease/", Role.HISTORIAN)
def release_section(request: Request, section: Section) -> None:
    queue.release(request.user, [section.pk])


@route("DELETE", "skips/", None)
def forget_skips(request: Request) -> None:
    queue.forget_skips(request.user)


class TagsIn(Given):
    """Spans in text order. They count in `text`, by default the stored one, and move along into `corrected_text`."""

    spans: list[Span]
    records: list[Record] | None = None
    dismissed: list[str] = []
    text: str | UnsetType = UNSET
    corrected_text: str | UnsetType = UNSET

    def on(self, section: Section) -> TaggedText:
        records = None if self.records is None else tuple(self.records)
        text = section.text if self.text is UNSET else self.text
        tagged = TaggedText(text, tuple(self.spans), records, tuple(self.dismissed))
        check_tags(tagged, section.type)
        return tagged if self.corrected_text is UNSET else carry(tagged, self.corrected_text)


class DraftIn(TagsIn, kw_only=True):
    based_on: Count
    suggestion_id: Id | None = None

    def on(self, section: Section) -> TaggedText:
        if self.text is UNSET and self.based_on != section.version:
            # The offsets count in the text of that version, which may have been corrected since.
            earlier = section.revisions.filter(version=self.based_on).first()
            self.text = earlier.tagged.text if earlier else section.first_reading.text
        return super().on(section)


class SaveIn(DraftIn):
    """Tags as for a check, with the `version` that you started from as `based_on`."""

    state: Literal["verified", "flagged", "excluded"] = "verified"
    note: str = ""


@route("POST", "sections/<int:pk>/check/", Role.VIEWER, ReadingOut)
def check_section(request: Request, section: Section, body: TagsIn) -> ReadingOut:
    """The values and failed checks that these tags would give. Nothing is stored."""
    return ReadingOut(**reading(section, body.on(section)))


@route("POST", "sections/<int:pk>/save/", Role.HISTORIAN, RevisionOut, 201)
def save_section(request: Request, section: Section, body: SaveIn) -> Revision:
    """A stale save is refused with 409 and kept as your draft. Sending the same save twice stores it once."""
    more: dict[str, Any] = {"state": body.state, "note": body.note, "suggestion_id": body.suggestion_id}
    return drafts.submit(section, request.user, body.on(section), body.based_on, **more)


class DraftOut(TagsOut):
    based_on: int

    @staticmethod
    def computed(request: Request, found: Draft) -> dict[str, Any]:
        return tags(found.section.relabelled(found.tagged))


@route("GET", "sections/<int:pk>/draft/", Role.HISTORIAN, DraftOut)
def get_draft(request: Request, section: Section) -> Any:
    return get_object_or_404(section.drafts, user=request.user)


@route("PUT", "sections/<int:pk>/draft/", Role.HISTORIAN)
def keep_draft(request: Request, section: Section, body: DraftIn) -> None:
    """A draft is yours alone, and is never trained on or exported."""
    drafts.keep_draft(section, request.user, body.on(section), body.based_on, body.suggestion_id)


@route("DELETE", "sections/<int:pk>/draft/", Role.HISTORIAN)
def discard_draft(request: Request, section: Section) -> None:
    drafts.discard_draft(section, request.user)


@route("POST", "sections/<int:pk>/suggest/", Role.HISTORIAN, ReadingOut)
def suggest_tags(request: Request, section: Section, body: TagsIn) -> ReadingOut:
    """The model's best tags around yours. Spans without a `confidence` stay. Nothing is stored."""
    from learning.services.versions import model_in_use  # loads NumPy, which a start should not wait for

    tagged = body.on(section)
    if section.type and (model := model_in_use(section.type)):
        fixed = [span for span in tagged.spans if span.confidence is None]
        tagged = section.relabelled(model.redecode(tagged, fixed, []))
    return ReadingOut(**reading(section, tagged))
