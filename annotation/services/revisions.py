"""Saving people's work."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _
from msgspec.structs import replace

from annotation.models import Draft, Lease, Revision, Section, SectionType, State, Suggestion
from annotation.models.sections import as_json
from annotation.services.audits import close_audits
from annotation.services.doubles import hold_back
from annotation.services.search import index_texts
from annotation.services.sections import storable, summarise
from annotation.signals import round_due
from annotation.text import InputError, TaggedText, WordBox
from annotation.text.edit import carry_boxes


class StaleRevision(Exception):
    """Someone else saved, split or merged the section first."""


def as_persons(tagged: TaggedText) -> TaggedText:
    """The same tags without a machine's confidences."""
    records = tagged.records and tuple(
        replace(record, note=storable(record.note), confidence=None) for record in tagged.records
    )
    spans = tuple(replace(span, typed=span.typed and storable(span.typed), confidence=None) for span in tagged.spans)
    return replace(tagged, text=storable(tagged.text), spans=spans, records=records, confidence=None)


def check_tags(tagged: TaggedText, section_type: SectionType | None) -> None:
    tagged.validate()
    known = section_type.tagset.kinds if section_type else {}
    for span in tagged.spans:
        if span.label not in known:
            raise InputError(_("This type of section has no label “%(label)s”.") % {"label": span.label})


@transaction.atomic
def save_revision(
    section: Section,
    author: User | None,
    tagged: TaggedText,
    based_on: int,
    *,
    state: str = State.VERIFIED,
    note: str = "",
    boxes: Sequence[WordBox] | None = None,
    suggestion_id: int | None = None,
    origin: str = Revision.Origin.REVIEW,
) -> Revision:
    """Store a person's tags as the section's newest revision, and bring `section` up to date.

    `state` is verified, flagged, excluded, or queued to send the tags back to review. `suggestion_id` names what the
    person saw. Unless `boxes` are given, the present ones follow any change of the text.
    """
    check_tags(tagged, section.type)
    # A conditional update, so that of two simultaneous saves exactly one wins.
    if not Section.objects.filter(pk=section.pk, version=based_on).update(version=F("version") + 1):
        raise StaleRevision
    section.refresh_from_db(fields=["version", "state", "revision", "suggestion", "reason", "text", "doubtful"])
    tagged = as_persons(tagged)
    revision = Revision.objects.create(
        section=section,
        version=section.version,
        data=as_json(tagged),
        box_data=as_json(carry_boxes(section.boxes, section.text, tagged.text) if boxes is None else boxes),
        state=state,
        origin=origin,
        author=author,
        author_name=author.get_username() if author else "",
        suggestion=Suggestion.objects.filter(pk=suggestion_id or 0, section=section).first(),
        reason=section.reason,
        note=storable(note),
    )
    returned = state == State.QUEUED
    standing = (state, -1, "returned") if returned else (state, None, "")
    section.state, section.rank, section.reason = hold_back(revision) or standing
    section.revision, section.author = revision, author
    if tagged.text != section.text:
        section.text, section.doubtful = tagged.text, []
        index_texts([(section.pk, section.entry.name, section.heading, section.text)])
    summarise(section, tagged)
    changed = ["state", "revision", "author", "rank", "reason", "text", "doubtful", "confidence", "labels", "failed"]
    section.save(update_fields=changed)

    close_audits(revision)
    Lease.objects.filter(section=section).delete()
    Draft.objects.filter(section=section, user=author).delete()
    if section.type and section.state == State.VERIFIED:
        count_correction(section.type)
    return revision


def count_correction(section_type: SectionType) -> None:
    row = SectionType.objects.filter(pk=section_type.pk)
    row.update(corrections_since_round=F("corrections_since_round") + 1)
    if row.filter(round_every__gt=0, corrections_since_round__gte=F("round_every")).exists():
        round_due.send(SectionType, section_type=section_type)
