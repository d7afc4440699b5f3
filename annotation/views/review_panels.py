"""What the correction screen shows on request: the guide, similar sections, the history, and two rival versions."""

from itertools import pairwise
from typing import Any

import msgspec
from django.template.loader import render_to_string
from django.urls import path

from annotation.access import Request, fetch, role_in
from annotation.models import Revision, Role, Section
from annotation.services import doubles, drafts
from annotation.services.similar import similar_sections
from annotation.text import TaggedText, tagged
from annotation.views.review_json import Looking, Work, body, endpoint
from annotation.views.review_sheet import SECTIONS


class Restoring(msgspec.Struct):
    version: int
    based_on: int


def panel(request: Request, name: str, section: Section, **context: Any) -> str:
    context |= {"section": section, "tagset": section.type and section.type.tagset}
    context["may_edit"] = not section.retired and role_in(request.user, section.project_id) >= Role.HISTORIAN
    return render_to_string(f"annotation/review_{name}.html", context).strip()  # a plain string, as JSON needs


@endpoint
def guide(request: Request, pk: int) -> str:
    section = fetch(request.user, SECTIONS, pk)
    labels = [
        (label, [tagged(example) for example in label.examples])
        for label in (section.type.worded.labels if section.type else ())
        if not label.retired and not label.merged_into
    ]
    return panel(request, "guide", section, labels=labels)


@endpoint
def similar(request: Request, pk: int) -> str:
    section, looking = fetch(request.user, SECTIONS, pk), body(request, Looking)
    found = similar_sections(section, looking.work.tagged.text, looking.selection)
    return panel(request, "similar", section, found=found, selection=looking.selection)


@endpoint
def history(request: Request, pk: int) -> str:
    section = fetch(request.user, SECTIONS, pk)
    blind = doubles.blind(section, request.user)
    revisions = [] if blind else list(section.revisions.select_related("suggestion").order_by("version"))
    seen = revisions[0].suggestion if revisions else None
    origin = section.relabelled(seen.tagged) if seen else TaggedText(section.first_reading.text)
    versions = [origin, *(section.relabelled(revision.tagged) for revision in revisions)]
    steps = list(zip(revisions, pairwise(versions), strict=True))[::-1]
    before = [] if blind else Section.with_retired.filter(successors=section)
    return panel(request, "history", section, steps=steps, blind=blind, predecessors=before)


@endpoint
def restore(request: Request, pk: int) -> list[int]:
    section, asked = fetch(request.user, SECTIONS, pk, Role.HISTORIAN), body(request, Restoring)
    drafts.restore(section, request.user, asked.version, asked.based_on)
    return [pk]


@endpoint
def compare(request: Request, pk: int) -> str:
    section = fetch(request.user, SECTIONS, pk)
    revision: Revision | None = None if doubles.blind(section, request.user) else section.revision
    mine, theirs = section.relabelled(body(request, Work).tagged), doubles.tags_for(section, request.user)
    return panel(request, "compare", section, mine=mine, theirs=theirs, revision=revision)


urlpatterns = [path(f"{view.__name__}/", view) for view in (guide, similar, history, restore, compare)]
