"""Splitting, merging and retyping sections. Successors inherit the tags; the old sections retire, unchanged."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from annotation.models import Lease, Revision, Section, SectionType, State, Suggestion
from annotation.models.sections import BOXES, as_json
from annotation.services.revisions import StaleRevision, save_revision
from annotation.services.sections import add_sections, storable, summarise
from annotation.signals import round_due
from annotation.text import InputError, TaggedText, WordBox
from annotation.text.edit import carry_boxes, concatenate, excerpt, follow, keep_spans, move_boxes, window


class Part(NamedTuple):
    """A stretch of a section's present text."""

    section: Section
    start: int
    end: int


def whole(section: Section) -> Part:
    return Part(section, 0, len(section.text))


def trimmed(section: Section, start: int, end: int) -> Part:
    text = section.text[start:end]
    start += len(text) - len(text.lstrip())
    return Part(section, start, start + len(text.strip()))


@transaction.atomic
def split_section(
    section: Section, author: User, at: int, second_type: SectionType | None, heading_end: int | None = None
) -> tuple[Section, Section]:
    """Cut a section before the character `at`. The text from there to `heading_end` becomes the second's heading."""
    heading_end = max(at, heading_end or at)
    heading = section.text[at:heading_end].strip().rstrip(":： ")
    rest = section.text[heading_end:]
    resumes = len(section.text) - len(rest.lstrip(":： ")) if heading else at
    first, second = trimmed(section, 0, max(at, 0)), trimmed(section, resumes, len(section.text))
    if first.start == first.end or second.start >= second.end:
        raise InputError(_("Both parts need some text. Select the word where the second section begins."))
    if any(span.start < at < span.end for span in section.tagged.spans):
        raise InputError(_("That would cut a tag in two. Select a word outside it, or shorten the tag first."))
    following = section.document.sections.filter(position__gt=section.position).order_by("position").first()
    position = (section.position + following.position) / 2 if following else section.position + 1
    withdraw([section], author)
    return (
        succeed([first], author, section.type, section.heading, section.position),
        succeed([second], author, second_type, heading or section.heading * (second_type == section.type), position),
    )


@transaction.atomic
def merge_sections(section: Section, author: User, *, after: bool) -> Section:
    """Join a section and its neighbour. The second one's heading was none after all, and returns to the text."""
    other = neighbour(section, after=after)
    if other is None:
        raise InputError(_("This entry has no section on that side."))
    first, second = (section, other) if after else (other, section)
    seam = " " if second.heading in ("", first.heading) else f" {second.heading} "
    withdraw([first, second], author)
    return succeed([whole(first), seam, whole(second)], author, first.type, first.heading, first.position)


@transaction.atomic
def retype_section(section: Section, author: User, section_type: SectionType | None) -> Section:
    """Give a section another type. Tags that this has no label for stay behind, in the history."""
    if section_type == section.type:
        raise InputError(_("The section already has this type."))
    withdraw([section], author)
    return succeed([whole(section)], author, section_type, section.heading, section.position)


def neighbour(section: Section, *, after: bool) -> Section | None:
    """The next section of the same entry, or the one before."""
    siblings = section.entry.sections.order_by("position")
    if after:
        return siblings.filter(position__gt=section.position).first()
    return siblings.filter(position__lt=section.position).last()


def unchanged(section: Section, based_on: int) -> Section:
    """The section, if it is still what a person saw at that version."""
    if section.retired or section.version != based_on:
        raise StaleRevision
    return section


def live_successors(section: Section) -> list[Section]:
    found: dict[int, Section] = {}
    for successor in Section.with_retired.filter(predecessors=section):
        found |= {live.pk: live for live in (live_successors(successor) if successor.retired else [successor])}
    return sorted(found.values(), key=lambda live: live.position)


def withdraw(sections: Sequence[Section], author: User) -> None:
    """Retire sections that a person found wrongly cut, which is a mistake of any that the machine had accepted."""
    for section in sections:
        if section.audits.exists():
            # Audits are dated by the revision that decides them.
            verdict = section.revision or save_revision(section, author, section.tagged, 0, state=State.QUEUED)
            section.audits.update(right=False, revision=verdict)
        # Conditional, so that neither a save nor a move to another company since the section was read is left behind.
        as_read = Section.objects.filter(pk=section.pk, version=section.version, entry=section.entry_id)
        if not as_read.update(retired=True, rank=None):
            raise StaleRevision
    Lease.objects.filter(section__in=sections).delete()


def succeed(
    parts: Sequence[Part | str], author: User, section_type: SectionType | None, heading: str, position: float
) -> Section:
    """Store a section made of parts of others, and of plain text between them."""
    source = next(part.section for part in parts if isinstance(part, Part))
    text, boxes = "", []
    for part in parts:
        if isinstance(part, str):
            text += part
            continue
        reading = part.section.first_reading
        start, end = follow(part.section.text, reading.text)(part.start, part.end) or (0, 0)
        boxes += move_boxes(BOXES.decode(reading.box_data), window(start, end, len(text)))
        text += reading.text[start:end]
    page = source.document.pages.filter(index=boxes[0].page).only("index", "number").first() if boxes else None
    moved_on = page and page.index != source.page
    successor = Section(
        project_id=source.project_id,
        document=source.document,
        entry=source.entry,
        type=section_type,
        position=position,
        page=page.index if page else source.page,
        page_number=page.number if page and moved_on else source.page_number,
        heading=storable(heading),
        text=text,
        extra=source.extra,
        start=source.start,
        end=next(part.section.end for part in reversed(parts) if isinstance(part, Part)),
        cut_by_hand=True,
        moved_by_hand=source.moved_by_hand,
    )
    add_sections([(successor, boxes)])
    inherit(successor, parts, author)
    if section_type:
        round_due.send(SectionType, section_type=section_type)
    return successor


def inherit(successor: Section, parts: Sequence[Part | str], author: User | None) -> None:
    """Give a stored section the text and tags of these parts, and send it to review."""
    sources = [part.section for part in parts if isinstance(part, Part)]
    successor.predecessors.add(*sources)
    pieces: list[TaggedText] = []
    boxes: list[WordBox] = []
    for part in parts:
        if isinstance(part, str):
            pieces.append(TaggedText(part))
        else:
            to = sum(len(piece.text) for piece in pieces)
            boxes += move_boxes(part.section.boxes, window(part.start, part.end, to))
            pieces.append(excerpt(part.section.tagged, part.start, part.end))
    tagged = concatenate(pieces)
    known = successor.type.tagset.kinds if successor.type else {}
    tagged = keep_spans(tagged, {n: span for n, span in enumerate(tagged.spans) if span.label in known})

    # That there is nothing to tag is a person's finding too, which no round may overrule.
    judged = any(each.revision_id and (tagged.spans or each.type_id == successor.type_id) for each in sources)
    if tagged.text != successor.text or (known and judged):
        if any(isinstance(part, str) for part in parts) and successor.boxes:
            boxes = carry_boxes(successor.boxes, successor.text, tagged.text)
        state = State.QUEUED if known else State.VERIFIED  # without labels there is nothing more to look at
        save_revision(successor, author, tagged, 0, state=state, boxes=boxes, origin=Revision.Origin.INHERITED)
    elif known:
        # Only a machine's tags: they stay a suggestion, which the next round may replace.
        model = next((source.suggestion.model for source in sources if source.suggestion), "")
        if tagged.spans:
            data = as_json(replace(tagged, confidence=None))
            successor.suggestion = Suggestion.objects.create(section=successor, model=model, data=data)
        successor.state, successor.rank, successor.reason = State.QUEUED, -1, "returned"
        summarise(successor, tagged)
        successor.save()
