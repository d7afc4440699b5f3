"""Companies across editions: pairs to decide on, the list of all, and one company with its entries."""

from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.access import Request, fetch, role_in
from annotation.models import Company, Entry, Match, Project, Role, Section
from annotation.records.words import fold
from annotation.services import companies as service
from annotation.services import jobs
from annotation.text import InputError
from annotation.views.refusals import refusal_as_message

PER_PAGE = 40


def listed_companies(project: Project, words: str = "") -> QuerySet[Company]:
    """The companies that some edition lists, each with its entries as `listings`."""
    entries = Entry.objects.filter(service.LIVE)
    found = project.companies.filter(Exists(entries.filter(company=OuterRef("pk"))))
    for word in words.split()[:10]:
        found = found.filter(spellings__contains=fold(word))
    listings = Prefetch("entries", entries.select_related("document").order_by(*service.BY_EDITION), "listings")
    return found.order_by("spellings", "pk").prefetch_related(listings)


def _pairs(matches: list[Match]) -> list[tuple[Match, list[tuple[Entry, str]]]]:
    """Each pair with what its entries say of the founding, which tells namesakes apart."""
    entries = [entry for match in matches for entry in (match.earlier_id, match.later_id)]
    founding = dict(Section.objects.filter(entry__in=entries, type__key="constitution").values_list("entry", "text"))
    return [(match, [(e, founding.get(e.pk, "")) for e in (match.earlier, match.later)]) for match in matches]


def companies(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk)
    service.compare_new_entries(project)
    words = request.GET.get("q", "")
    proposed = service.open_matches(project)
    disagreeing = listed_companies(project).filter(disagreements__gt=0)
    counts = proposed.aggregate(pairs=Count("pk"), clear=Count("pk", filter=Q(clear=True)))
    counts["differ"] = disagreeing.count()
    show = request.GET.get("show") or ("pairs" if counts["pairs"] and not words else "all")
    rows = {
        "pairs": proposed.select_related("earlier__document", "later__document").order_by("clear", "-likeness", "pk"),
        "differ": disagreeing,
    }.get(show, listed_companies(project, words))
    pages = Paginator(rows, PER_PAGE)
    if show == "pairs":
        pages.count = counts["pairs"]
    page = pages.get_page(request.GET.get("page"))
    context = {
        "project": project,
        "job": jobs.latest_job(service.job_key(project)),
        "counts": counts,
        "show": show,
        "words": words,
        "page": page,
        "pairs": _pairs(list(page)) if show == "pairs" else [],  # type: ignore[arg-type]
        "may_decide": role_in(request.user, pk) >= Role.HISTORIAN,
    }
    return render(request, "annotation/companies.html", context)


@require_POST
def compare(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk, Role.HISTORIAN)
    service.start_comparing(project, request.user if "confirm_clear" in request.POST else None)
    return redirect("companies", pk)


@require_POST
def decide(request: Request, pk: int) -> HttpResponse:
    """The pair stays in its place in the list, so that a double click cannot decide the next one."""
    match, problem = fetch(request.user, Match, pk, Role.HISTORIAN), ""
    same = {"yes": True, "no": False}.get(request.POST.get("same", ""))
    if same is None:
        raise BadRequest
    try:
        service.decide(match, same, request.user)
    except InputError as error:
        problem = str(error)
    return render(request, "annotation/decision.html", {"match": match, "same": same, "problem": problem})


def company(request: Request, pk: int) -> HttpResponse:
    asked = fetch(request.user, Company, pk)
    project, words = asked.project, request.GET.get("q", "")
    shown = listed_companies(project).filter(pk=pk).first()
    if shown is None:
        # A number that a dataset has cited still leads to the company after a join.
        if asked.origin and asked.origin.company_id not in (None, pk):
            return redirect("company", asked.origin.company_id)
        raise Http404
    context = {
        "project": project,
        "company": shown,
        "disagreements": [each for _pk, found in service.disagreements_of(project, [pk]) for each in found],
        "words": words,
        "others": listed_companies(project, words).exclude(pk=pk)[:15] if words else [],
        "may_decide": role_in(request.user, project.pk) >= Role.HISTORIAN,
    }
    return render(request, "annotation/company.html", context)


@require_POST
def join(request: Request, pk: int, other: int) -> HttpResponse:
    one, two = (fetch(request.user, Company, each, Role.HISTORIAN) for each in (pk, other))
    with refusal_as_message(request):
        service.join(one, two, request.user)
    return redirect("company", pk)


@require_POST
def split(request: Request, pk: int) -> HttpResponse:
    entry = fetch(request.user, Entry.objects.exclude(company=None), pk, Role.HISTORIAN)
    with refusal_as_message(request):
        service.split(entry, request.user)
    return redirect("company", entry.company_id)


urlpatterns = [
    path("projects/<int:pk>/companies/", companies, name="companies"),
    path("projects/<int:pk>/companies/compare/", compare, name="compare-editions"),
    path("matches/<int:pk>/", decide, name="decide-match"),
    path("companies/<int:pk>/", company, name="company"),
    path("companies/<int:pk>/join/<int:other>/", join, name="join-companies"),
    path("entries/<int:pk>/take-out/", split, name="take-out-entry"),
]
