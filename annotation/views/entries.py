"""The company page: one edition's entry, and the capital from all editions."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotation.access import Request, fetch
from annotation.models import Entry
from annotation.records import chart
from annotation.records.panel import PanelYear
from annotation.services import doubles
from annotation.services.companies import capital_of, entries_with
from annotation.services.currencies import currencies_of
from annotation.services.restructure_entries import adjacent_entry
from annotation.wording import worded

BASES = {
    "printed": _("Printed"),
    "derived": _("Worked out"),
    "edition": _("At the edition"),
    "carried": _("Unchanged"),
}
CAUTIONS = {
    "failed": _("A check fails."),
    "uncertain": _("A person doubts the value."),
    "unconfirmed-sum": _("The increases do not add up to the next total."),
    "undated-step-follows": _("The next change has no date."),
    "date-inferred": _("The date is inferred."),
    "currency-inferred": _("The currency is inferred."),
}


def stretches(years: Sequence[PanelYear]) -> list[dict[str, Any]]:
    """The rows of the table under the chart: one for as long as the same thing is known, or nothing."""

    def said(cell: PanelYear) -> object:
        stated = cell.claim and cell.claim.figure.basis != "carried"
        return cell.year if stated else (cell.claim, cell.dissent)

    rows = []
    for _said, group in groupby(years, said):
        first, *rest = group
        flags = [flag.partition(":")[0] for flag in first.claim.figure.flags] if first.claim else []
        if first.claim and first.claim.figure.basis == "carried":
            flags = [flag for flag in flags if not flag.endswith("inferred")]  # said in the row above
        rows.append(
            {
                "cell": first,
                "until": rest[-1].year if rest else None,
                "basis": first.claim and BASES[first.claim.figure.basis],
                "cautions": [caution for flag, caution in CAUTIONS.items() if flag in flags],
            }
        )
    return rows


def entry(request: Request, pk: int) -> HttpResponse:
    shown = fetch(request.user, Entry.objects.select_related("document__project"), pk)
    sections = shown.sections.select_related("type", "revision", "suggestion").order_by("position")
    years, units = capital_of(shown), currencies_of(shown.document.project)
    context = {
        "project": shown.document.project,
        "entry": shown,
        "editions": entries_with(shown).select_related("document"),
        "before": adjacent_entry(shown, after=False),
        "after": adjacent_entry(shown, after=True),
        "sections": [(each, doubles.tags_for(each, request.user)) for each in sections],
        "panels": [
            (panel, worded(units[panel.unit]) if panel.unit in units else None) for panel in chart.panels(years)
        ],
        "stretches": stretches(years),
        "frame": chart,
    }
    return render(request, "annotation/entry.html", context)


urlpatterns = [path("entries/<int:pk>/", entry, name="entry")]
