"""The section browser."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.access import Request, fetch
from annotation.models import Project, Section
from annotation.services.browsing import CHECK_TITLES, SectionFilter
from annotation.views.excerpts import excerpt

PER_PAGE = 30
AHEAD = 300  # sections counted with the page; a longer count is fetched after it is shown


class Paging(forms.Form):
    page = forms.IntegerField(min_value=1, max_value=10**6)


def sections(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk)
    chosen, paging = SectionFilter(project, request.GET), Paging(request.GET)
    context: dict[str, Any] = {"project": project, "filter": chosen}
    if chosen.is_valid():
        number = paging.cleaned_data["page"] if paging.is_valid() else 1
        skipped = (number - 1) * PER_PAGE
        ids = list(chosen.sections().values_list("pk", flat=True)[skipped : skipped + AHEAD])
        context |= {
            "rows": rows_of(ids[:PER_PAGE], chosen),
            "count": skipped + len(ids) if ids else 0,
            "more": len(ids) == AHEAD,
            "previous": number - 1,
            "number": number,
            "next": number + 1 if len(ids) > PER_PAGE else 0,
            "filtered": any(value not in (None, "") for value in chosen.cleaned_data.values()),
        }
    return render(request, "annotation/sections.html", context)


def rows_of(ids: list[int], chosen: SectionFilter) -> list[dict[str, Any]]:
    found, needles = Section.objects.select_related("entry", "author").in_bulk(ids), chosen.needles
    types = {kind.pk: kind for kind in chosen.types.values()}
    return [
        {
            "section": section,
            "type": types.get(section.type_id or 0),
            "document": chosen.documents[section.document_id],
            "name": excerpt(section.entry.name, needles),
            "text": excerpt(section.text, needles),
            "failed": [CHECK_TITLES.get(code, code) for code in section.failed.split("|") if code],
            # Rounded down: 0.899 is not yet the 0.9 from which sections are accepted.
            "confidence": None if section.confidence is None else int(round(section.confidence * 100, 6)) / 100,
        }
        for section in (found[pk] for pk in ids if pk in found)
    ]


def count(request: Request, pk: int) -> HttpResponse:
    chosen = SectionFilter(fetch(request.user, Project, pk), request.GET)
    total = chosen.sections().count() if chosen.is_valid() else 0
    return render(request, "annotation/sections_count.html", {"count": total})


urlpatterns = [
    path("projects/<int:pk>/sections/", sections, name="sections"),
    path("projects/<int:pk>/sections/count/", count, name="count-sections"),
]
