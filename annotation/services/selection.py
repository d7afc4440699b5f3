"""Which sections go into an export, and reading them with all that a citation needs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter

from django.db.models import BooleanField, Count, ExpressionWrapper, F, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_noop
from msgspec import Struct
from msgspec.structs import replace

from annotation.formats.ccks import Notices
from annotation.formats.datasets.datasheet import Audited
from annotation.formats.datasets.excel import encoded
from annotation.formats.datasets.tables import Listed
from annotation.models import Audit, Entry, Project, Section, SectionType, State
from annotation.records import founding_date, interpret
from annotation.records.interpretation import FOUNDING
from annotation.records.tables import REVIEWED, Sourced, Value, records_table
from annotation.records.triples import triples_table
from annotation.services.sections import batches, context_of
from annotation.text import SectionData
from annotation.text.section import printed_page

STATUSES = [state for state in State if state != State.EXCLUDED]
LIVE = Q(kind=Entry.Kind.COMPANY, retired=False)
BY_EDITION = (F("document__year").asc(nulls_first=True), "document_id", "position")
UNSETTLED = Q(reason__startswith="double") & ~Q(state=State.VERIFIED)
UNTAGGED = gettext_noop("Their type has no labels, so they hold no records")
OTHER_TYPE = gettext_noop("Their type is not chosen")
OTHER_DOCUMENT = gettext_noop("Their document is not chosen")
DOUBLE = gettext_noop("Two people are tagging them, and have not settled")
WHY_NOT = {
    State.NEW: gettext_noop("Not tagged yet"),
    State.QUEUED: gettext_noop("Queued for correction"),
    State.WAITING: gettext_noop("Tagged by the machine, but not sure enough to be accepted"),
    State.ACCEPTED: gettext_noop("Accepted from the machine, which is not chosen"),
    State.VERIFIED: gettext_noop("Verified, which is not chosen"),
    State.FLAGGED: gettext_noop("Flagged by a person"),
    State.EXCLUDED: gettext_noop("Excluded by a person"),
}


class Selection(Struct, frozen=True):
    types: tuple[int, ...]
    documents: tuple[int, ...]
    statuses: tuple[str, ...] = REVIEWED
    site: str = ""  # the workbench's address, for links to the scans


class Coverage(Struct):
    included: Counter[tuple[str, str]]  # by type's title and status
    left_out: Counter[str]  # by reason, in English


def tagged_types(project: Project) -> list[SectionType]:
    return [kind for kind in project.types.all() if kind.labels]


def everything_reviewed(project: Project, site: str = "") -> Selection:
    documents = tuple(project.documents.values_list("pk", flat=True))
    return Selection(tuple(kind.pk for kind in tagged_types(project)), documents, site=site)


def why_left_out(selection: Selection, type_id: int | None, document_id: int, state: str, unsettled: bool) -> str:
    """The one rule for what an export holds. Empty for a section that is in."""
    if document_id not in selection.documents:
        return OTHER_DOCUMENT
    if type_id not in selection.types:
        return OTHER_TYPE
    if unsettled:
        return DOUBLE
    return "" if state in selection.statuses else WHY_NOT[State(state)]


def census(project: Project) -> Iterator[tuple[int | None, int, str, bool, int]]:
    """How many sections there are of each type, document and state, with the unsettled ones apart."""
    groups = project.sections.values_list("document", "type", "state").order_by("document", "type", "state")
    for document, kind, state, count, unsettled in groups.annotate(
        all=Count("pk"), apart=Count("pk", filter=UNSETTLED)
    ):
        yield from (
            (kind, document, state, *part) for part in ((False, count - unsettled), (True, unsettled)) if part[1]
        )


def coverage(project: Project, selection: Selection) -> Coverage:
    titles = {kind.pk: kind.title for kind in tagged_types(project)}
    result = Coverage(Counter(), Counter())
    for type_id, document_id, state, unsettled, count in sorted(census(project), key=lambda row: (row[0] or 0, row[2])):
        if why := why_left_out(selection, type_id, document_id, state, unsettled) if type_id in titles else UNTAGGED:
            result.left_out[why] += count
        else:
            result.included[titles[type_id or 0], state] += count
    return result


def audits_of(selection: Selection) -> tuple[Audited, ...]:
    done = Audit.objects.filter(
        section__type__in=selection.types, section__document__in=selection.documents, right__isnull=False
    )
    groups = done.values_list("section__type__key", "suggestion__model").order_by(
        "section__type__key", "suggestion__model"
    )
    return tuple(
        Audited(*group) for group in groups.annotate(done=Count("pk"), wrong=Count("pk", filter=Q(right=False)))
    )


class Reader:
    """Reads entries with their chosen sections, a few hundred at a time."""

    def __init__(self, project: Project, selection: Selection) -> None:
        self.selection = selection
        self.types = {kind.pk: kind for kind in tagged_types(project)}
        self.kinds = {pk: dict[str, str](kind.tagset.kinds) for pk, kind in self.types.items()}
        self.tagsets = [kind.tagset for pk, kind in self.types.items() if pk in selection.types]
        self.documents = {document.pk: document for document in project.documents.filter(pk__in=selection.documents)}
        self.entries = Entry.objects.filter(document__in=selection.documents, retired=False).exclude(
            kind=Entry.Kind.ALIAS
        )

    def read(self, entries: Sequence[Entry]) -> list[Listed]:
        sections = Section.objects.filter(entry__in=entries).select_related("revision", "suggestion")
        by_entry = defaultdict(list)
        sections = sections.annotate(unsettled=ExpressionWrapper(UNSETTLED, BooleanField()))
        for section in sections.defer("revision__box_data", "extra").order_by("position"):
            if section.type_id in self.types:
                section.type, section.document = self.types[section.type_id], self.documents[section.document_id]
                by_entry[section.entry_id].append(section)
        return [self._listed(entry, by_entry[entry.pk]) for entry in entries]

    def _listed(self, entry: Entry, sections: Sequence[Section]) -> Listed:
        chosen, left_out, founded = [], {}, None
        for section in sections:
            kind = self.types[section.type_id or 0]
            facts = (section.document_id, section.state, section.unsettled)  # type: ignore[attr-defined]
            if not (why := why_left_out(self.selection, kind.pk, *facts)):
                chosen.append(section)
            else:
                states = {OTHER_TYPE: "not chosen", WHY_NOT[State.EXCLUDED]: "excluded"}
                left_out[kind.key] = states.get(why, "not reviewed")
            # "A l'origine" needs the founding date, whether or not its type is chosen.
            if FOUNDING in self.kinds[kind.pk] and not why_left_out(
                replace(self.selection, types=(kind.pk,)), kind.pk, *facts
            ):
                founded = founded or founding_date(section.tagged, kind.tagset, context_of(section))
        document = self.documents[entry.document_id]
        items = [self._sourced(entry, section, founded) for section in chosen]
        town = str(entry.details.get("town", ""))
        return Listed(entry.pk, entry.name, town, document.title, document.year, entry.page_number, items, left_out)

    def _sourced(self, entry: Entry, section: Section, founded: str | None) -> Sourced:
        kind, document = self.types[section.type_id or 0], section.document
        data = SectionData(
            tagged=section.tagged,
            id=section.pk,
            language=document.language,
            year=document.year,
            entry=str(entry.pk),
            company=entry.name,
            type=kind.key,
            heading=section.heading,
            page=printed_page(section.page_number),
            status=section.state,
            kinds=self.kinds[kind.pk],
            extra={key: entry.details[key] for key in ("file", "stock_code", "short_name") if key in entry.details},
        )
        return Sourced(
            data,
            interpret(data.tagged, kind.tagset, replace(context_of(section), founded=founded)),
            model=section.suggestion.model if section.suggestion and not section.revision else "",
            author=section.revision.author_name if section.revision else "",
            document=document.title,
            company_id=entry.company_id,
            link=self.selection.site + _section_address().format(section.pk),
        )

    def by_company(self, company_ids: Sequence[int] | None = None) -> Iterator[tuple[int, list[Listed]]]:
        """These companies, or else all, each with its entries in the order of the editions."""
        wanted = Q(company__isnull=False) if company_ids is None else Q(company__in=company_ids)
        # Noted at the start, so that a join or a split meanwhile can neither drop an entry nor repeat one.
        members = self.entries.filter(LIVE, wanted).order_by("company", *BY_EDITION).values_list("pk", "company")
        listed = (pair for batch in batches(list(members), 200) for pair in self._read_members(dict(batch)))
        for company_id, group in groupby(listed, itemgetter(0)):
            yield company_id, [entry for _company, entry in group]

    def _read_members(self, company_of: dict[int, int]) -> Iterator[tuple[int, Listed]]:
        found = Entry.objects.in_bulk(company_of)
        entries = [found[pk] for pk in company_of if pk in found]
        for entry in entries:
            entry.company_id = company_of[entry.pk]
        return ((company_of[listed.id], listed) for listed in self.read(entries))

    def sections(self) -> Iterator[Sourced]:
        return (item for entry in self.in_order(self.entries) for item in entry.sections)

    def in_order(self, entries: QuerySet[Entry]) -> Iterator[Listed]:
        for batch in batches(list(entries.values_list("pk", flat=True)), 200):
            yield from self.read(list(Entry.objects.filter(pk__in=batch)))


@cache
def _section_address() -> str:
    """Reversing a URL costs more than reading a section, so it is done once."""
    head, _, tail = reverse("cited", args=[0]).rpartition("0")
    return head + "{}" + tail


def all_records(
    project: Project, selection: Selection, as_triples: bool = False
) -> tuple[list[str], Iterator[list[Value]]]:
    """The header and rows of one table of every record, in the order of the books."""
    reader = Reader(project, selection)
    return (triples_table if as_triples else records_table)(reader.tagsets, reader.sections())


def records_ccks(project: Project, selection: Selection) -> Iterator[bytes]:
    yield Notices(Reader(project, selection).sections()).encode()


def records_csv(
    project: Project, selection: Selection, for_excel: bool = False, as_triples: bool = False
) -> Iterator[bytes]:
    return encoded(*all_records(project, selection, as_triples), for_excel)
