"""A project's sections as annotations, in any format that is written."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from annotation.formats import jsonl
from annotation.formats.notes import Notes
from annotation.formats.writers import WRITERS
from annotation.models import Project, Section, State
from annotation.models.sections import TAGS
from annotation.services.sections import batches
from annotation.services.selection import UNSETTLED, census
from annotation.text import SectionData, TaggedText
from annotation.text.section import printed_page

DOCUMENT = "document"  # the key that carries a document's title
AT_A_TIME = 1000
PIECES = 200  # sections sent at a time


class Selection(NamedTuple):
    """Empty types or documents mean all."""

    states: Collection[str] = (State.VERIFIED,)
    types: Collection[int] = ()
    documents: Collection[int] = ()

    def scope(self) -> Q:
        return (Q(type__in=self.types) if self.types else Q()) & (
            Q(document__in=self.documents) if self.documents else Q()
        )


class Tally(NamedTuple):
    included: dict[str, int]  # by state
    other_states: dict[str, int]
    unsettled: int  # tagged for two people, who do not agree yet
    out_of_scope: int  # of another type or document


def tally(project: Project, selection: Selection) -> Tally:
    counts: Counter[str] = Counter()
    apart = out_of_scope = 0
    for type_id, document_id, state, unsettled, count in census(project):
        other_type = selection.types and type_id not in selection.types
        if other_type or (selection.documents and document_id not in selection.documents):
            out_of_scope += count
        elif unsettled:
            apart += count
        else:
            counts[state] += count
    return Tally(
        {state: counts[state] for state in State.values if state in counts and state in selection.states},
        {state: counts[state] for state in State.values if state in counts and state not in selection.states},
        apart,
        out_of_scope,
    )


def export(project: Project, selection: Selection, format_name: str) -> Iterator[bytes]:
    write = WRITERS[format_name].write
    if write is jsonl.write:
        write = partial(jsonl.write, currencies=project.units)
    chosen = project.sections.filter(selection.scope(), state__in=selection.states).exclude(UNSETTLED)
    sections = sections_of(project, chosen)
    return (b"".join(pieces) for pieces in batches(write(sections, Notes()), PIECES))


def sections_of(project: Project, chosen: QuerySet[Section], details: bool = False) -> Iterator[SectionData]:
    """Sections with their current tags, in the books' order. `details` adds what names the entry, such as a code."""
    tagsets = {section_type.pk: section_type.tagset for section_type in project.types.all()}
    kinds = {pk: dict[str, str](tagset.kinds) for pk, tagset in tagsets.items()}
    documents = {document.pk: document for document in project.documents.all()}
    names = _names(project)
    ids = chosen.order_by("document", "position").values_list("pk", flat=True)
    for batch in batches(list(ids), AT_A_TIME):
        rows = Section.with_retired.filter(pk__in=batch).annotate(data=Coalesce("revision__data", "suggestion__data"))
        columns = "pk document_id type_id entry_id entry__name heading page_number state text data extra".split()  # noqa: SIM905
        found = {row.pk: row for row in rows.values_list(*columns, *["entry__details"] * details, named=True)}
        for row in (found[pk] for pk in batch if pk in found):
            document, tagset = documents[row.document_id], tagsets.get(row.type_id)
            tagged = TAGS.decode(row.data) if row.data else TaggedText(row.text)
            yield SectionData(
                tagged=tagset.merged(tagged) if tagset else tagged,
                id=names.get(row.pk) or str(row.pk),
                language=document.language,
                year=document.year,
                entry=str(row.entry_id),
                company=row.entry__name,
                type=tagset.id if tagset else "",
                heading=row.heading,
                page=printed_page(row.page_number),
                status=row.state,
                kinds=kinds.get(row.type_id, {}),
                extra=row.extra | {DOCUMENT: document.title} | (row.entry__details if details else {}),
            )


def _names(project: Project) -> dict[int, str]:
    """The ids that imported sections brought with them, where no other section of the project answers to them."""
    pairs: Iterable[tuple[int, str]] = project.sections.values_list("pk", "external_id")
    uses = Counter(name or str(pk) for pk, name in pairs)
    names = {pk: name for pk, name in pairs if name and uses[name] == 1}
    # A section that falls back on its number must not meet that number as another's id.
    numbers = {str(pk) for pk, _ in pairs if pk not in names}
    return names if numbers.isdisjoint(names.values()) else {pk: n for pk, n in names.items() if not n.isdigit()}
