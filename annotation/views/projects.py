"""The home page, and a project's overview."""

from collections import Counter, defaultdict
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotation.access import Request, fetch, projects_of, role_in
from annotation.models import Draft, Job, Project, Role, Section, State
from annotation.presets import load_preset, preset_names
from annotation.services.doubles import unsettled
from annotation.services.projects import create_project
from annotation.services.queue import offered
from annotation.wording import worded


class ProjectForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    preset = forms.ChoiceField(
        label=_("Kind of book"),
        widget=forms.RadioSelect,
        choices=lambda: [(name, load_preset(name).title) for name in preset_names()],
    )


def overview(request: Request, project: Project) -> dict[str, Any]:
    """Sections by type and state, and from them what this person could do next."""
    types = list(project.types.all())
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for pk, state, count in Section.objects.filter(type__in=types).values_list("type", "state").annotate(Count("pk")):
        counts[pk][state] = count
    tagged = [(kind, counts[kind.pk], counts[kind.pk].total()) for kind in types if kind.labels]
    totals = sum((states for _kind, states, _total in tagged), Counter[str]())
    to_settle = unsettled(project.pk).exclude(second=None).count()
    role = role_in(request.user, project.pk)
    return {
        "project": project,
        "tagged": tagged,
        "untagged": [(kind, counts[kind.pk].total()) for kind in types if not kind.labels and counts[kind.pk]],
        "totals": totals,
        "usable": totals[State.VERIFIED] + totals[State.ACCEPTED],
        "wanted": totals.total() - totals[State.EXCLUDED],
        "to_correct": max(totals[State.QUEUED] - to_settle, 0),
        "states": State.choices,
        "is_admin": role >= Role.ADMIN,
        "may_correct": role >= Role.HISTORIAN,
        "has_documents": project.documents.exists(),
        "has_work": offered(request.user, project).exists(),
        "to_settle": to_settle,
        "busy": project.jobs.filter(state__in=[Job.State.PENDING, Job.State.RUNNING]).exists(),
        "drafts": Draft.objects.filter(user=request.user, section__project=project),
    }


def home(request: Request) -> HttpResponse:
    overviews = [overview(request, project) for project in projects_of(request.user)]
    return render(request, "annotation/home.html", {"overviews": overviews})


def project(request: Request, pk: int) -> HttpResponse:
    shown = overview(request, fetch(request.user, Project, pk))
    return render(request, "annotation/project.html", {"project": shown["project"], "overview": shown})


def new_project(request: Request) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        created = create_project(form.cleaned_data["name"], form.cleaned_data["preset"], request.user)
        return redirect("documents", created.pk)
    presets = sorted((worded(load_preset(name)) for name in preset_names()), key=lambda preset: not preset.language)
    return render(request, "annotation/new_project.html", {"form": form, "presets": presets})


urlpatterns = [
    path("", home, name="home"),
    path("projects/new/", new_project, name="new-project"),
    path("projects/<int:pk>/", project, name="project"),
]
