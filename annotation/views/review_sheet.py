"""A section as the correction screen receives it."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.translation import gettext
from msgspec.structs import replace

from annotation.models import Draft, Section, State
from annotation.records import MESSAGES
from annotation.services import doubles, queue
from annotation.services.restructure import live_successors
from annotation.services.sections import interpret_in_entry
from annotation.text import TaggedText, WordBox
from annotation.text.edit import carry_boxes, follow
from annotation.text.outlines import column_runs
from annotation.text.tokens import tokenize
from annotation.views.review_words import REASONS

SECTIONS = Section.with_retired.select_related("type", "document", "entry", "revision", "suggestion", "first_reading")
PEOPLES_STATES = (State.VERIFIED, State.FLAGGED, State.EXCLUDED)


def sheet(section: Section, user: User, *, may_edit: bool) -> dict[str, Any]:
    """All that the screen shows of a section, so that one fetched ahead appears without waiting for anything."""
    draft = Draft.objects.filter(section=section, user=user).first() if may_edit else None
    revision, document = None if doubles.blind(section, user) else section.revision, section.document
    # An audit measures the machine only if the person cannot tell it from any other review.
    told = section.state in PEOPLES_STATES or (section.state == State.ACCEPTED and section.rank is None)
    return {
        "id": section.pk,
        "project": section.project_id,
        "version": section.version,
        "suggestion": section.suggestion_id,
        "editable": may_edit and not section.retired,
        "company": section.entry.name,
        "entry": reverse("entry", args=[section.entry_id]),
        "settle": section.reason == doubles.DIFFERING and reverse("settle", args=[section.pk]),
        "heading": section.heading,
        "source": [document.title, document.year, section.page_number],
        "language": document.language.partition("-")[0],
        "type": section.type and {"id": section.type_id, "tagset": section.type.worded},
        "state": section.state if told else "",
        "reviewed": bool(revision and (revision.state != State.QUEUED or revision.tagged.spans)),
        "mine": bool(revision and revision.author_id == user.pk),
        "author": revision.author_name if revision else "",
        "note": revision.note if revision else "",
        "reason": "" if section.rank is None else str(REASONS.get(section.reason, REASONS["unsure"])),
        "holder": queue.holder(section, besides=user),
        "successors": [[s.pk, s.heading, s.text[:60]] for s in live_successors(section)] if section.retired else None,
        "regions": regions(section),
        "stored": view(section, doubles.tags_for(section, user)),
        "draft": draft and {"based_on": draft.based_on, "view": view(section, section.relabelled(draft.tagged))},
    }


def view(section: Section, tagged: TaggedText) -> dict[str, Any]:
    """These tags on this section: their values and checks, and where their text stands in the scan."""
    boxes = carry_boxes(section.boxes, section.text, tagged.text)
    if tagged.text != section.text:
        moved, before, section = follow(section.text, tagged.text), section.text, copy(section)
        doubts = [(before[start:end], moved(start, end)) for start, end in section.doubtful]
        section.doubtful = [to for printed, to in doubts if to and tagged.text[to[0] : to[1]] == printed]
    found = interpret_in_entry(section, tagged)
    return {
        "tagged": replace(tagged, confidence=None),
        "tokens": tokenize(tagged.text),
        "boxes": boxes,
        "rows": found.rows,
        "failures": [replace(f, message=gettext(MESSAGES[f.check]) % f.params, params={}) for f in found.failures],
    }


def regions(section: Section) -> list[dict[str, Any]]:
    """The parts of the scan to show, in reading order: one for each column that the section runs through."""
    runs = column_runs(section.boxes)
    indexes = {run[0].page for run in runs} or ({section.page} if section.page is not None else set())
    pages = {page.index: page for page in section.document.pages.filter(index__in=indexes).exclude(image="")}
    lines = {index: [line.box for line in page.content.lines if line.box] for index, page in pages.items()}
    placed = [(run[0].page, column_around(run, lines[run[0].page])) for run in runs if run[0].page in pages]
    return [
        {
            "page": index,
            "number": pages[index].number,
            "image": reverse("scan", args=[section.document_id, index]),
            "size": [pages[index].width, pages[index].height],
            "box": box or [0, 0, pages[index].width, pages[index].height],
        }
        for index, box in placed or [(index, []) for index in pages]
    ]


def column_around(run: Sequence[WordBox], lines: Sequence[tuple[int, int, int, int]]) -> list[int]:
    """The box of these words, as wide as the lines near them, so that a short section keeps the column's scale."""
    left, right = min(box.left for box in run), max(box.right for box in run)
    top, bottom = min(box.top for box in run), max(box.bottom for box in run)
    reach = 3 * (run[0].bottom - run[0].top)
    near = [
        box for box in lines if box[0] < right and box[2] > left and box[1] < bottom + reach and box[3] > top - reach
    ]
    return [min([left, *(box[0] for box in near)]), top, max([right, *(box[2] for box in near)]), bottom]
