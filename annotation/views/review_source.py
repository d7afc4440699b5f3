"""Fixing how a section was cut, and whose it is."""

from typing import Literal

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import path

from annotation.access import Request, fetch
from annotation.models import Role, Section, State
from annotation.services import queue, restructure
from annotation.services import restructure_entries as entries
from annotation.services.revisions import save_revision
from annotation.views.review_json import Looking, body, endpoint
from annotation.views.review_panels import panel
from annotation.views.review_sheet import SECTIONS

GLIMPSE = 70  # characters


class Fix(Looking, kw_only=True):
    action: Literal[
        "split", "merge-before", "merge-after", "retype", "rename", "start", "to-before", "to-after", "no-company"
    ]
    edited: bool = False  # the work differs from what is stored
    name: str = ""
    type: int | None = None
    heading: bool = False  # the selection is the heading of a split's second part


@endpoint
def source(request: Request, pk: int) -> str:
    section, looking = fetch(request.user, SECTIONS, pk, Role.HISTORIAN), body(request, Looking)
    text, (start, end) = looking.work.tagged.text, looking.selection or (0, 0)
    return panel(
        request,
        "source",
        section,
        types=section.project.types.all(),
        ending=text[:start].strip()[-GLIMPSE:],
        beginning=text[start:][:GLIMPSE],
        selected=text[start:end][:GLIMPSE],
        before=restructure.neighbour(section, after=False),
        after=restructure.neighbour(section, after=True),
        company_before=entries.adjacent_entry(section.entry, after=False),
        company_after=entries.adjacent_entry(section.entry, after=True),
    )


@endpoint
def fix(request: Request, pk: int) -> list[int]:
    """Gives the sections that now stand for this one."""
    section, asked = fetch(request.user, SECTIONS, pk, Role.HISTORIAN), body(request, Fix)
    restructure.unchanged(section, asked.work.based_on)
    match asked.action:
        case "rename":
            entries.rename_entry(section.entry, asked.name)
        case "start":
            entries.start_entry(section, asked.name)
        case "to-before" | "to-after":
            entries.move_to_adjacent(section, after=asked.action == "to-after")
        case "no-company":
            entries.join_previous(section.entry)
        case _:
            return recut(section, request.user, asked)
    return [pk]


@transaction.atomic
def recut(section: Section, user: User, asked: Fix) -> list[int]:
    work = asked.work
    if asked.edited:
        # Successors inherit what is stored, so the corrections on screen are stored first.
        save_revision(section, user, work.tagged, work.based_on, state=State.QUEUED, suggestion_id=work.suggestion)
    section_type = section.project.types.filter(pk=asked.type or 0).first()
    if asked.action == "split":
        start, end = asked.selection or (0, 0)
        made = [*restructure.split_section(section, user, start, section_type, end if asked.heading else None)]
    elif asked.action == "retype":
        made = [restructure.retype_section(section, user, section_type)]
    else:
        made = [restructure.merge_sections(section, user, after=asked.action == "merge-after")]
    for successor in made:
        queue.lease(user, successor.pk)  # or the round that is now due would move them out of this person's way
    return [successor.pk for successor in made]


urlpatterns = [path("source/", source), path("fix/", fix)]
