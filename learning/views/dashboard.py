"""How the learning of each section type stands, and the admin's controls for it."""

from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.access import Request, fetch
from annotation.models import Project, Role, SectionType, State
from annotation.records.error_rate import wilson_interval
from annotation.services import jobs
from annotation.services.audits import audits_in, tally
from learning.core.advice import outlook
from learning.models import ModelVersion
from learning.services import steering
from learning.services.reports import Report, differences
from learning.services.requests import request_round, round_key
from learning.services.thresholds import SCORED, preview, spread_of, threshold_in_force
from learning.services.versions import version_in_use
from learning.views import charts

SHARE = {"min": 0, "max": 1, "step": "any"}


class SettingsForm(forms.ModelForm):
    class Meta:
        model = SectionType
        fields = steering.SETTINGS
        widgets = {"audit_share": forms.NumberInput(SHARE)} | {
            name: forms.NumberInput(SHARE | {"step": 0.01}) for name in ("queue_below", "accept_at")
        }
        help_texts = {
            "round_every": _("With 0, a round starts only when an admin asks for one."),
            "train_on_accepted": _("Best left off: the machine then learns its own mistakes too."),
        }


def standing(section_type: SectionType) -> dict[str, Any]:
    """What the list of types and each dashboard both show."""
    counts = dict(section_type.sections.values_list("state").annotate(Count("pk")))
    history = section_type.rounds.filter(expected_right__isnull=False).values_list("verified", "expected_right")
    points = [(verified, share or 0.0) for verified, share in history]
    done, wrong = tally(audits_in(section_type))
    return {
        "type": section_type,
        "states": [(state, title, counts.get(state, 0)) for state, title in State.choices],
        "total": sum(counts.values()),
        "left": counts.get(State.QUEUED, 0) + counts.get(State.WAITING, 0) + counts.get(State.NEW, 0),
        "history": points,
        "outlook": outlook(points, sum(counts.get(state, 0) for state in SCORED)),
        "audit": {"done": done, "wrong": wrong, "rate": done and wrong / done, "range": wilson_interval(wrong, done)},
        "job": jobs.latest_job(round_key(section_type)),
    }


def learning(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk)
    standings = [standing(section_type) for section_type in project.types.all() if section_type.labels]
    return render(request, "learning/types.html", {"project": project, "standings": standings})


def thresholds_shown(section_type: SectionType, version: ModelVersion | None) -> dict[str, Any]:
    spread, in_force = spread_of(section_type), threshold_in_force(section_type)
    return {
        "bars": charts.histogram(spread),
        "queue_line": charts.across(section_type.queue_below),
        "accept_line": charts.across(in_force),
        "queue_below": section_type.queue_below,
        "in_force": in_force,
        "tightened": in_force > section_type.accept_at,
        "effect": preview(section_type, spread, may_accept=bool(version and version.may_accept)),
    }


def mistakes_shown(section_type: SectionType, version: ModelVersion | None) -> dict[str, Any]:
    report = msgspec.convert(version.report if version else {}, Report)
    tagset = section_type.worded
    labels = {label.id: label.title or label.id for label in tagset.labels}
    shapes = {shape.id: shape.title or shape.id for shape in tagset.shapes}
    # Saving a disputed section again, changed or not, is a person's answer.
    unanswered = section_type.sections.filter(state=State.VERIFIED).select_related("entry")
    if version:
        unanswered = unanswered.filter(revision__created__lt=version.created)
    sections = unanswered.in_bulk([dispute.section for dispute in report.disputes])
    return {
        "by_label": [(labels.get(line.id, line.id), line) for line in report.labels],
        "by_shape": [(shapes.get(line.id, _("Other records")), line) for line in report.shapes],
        "disputes": [
            (sections[dispute.section], differences(dispute.verified, dispute.guess, tagset))
            for dispute in report.disputes
            if dispute.section in sections
        ],
    }


def curves_shown(section_type: SectionType, history: list[tuple[int, float]]) -> dict[str, Any]:
    scores = section_type.versions.values_list("trained_on", "scores__span_f1")
    tags = [(count, score / 100) for count, score in scores if score is not None]
    widest = max((count for count, _ in [*history, *tags]), default=0)
    return {"widest": widest, "sections": charts.curve(history, widest), "tags": charts.curve(tags, widest)}


def dashboard(request: Request, pk: int) -> HttpResponse:
    changing = request.method == "POST"
    section_type = fetch(request.user, SectionType, pk, Role.ADMIN if changing else Role.VIEWER)
    # A copy, since a form writes even refused values into its instance.
    form = SettingsForm(request.POST if changing else None, instance=SectionType.objects.get(pk=pk))
    if form.is_valid():
        steering.save_settings(form.instance)
        messages.success(request, _("The settings are saved. A round now applies them."))
        return redirect("dashboard", pk)
    version = version_in_use(section_type)
    shown = standing(section_type)
    context = {
        "project": section_type.project,
        "standing": shown,
        "form": form,
        "version": version,
        "thresholds": thresholds_shown(section_type, version),
        "curves": curves_shown(section_type, shown["history"]),
        "rounds": section_type.rounds.select_related("version__type").defer("version__report").order_by("-pk")[:10],
        **mistakes_shown(section_type, version),
    }
    return render(request, "learning/dashboard.html", context)


def try_thresholds(request: Request, pk: int) -> HttpResponse:
    """The histogram under thresholds that are typed but not saved."""
    section_type = fetch(request.user, SectionType, pk)
    form = SettingsForm(request.GET, instance=section_type)
    shown = thresholds_shown(section_type, version_in_use(section_type)) if form.is_valid() else None
    return render(request, "learning/thresholds.html", {"thresholds": shown, "form": form, "trying": True})


def round_status(request: Request, pk: int) -> HttpResponse:
    """Polled while a round runs. The page is loaded afresh once it has ended."""
    section_type = fetch(request.user, SectionType, pk)
    job = jobs.latest_job(round_key(section_type))
    response = render(request, "learning/round_status.html", {"job": job, "type": section_type})
    if not (job and job.active):
        response["HX-Refresh"] = "true"
    return response


@require_POST
def start_round(request: Request, pk: int) -> HttpResponse:
    request_round(fetch(request.user, SectionType, pk, Role.ADMIN))
    return redirect("dashboard", pk)


urlpatterns = [
    path("projects/<int:pk>/learning/", learning, name="learning"),
    path("types/<int:pk>/learning/", dashboard, name="dashboard"),
    path("types/<int:pk>/learning/thresholds/", try_thresholds, name="try-thresholds"),
    path("types/<int:pk>/learning/round/", round_status, name="round-status"),
    path("types/<int:pk>/learning/start/", start_round, name="start-round"),
]
