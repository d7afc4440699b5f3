"""Fixing a company's name, and where its entry begins and ends. The sections keep their tags and their history."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.models import Entry, Section
from annotation.services.companies import refresh
from annotation.services.search import index_sections
from annotation.services.sections import storable
from annotation.text import InputError


def checked_name(name: str) -> str:
    if not name.strip():
        raise InputError(_("Type the company's name."))
    return storable(" ".join(name.split()))


@transaction.atomic
def rename_entry(entry: Entry, name: str) -> None:
    """The name as it was read stays beside the new one."""
    entry.name, entry.kind = checked_name(name), Entry.Kind.COMPANY
    entry.save(update_fields=["name", "kind"])
    if entry.company_id:
        refresh(entry.document.project, [entry.company_id])
    index_sections(entry.sections.all())


def adjacent_entry(entry: Entry, *, after: bool) -> Entry | None:
    others = entry.document.entries.filter(retired=False).exclude(kind=Entry.Kind.ALIAS).order_by("position")
    if after:
        return others.filter(position__gt=entry.position).first()
    return others.filter(position__lt=entry.position).last()


@transaction.atomic
def start_entry(section: Section, name: str) -> Entry:
    """Begin another company's entry at this section, where the cutting missed its name."""
    entry = section.entry
    following = entry.document.entries.filter(position__gt=entry.position).order_by("position").first()
    halfway = (entry.position + following.position) / 2 if following else entry.position + 1
    # In a book, entries and sections count their positions alike, and new rules may find more entries in between.
    started = Entry.objects.create(
        document=entry.document,
        position=halfway if section.start is None else section.position,
        name=checked_name(name),
        page=section.page,
        page_number=section.page_number,
    )
    hand_over(entry, entry.sections.filter(position__gte=section.position), started)
    return started


@transaction.atomic
def move_to_adjacent(section: Section, *, after: bool) -> None:
    """Give this section and those after it to the next company, or it and those before it to the previous one."""
    entry = section.entry
    side = {"position__gte" if after else "position__lte": section.position}
    hand_over(entry, entry.sections.filter(**side), adjacent_entry(entry, after=after))


@transaction.atomic
def join_previous(entry: Entry) -> None:
    """Give a whole entry to the company before it, where a line was mistaken for a name."""
    hand_over(entry, entry.sections.all(), adjacent_entry(entry, after=False))


def hand_over(entry: Entry, sections: QuerySet[Section], heir: Entry | None) -> None:
    if heir is None:
        raise InputError(_("There is no company on that side of this one."))
    sections.update(entry=heir, moved_by_hand=True)
    index_sections(heir.sections.all())
    if not entry.sections.exists():
        entry.retired = True
        entry.save(update_fields=["retired"])
