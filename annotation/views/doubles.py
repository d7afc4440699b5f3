"""Double annotation: the share, the agreement, and settling differences."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import Request, fetch, role_in
from annotation.models import Pair, Project, Revision, Role, Section, SectionType
from annotation.records.agreement import Reading
from annotation.services import doubles, settling
from annotation.services.revisions import StaleRevision
from annotation.views.review_sheet import regions

LISTED = 30


class ShareForm(forms.Form):
    percent = forms.FloatField(min_value=0, max_value=100)


class Choice(forms.Form):
    based_on = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    keep = forms.IntegerField(required=False)
    correct = forms.IntegerField(required=False)


def agreement(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk)
    pairs = doubles.unsettled(pk).select_related("section__entry", "first", "second")
    differing, waiting = pairs.exclude(second=None), pairs.filter(second=None)
    figures = []
    for kind in project.types.all():
        if kind.labels:
            found, titles = doubles.agreement(kind), kind.worded.titles
            by_label = sorted(found.labels.items(), key=lambda item: (item[1].share, item[0]))
            figures.append((kind, round(kind.double_share * 100, 2), found, [(titles[x], y) for x, y in by_label]))
    context = {
        "project": project,
        "figures": figures,
        "differing": differing[:LISTED],
        "differing_count": differing.count(),
        "waiting_count": waiting.count(),
        "alone": doubles.readers(pk).count() < 2,
        "may_settle": role_in(request.user, pk) >= Role.HISTORIAN,
    }
    return render(request, "annotation/agreement.html", context)


@require_POST
def share(request: Request, pk: int) -> HttpResponse:
    kind, form = fetch(request.user, SectionType, pk, Role.ADMIN), ShareForm(request.POST)
    if form.is_valid():
        settling.set_share(kind, form.cleaned_data["percent"] / 100)
        messages.success(request, _("The share is saved."))
    else:
        messages.error(request, _("Give a share between 0 and 100."))
    return redirect("agreement", kind.project_id)


@require_POST
def release(request: Request, pk: int) -> HttpResponse:
    settling.release_waiting(fetch(request.user, Project, pk, Role.ADMIN), request.user)
    return redirect("agreement", pk)


def side(own: Revision, other: Revision, section: Section) -> dict[str, Any]:
    """One reading, and what the other does not share."""
    tagged, titles = doubles.tags_of(own), section.type.worded.titles if section.type else {}
    mine, theirs = Reading(tagged, section.text), Reading(doubles.tags_of(other), section.text)
    return {
        "revision": own,
        "tagged": tagged,
        "other": doubles.tags_of(other),
        "tags": [(titles.get(tag.label), tag) for tag in mine.tags if tag not in theirs.tags],
        "records": [
            ([tagged.printed(tagged.spans[index]) for index in sorted(record.spans)], record.attributes)
            for record, compared in zip(tagged.records or (), mine.records, strict=True)
            if compared in mine.telling - theirs.telling
        ],
    }


def settle(request: Request, pk: int) -> HttpResponse:
    section = fetch(request.user, Section, pk, Role.HISTORIAN)
    pair = Pair.objects.filter(section=section, second__isnull=False).first()
    if pair is None:
        raise Http404  # also while the second reading is awaited, which must stay blind
    if pair.settled:
        messages.info(request, _("This section has been settled already."))
        return redirect("agreement", section.project_id)
    first, second = doubles.readings(pair)
    if (choice := Choice(request.POST or None)).is_valid():
        asked = choice.cleaned_data
        chosen = {first.pk: first, second.pk: second}.get(asked["keep"] or asked["correct"])
        try:
            if chosen is None:
                raise StaleRevision
            settling.settle(pair, chosen, request.user, asked["based_on"], to_correct=not asked["keep"])
        except StaleRevision:
            messages.warning(request, _("Someone changed this section while you had it open. Please look again."))
            return redirect("settle", pk)
        if not asked["keep"]:
            return redirect("section", pk)
        following = doubles.unsettled(section.project_id).exclude(second=None).first()
        return redirect("settle", following.pk) if following else redirect("agreement", section.project_id)
    context = {
        "project": section.project,
        "section": section,
        "regions": [(each, cropped(each["box"])) for each in regions(section)],
        "sides": [side(first, second, section), side(second, first, section)],
    }
    return render(request, "annotation/settle.html", context)


def cropped(box: list[int]) -> str:
    left, top, right, bottom = box
    margin = (right - left) // 50
    return f"{left - margin} {top - margin} {right - left + 2 * margin} {bottom - top + 2 * margin}"


urlpatterns = [
    path("projects/<int:pk>/agreement/", agreement, name="agreement"),
    path("projects/<int:pk>/agreement/release/", release, name="release-doubles"),
    path("types/<int:pk>/double-share/", share, name="double-share"),
    path("sections/<int:pk>/settle/", settle, name="settle"),
]
