"""Which stored entry each newly cut one is. An entry that is found again keeps its row, so its name and its company."""

from bisect import bisect_left
from collections.abc import Sequence

from django.db.models import Exists, F, OuterRef, Q

from annotation.models import Document, Entry, Match, Section
from annotation.sectioning import CutEntry
from annotation.services.search import index_sections
from annotation.services.sections import batches, new_entry

NEAR = 500  # characters by which two cuts may differ on where one title begins
AS_CUT = ["position", "kind", "name", "name_as_read", "details", "page", "page_number"]


class Owners:
    """The entries of one stretch of a document."""

    def __init__(self, document: Document, cuts: Sequence[CutEntry], low: int, high: int) -> None:
        decided = Match.objects.filter(Q(earlier=OuterRef("pk")) | Q(later=OuterRef("pk")), state=Match.State.CONFIRMED)
        stored = (
            document.entries.filter(retired=False, position__gte=low, position__lt=high)
            .annotate(vouched_for=Exists(decided) | ~Q(name=F("name_as_read")))
            .select_for_update(of=["self"])
        )
        spare: dict[float, Entry] = {entry.position: entry for entry in stored}
        found = {cut.start: spare.pop(cut.start) for cut in cuts if cut.start in spare}
        headings = sorted(section.start for cut in cuts for section in cut.sections if section.heading)
        for cut in cuts:
            if cut.start not in found and cut.kind == "company":
                near = [place for place in spare if _same_title(place, cut.start, headings)]
                if near:
                    found[cut.start] = spare.pop(near[-1])

        self.entries: dict[int, Entry] = {}
        self.changed: list[Entry] = []
        for cut in cuts:
            self.entries[cut.start] = entry = new_entry(document, cut)
            if old := found.get(cut.start):
                self.entries[cut.start] = old
                self._update(old, entry)
        # A new entry is stored once a section is its own: a person may have given them all to a neighbour.
        self.wanted = {cut.start for cut in cuts if not cut.sections}
        self.kept = [entry for entry in spare.values() if entry.vouched_for]  # type: ignore[attr-defined]
        self.superseded = [entry.pk for entry in spare.values() if entry not in self.kept]

    def _update(self, old: Entry, new: Entry) -> None:
        if old.name != old.name_as_read or (old.vouched_for and not new.name):  # type: ignore[attr-defined]
            new.name, new.kind = old.name, old.kind
        if any(getattr(old, field) != getattr(new, field) for field in AS_CUT):
            for field in AS_CUT:
                setattr(old, field, getattr(new, field))
            self.changed.append(old)

    def of(self, cut: CutEntry, place: int) -> Entry:
        """Whose the text at this place is. An entry that a person has named or linked stands, found again or not."""
        if between := [entry for entry in self.kept if cut.start < entry.position <= place]:
            return between[-1]
        self.wanted.add(cut.start)
        return self.entries[cut.start]

    def save(self) -> None:
        Entry.objects.bulk_create(self.entries[start] for start in sorted(self.wanted) if not self.entries[start].pk)
        for entry in self.changed:
            entry.save(update_fields=AS_CUT)
            index_sections(entry.sections.all())


def _same_title(one: float, other: float, headings: Sequence[int]) -> bool:
    return abs(one - other) <= NEAR and bisect_left(headings, one) == bisect_left(headings, other)


def retire_empty(entry_ids: Sequence[int]) -> None:
    for batch in batches(entry_ids, 500):
        Entry.objects.filter(~Exists(Section.objects.filter(entry=OuterRef("pk"))), pk__in=batch).update(retired=True)
