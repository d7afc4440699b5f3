"""The correction screen: its page, its queue and its saves."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
from django.contrib.staticfiles.finders import find
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import include, path, reverse
from django.views.decorators.cache import never_cache

from annotation.access import Request, fetch, projects_of, role_in
from annotation.models import Project, Role, Section, SectionType, State
from annotation.services import drafts, queue
from annotation.services.revisions import check_tags
from annotation.views.review_json import Id, Work, body, endpoint, owner
from annotation.views.review_sheet import SECTIONS, sheet, view
from annotation.views.review_words import WORDS
from annotation.wording import ATTRIBUTES

# Named in the page, so that the browser fetches them side by side and not one import after another.
MODULES = sorted(f"js/review/{path.name}" for path in Path(str(find("js/review"))).glob("*.js"))


class Held(msgspec.Struct):
    """The sections that a screen has open, has fetched ahead or has yet to deliver."""

    sections: Annotated[list[Id], msgspec.Meta(max_length=5000)] = []
    project: int | None = None  # the one on screen
    released: Annotated[list[Id], msgspec.Meta(max_length=5000)] = []


class Skipped(msgspec.Struct):
    work: Work | None = None  # what was begun stays a draft


def narrowed(request: Request) -> queue.Scope | None:
    """The section type or project that the address asks for."""
    given = request.GET.get("type") or request.GET.get("project")
    if not given:
        return None
    if not given.isdecimal() or len(given) > 18:
        raise Http404
    if request.GET.get("type"):
        return fetch(request.user, SectionType, int(given))
    return fetch(request.user, Project, int(given))


def project_of(scope: queue.Scope) -> Project:
    return scope if isinstance(scope, Project) else scope.project


def take_next(request: Request, held: Held) -> Section | None:
    """A sitting stays with one project for as long as that has work: its labels and its book are in the mind."""
    projects = list(projects_of(request.user, Role.HISTORIAN))
    if scope := narrowed(request):
        found = queue.take_next(request.user, [scope] * (project_of(scope) in projects), held.sections)
    else:
        present = [project for project in projects if project.pk == held.project]
        found = queue.take_next(request.user, present, held.sections)
        found = found or queue.take_next(request.user, projects, held.sections)
    return SECTIONS.get(pk=found) if found else None


def opened(request: Request, section: Section) -> dict[str, Any]:
    may_edit = role_in(request.user, section.project_id) >= Role.HISTORIAN
    if may_edit and not section.retired:
        queue.lease(request.user, section.pk)
    return sheet(section, request.user, may_edit=may_edit)


def page(request: Request, project: Project | None, first: dict[str, Any] | None) -> HttpResponse:
    scope = narrowed(request)
    start = {
        "sheet": msgspec.to_builtins(first),
        "project": project and project.pk,
        "words": WORDS,
        "attributes": ATTRIBUTES,
        "states": dict(State.choices),
        "signIn": reverse("login"),
        "skipped": queue.skipped(request.user).count(),
        "owner": owner(request.user),
    }
    context = {
        "project": project,
        "start": start,
        "modules": MODULES,
        "types": [kind for kind in project.types.all() if kind.labels] if project else [],
        "narrowed_type": scope if isinstance(scope, SectionType) else None,
    }
    return render(request, "annotation/review.html", context)


@never_cache
def review(request: Request) -> HttpResponse:
    if found := take_next(request, Held()):
        return page(request, found.project, sheet(found, request.user, may_edit=True))
    scope = narrowed(request)
    return page(request, project_of(scope) if scope else None, None)


@never_cache
def section(request: Request, pk: int) -> HttpResponse:
    found = fetch(request.user, SECTIONS, pk)
    return page(request, found.project, opened(request, found))


@endpoint
def next_section(request: Request) -> object:
    found = take_next(request, body(request, Held))
    return {
        "sheet": found and sheet(found, request.user, may_edit=True),
        "skipped": 0 if found else queue.skipped(request.user).count(),
    }


@endpoint
def leases(request: Request) -> object:
    """Keep these sections, and name those that have left the queue or gone to someone else meanwhile."""
    held = body(request, Held)
    queue.release(request.user, held.released)
    allowed = Section.objects.filter(pk__in=held.sections, project__in=projects_of(request.user, Role.HISTORIAN))
    ranks = dict(allowed.values_list("pk", "rank"))
    return [pk for pk in held.sections if pk not in ranks or not queue.lease(request.user, pk) or ranks[pk] is None]


@endpoint
def unskip(request: Request) -> None:
    queue.forget_skips(request.user)


@endpoint
def open_section(request: Request, pk: int) -> object:
    return opened(request, fetch(request.user, SECTIONS, pk))


@endpoint
def check(request: Request, pk: int) -> object:
    found, tagged = fetch(request.user, SECTIONS, pk), body(request, Work).tagged
    check_tags(tagged, found.type)
    return view(found, tagged)


@endpoint
def draft(request: Request, pk: int) -> None:
    found, work = fetch(request.user, SECTIONS, pk, Role.HISTORIAN), body(request, Work)
    drafts.keep_draft(found, request.user, work.tagged, work.based_on, work.suggestion)


@endpoint
def discard(request: Request, pk: int) -> None:
    drafts.discard_draft(fetch(request.user, SECTIONS, pk), request.user)


@endpoint
def save(request: Request, pk: int) -> None:
    found, work = fetch(request.user, SECTIONS, pk, Role.HISTORIAN), body(request, Work)
    drafts.submit(
        found, request.user, work.tagged, work.based_on, state=work.state, note=work.note, suggestion_id=work.suggestion
    )


@endpoint
def skip(request: Request, pk: int) -> None:
    found, work = fetch(request.user, SECTIONS, pk, Role.HISTORIAN), body(request, Skipped).work
    if work:
        drafts.keep_draft(found, request.user, work.tagged, work.based_on, work.suggestion)
    queue.skip(request.user, found)


urlpatterns = [
    path("review/", review, name="review"),
    path("review/next/", next_section),
    path("review/leases/", leases),
    path("review/unskip/", unskip),
    path("review/<int:pk>/", section, name="section"),
    path("review/<int:pk>/open/", open_section),
    path("review/<int:pk>/check/", check),
    path("review/<int:pk>/draft/", draft),
    path("review/<int:pk>/discard/", discard),
    path("review/<int:pk>/save/", save),
    path("review/<int:pk>/skip/", skip),
    path("review/<int:pk>/", include("annotation.views.review_panels")),
    path("review/<int:pk>/", include("annotation.views.review_source")),
]
