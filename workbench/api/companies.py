"""Entries, and the companies that join them across editions."""

from decimal import Decimal
from typing import Any, Literal

from django.http import Http404
from rest_framework.request import Request

from annotation.access import fetch
from annotation.models import Company, Document, Entry, Job, Match, Project, Role, Section
from annotation.records.disagreements import Disagreement
from annotation.records.panel import PanelYear
from annotation.services import companies
from annotation.services import restructure_entries as entries
from annotation.services.restructure import unchanged
from annotation.views.companies import listed_companies
from workbench.api.jobs import JobOut
from workbench.api.routing import Given, Id, Routes, Shown
from workbench.api.sections import WHOLE, Change, SectionOut

route = Routes("Companies")


class EntryOut(Shown):
    """What one edition prints about one company. `company_id` is null until the editions have been compared."""

    id: int
    document_id: int
    company_id: int | None
    kind: Entry.Kind
    name: str
    name_as_read: str
    details: dict[str, str]
    page: int | None
    page_number: str
    retired: bool


class NameIn(Given):
    name: str


@route("GET", "documents/<int:pk>/entries/", Role.VIEWER, list[EntryOut])
def list_entries(request: Request, document: Document) -> Any:
    return document.entries.filter(retired=False)


@route("GET", "entries/<int:pk>/", Role.VIEWER, EntryOut)
def get_entry(request: Request, entry: Entry) -> Entry:
    return entry


@route("PATCH", "entries/<int:pk>/", Role.HISTORIAN, EntryOut)
def rename_entry(request: Request, entry: Entry, body: NameIn) -> Entry:
    entries.rename_entry(entry, body.name)
    entry.refresh_from_db()
    return entry


@route("GET", "entries/<int:pk>/sections/", Role.VIEWER, list[SectionOut])
def list_sections_of_entry(request: Request, entry: Entry) -> Any:
    return entry.sections.order_by("position").prefetch_related(*WHOLE)


class StartIn(Change):
    name: str


class MoveIn(Change):
    """`next` moves this section and those after it, `previous` it and those before it."""

    to: Literal["previous", "next"]


@route("POST", "sections/<int:pk>/start-entry/", Role.HISTORIAN, EntryOut, 201)
def start_entry(request: Request, section: Section, body: StartIn) -> Entry:
    """Begin another company's entry at this section."""
    return entries.start_entry(unchanged(section, body.based_on), body.name)


@route("POST", "sections/<int:pk>/move/", Role.HISTORIAN)
def move_to_adjacent_entry(request: Request, section: Section, body: MoveIn) -> None:
    entries.move_to_adjacent(unchanged(section, body.based_on), after=body.to == "next")


@route("POST", "entries/<int:pk>/join-previous/", Role.HISTORIAN)
def join_previous_entry(request: Request, entry: Entry) -> None:
    """Where a line was mistaken for a company's name."""
    entries.join_previous(entry)


class CapitalOut(Shown):
    """Issued capital at the end of a year; null where it is unknown. `records` are those that give the figure."""

    year: int
    capital: Decimal | None
    currency: str | None
    basis: str | None
    flags: list[str]
    records: list[str]
    conflict: bool
    currency_break: bool

    @staticmethod
    def computed(request: Request, found: PanelYear) -> dict[str, Any]:
        figure = found.claim.figure if found.claim else None
        values = (figure.level, figure.unit, figure.basis, figure.flags) if figure else (None, None, None, [])
        return dict(zip(("capital", "currency", "basis", "flags"), values, strict=True), conflict=bool(found.dissent))


@route("GET", "entries/<int:pk>/capital/", Role.VIEWER, list[CapitalOut])
def list_capital_by_year(request: Request, entry: Entry) -> Any:
    """From all the company's editions. Figures from sections that nobody has checked have the flag `unreviewed`."""
    return companies.capital_of(entry)


class CompanyOut(Shown):
    id: int
    name: str
    entries: list[EntryOut]

    @staticmethod
    def computed(request: Request, found: Any) -> dict[str, Any]:
        return {"entries": [EntryOut.of(request, entry) for entry in found.listings]}


class CompanyQuery(Given):
    q: str = ""
    disagreeing: bool = False


class JoinIn(Given):
    company_id: Id


@route("GET", "projects/<int:pk>/companies/", Role.VIEWER, list[CompanyOut])
def list_companies(request: Request, project: Project, query: CompanyQuery) -> Any:
    """New entries join the list after a job, which this request starts if need be."""
    companies.compare_new_entries(project)
    listed = listed_companies(project, query.q)
    return listed.filter(disagreements__gt=0) if query.disagreeing else listed


@route("GET", "companies/<int:pk>/", Role.VIEWER, CompanyOut)
def get_company(request: Request, company: Company) -> Company:
    """An id that a dataset has cited still leads to the company after a join."""
    listed = listed_companies(company.project)
    found = listed.filter(pk=company.pk).first() or listed.filter(entries=company.origin_id or 0).first()
    if found is None:
        raise Http404
    return found


@route("GET", "companies/<int:pk>/disagreements/", Role.VIEWER, list[Disagreement])
def list_disagreements(request: Request, company: Company) -> Any:
    """Where its editions say different things."""
    return [each for _pk, found in companies.disagreements_of(company.project, [company.pk]) for each in found]


@route("POST", "companies/<int:pk>/join/", Role.HISTORIAN, CompanyOut)
def join_companies(request: Request, company: Company, body: JoinIn) -> Company:
    other = fetch(request.user, company.project.companies.all(), body.company_id)
    return get_company(request, companies.join(company, other, request.user))


@route("POST", "entries/<int:pk>/take-out/", Role.HISTORIAN)
def take_entry_out_of_company(request: Request, entry: Entry) -> None:
    if entry.company_id is None:
        raise Http404
    companies.split(entry, request.user)


class MatchOut(Shown):
    """Two entries that may be one company."""

    id: int
    earlier: EntryOut
    later: EntryOut
    likeness: float
    clear: bool

    @staticmethod
    def computed(request: Request, found: Match) -> dict[str, Any]:
        return {"earlier": EntryOut.of(request, found.earlier), "later": EntryOut.of(request, found.later)}


class CompareIn(Given):
    confirm_clear: bool = False


class DecisionIn(Given):
    same: bool


@route("GET", "projects/<int:pk>/matches/", Role.VIEWER, list[MatchOut])
def list_proposed_matches(request: Request, project: Project) -> Any:
    return companies.open_matches(project).select_related("earlier", "later").order_by("pk")


@route("POST", "projects/<int:pk>/matches/", Role.HISTORIAN, JobOut, 202)
def compare_editions(request: Request, project: Project, body: CompareIn) -> Job:
    """Look for the same companies in different editions, after confirming the clear pairs if you say so."""
    return companies.start_comparing(project, request.user if body.confirm_clear else None)


@route("POST", "matches/<int:pk>/", Role.HISTORIAN)
def decide_match(request: Request, match: Match, body: DecisionIn) -> None:
    companies.decide(match, body.same, request.user)
