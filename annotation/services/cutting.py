"""Storing a cut of a document over whatever an earlier cut, and people, have made of it.

Old and new sections are compared by the stretch of the pages that they cover. What is the same is not touched, so the
first cut, a cut that resumes after a crash, and a cut by new rules are one procedure.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotation.models import Document, Draft, Lease, Revision, Section, SectionType, State
from annotation.sectioning import CutEntry, CutSection
from annotation.services.cutting_entries import NEAR, Owners, retire_empty
from annotation.services.cutting_passages import passages, shared
from annotation.services.restructure import Part, inherit
from annotation.services.revisions import save_revision
from annotation.services.search import index_sections
from annotation.services.sections import add_sections, new_section, storable
from annotation.services.turns import paced, turn_size

THE_END = 2**62


class Fresh(NamedTuple):
    entry: CutEntry
    section: CutSection
    type: SectionType | None


class Group(NamedTuple):
    """Sections of the two cuts that share text with one another, and with no others."""

    old: list[Section]
    new: list[Fresh]


def store_cut(document: Document, cuts: Iterable[CutEntry], reached: Callable[[int], None]) -> None:
    """`reached` is told the page up to which the work is done."""
    types = {section_type.key: section_type for section_type in document.project.types.all()}
    held: list[int] = []
    superseded: list[int] = []
    for lot, low, high in paced(_lots(document, cuts)):
        reached(lot[0].page if lot else 0)
        with transaction.atomic():
            owners = Owners(document, lot, low, high)
            held += _store_lot(_groups(document, lot, low, high, types), owners)
            superseded += owners.superseded
    retire_empty(superseded)
    document.held = held
    document.save(update_fields=["held"])


def _lots(document: Document, cuts: Iterable[CutEntry]) -> Iterator[tuple[list[CutEntry], int, int]]:
    """A few entries at a time, with the stretch that they cover. No section of either cut crosses its ends."""
    lot: list[CutEntry] = []
    low = end = 0
    room = turn_size()
    for cut in cuts:
        if room <= 0 and end <= cut.start and _parts_cleanly(document, low, cut.start):
            yield lot, low, cut.start
            lot, low, room = [], cut.start, turn_size()
        lot.append(cut)
        room -= 1 + len(cut.sections)
        end = max([end, *(section.end for section in cut.sections)])
    yield lot, low, THE_END


def _parts_cleanly(document: Document, low: int, place: int) -> bool:
    near = document.entries.filter(retired=False, position__range=(place - NEAR, place + NEAR))
    positions = list(near.values_list("position", flat=True))
    crossing = document.sections.filter(start__gte=low, start__lt=place, end__gt=place)
    return (place in positions or not positions) and not crossing.exists()


def _groups(
    document: Document, lot: Sequence[CutEntry], low: int, high: int, types: Mapping[str, SectionType]
) -> list[Group]:
    leased = Lease.objects.filter(section=OuterRef("pk"), expires__gt=timezone.now())
    stored = (
        document.sections.filter(start__gte=low, start__lt=high)
        .annotate(in_hand=Exists(leased) | Exists(Draft.objects.filter(section=OuterRef("pk"))))
        .select_related("first_reading")
        .defer("first_reading__box_data")
        .select_for_update(of=["self"])
        .order_by("position")
    )
    fresh = [Fresh(cut, section, types.get(section.type)) for cut in lot for section in cut.sections]
    groups: list[Group] = []
    end = 0
    both: list[Section | Fresh] = [*stored, *fresh]
    for each in sorted(both, key=_stretch):
        if _stretch(each)[0] >= end:
            groups.append(Group([], []))
        end = max(end, _stretch(each)[1])
        if isinstance(each, Fresh):
            groups[-1].new.append(each)
        else:
            groups[-1].old.append(each)
    return groups


def _stretch(each: Section | Fresh) -> tuple[int, int]:
    section = each.section if isinstance(each, Fresh) else each
    return section.start or 0, section.end or 0


def _changes(group: Group) -> Group:
    """The group without the sections that both cuts have."""
    old = {
        section.pk: (section.start, section.type_id, section.heading, section.first_reading.text)
        for section in group.old
    }
    new = [
        (section.start, kind and kind.pk, storable(section.heading), storable(section.text))
        for _, section, kind in group.new
    ]
    same = set(old.values()).intersection(new)
    return Group(
        [section for section in group.old if old[section.pk] not in same],
        [fresh for fresh, key in zip(group.new, new, strict=True) if key not in same],
    )


class Replacement(NamedTuple):
    old: list[Section]
    new: list[tuple[Section, Fresh, list[Part | str]]]  # each unsaved, as cut, and with what it inherits


def _would_lose_work(section: Section, inheriting: Iterable[tuple[Fresh, list[Part | str]]]) -> bool:
    """Someone has it in hand, or has worked on it and no new section could take that work over."""
    heirs = [
        fresh
        for fresh, parts in inheriting
        if any(isinstance(part, Part) and part.section == section for part in parts)
        and (not section.labels or fresh.type == section.type)
    ]
    return section.in_hand or (section.revision_id is not None and not heirs)  # type: ignore[attr-defined]


def _store_lot(groups: Sequence[Group], owners: Owners) -> list[int]:
    """Returns the sections that were held back."""
    held: list[int] = []
    staying: list[tuple[Section, CutEntry]] = []
    replacements: list[Replacement] = []
    for group in groups:
        old, new = _changes(group)
        inheriting = list(zip(new, passages(old, [fresh.section for fresh in new]), strict=True))
        by_hand = any(section.cut_by_hand for section in old)
        hindering = [] if by_hand else [section.pk for section in old if _would_lose_work(section, inheriting)]
        if by_hand or hindering:
            held += hindering
            old, inheriting = [], []
        for section in group.old:
            cut = next((fresh.entry for fresh in group.new if shared(section, fresh.section)), None)
            if cut and not (section in old or section.moved_by_hand):
                staying.append((section, cut))
        made = [(_unsaved(fresh, old, owners), fresh, parts) for fresh, parts in inheriting]
        replacements.append(Replacement(old, made))
    moves = [(section, owners.of(cut, section.start or 0)) for section, cut in staying]
    owners.save()

    moving = defaultdict(list)
    for section, entry in moves:
        if section.entry_id != entry.pk:
            moving[entry].append(section.pk)
    for entry, ids in moving.items():
        Section.objects.filter(pk__in=ids).update(entry=entry)
        index_sections(Section.objects.filter(pk__in=ids))
    _replace(replacements)
    return held


def _replace(replacements: Sequence[Replacement]) -> None:
    retiring = [section.pk for old, _ in replacements for section in old]
    Section.objects.filter(pk__in=retiring).update(retired=True, rank=None)
    add_sections([(section, fresh.section.boxes) for _, made in replacements for section, fresh, _ in made])
    link = Section.predecessors.through
    link.objects.bulk_create(
        link(from_section_id=section.pk, to_section_id=earlier.pk)
        for old, made in replacements
        for section, fresh, _ in made
        for earlier in old
        if shared(earlier, fresh.section)
    )
    for replacement in replacements:
        for section, _, parts in replacement.new:
            if parts:
                inherit(section, parts, None)
        _keep_verdicts(replacement)


def _unsaved(fresh: Fresh, old: Sequence[Section], owners: Owners) -> Section:
    """The new section. Where a person gave its text to a company, it stays there, unless a new name stands between."""
    moved = next(
        (
            each
            for each in old
            if each.moved_by_hand and shared(each, fresh.section) and _stretch(each)[0] >= fresh.entry.start
        ),
        None,
    )
    section = new_section(
        moved.entry if moved else owners.of(fresh.entry, fresh.section.start), fresh.section, fresh.type
    )
    section.moved_by_hand = moved is not None
    return section


def _keep_verdicts(replacement: Replacement) -> None:
    """A flag or an exclusion passes, with its note, to the section that has most of the text."""
    old, made = replacement
    for section in old:
        if section.revision and section.state in (State.FLAGGED, State.EXCLUDED):
            heir, fresh, _ = max(made, key=lambda each: shared(section, each[1].section))
            # Joined to text that nobody excluded, it would take that out of the data unseen.
            excluded = all(other.state == State.EXCLUDED for other in old if shared(other, fresh.section))
            state = State.EXCLUDED if excluded else State.FLAGGED
            note, origin = section.revision.note, Revision.Origin.INHERITED
            save_revision(heir, section.author, heir.tagged, heir.version, state=state, note=note, origin=origin)
