"""Section types, their labels and their record shapes."""

from collections.abc import Sequence
from itertools import chain
from typing import TypeVar

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.access import Request, fetch
from annotation.models import Project, Role, SectionType
from annotation.presets import Label, Shape
from annotation.services import tagsets as service
from annotation.services.setup import create_type
from annotation.text import tagged
from annotation.views.refusals import refusal_as_message, refusal_in
from annotation.views.tagset_forms import KINDS, LabelForm, ShapeForm, TitleForm
from annotation.wording import unworded, worded

Thing = TypeVar("Thing", bound=Label | Shape)


def role_for(request: Request) -> Role:
    return Role.ADMIN if request.method == "POST" else Role.VIEWER


def asked_for(request: Request, things: Sequence[Thing], blank: Thing) -> Thing:
    """An imported label's id may hold any character, so it travels as a query parameter."""
    for thing in chain([blank], things):
        if thing.id == request.GET.get("id", ""):
            return thing
    raise Http404


def tagsets(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk, role_for(request))
    form = TitleForm(request.POST or None)
    if form.is_valid():
        with refusal_in(form):
            return redirect("tagset", create_type(project, form.cleaned_data["title"]).pk)
    return render(request, "annotation/tagsets.html", {"project": project, "form": form})


def tagset(request: Request, pk: int) -> HttpResponse:
    kind = fetch(request.user, SectionType, pk, role_for(request))
    shown = kind.worded
    form = TitleForm(request.POST or None, initial={"title": shown.title})
    if form.is_valid():
        with refusal_in(form):
            if form.has_changed():  # or a translation would take the title's place
                service.rename_type(kind, form.cleaned_data["title"])
            return redirect("tagset", pk)
    titles, labels = shown.titles, sorted(shown.labels, key=lambda label: label.retired)
    read_as = {label.id: titles[label.merged_into or label.id] for label in labels}
    context = {
        "project": kind.project,
        "type": kind,
        "form": form,
        "labels": [
            (each, KINDS[each.kind], read_as[each.id], [tagged(text) for text in each.examples]) for each in labels
        ],
        "shapes": [(each, list(dict.fromkeys(map(read_as.get, each.labels)))) for each in shown.shapes],
    }
    return render(request, "annotation/tagset.html", context)


def label(request: Request, pk: int) -> HttpResponse:
    kind = fetch(request.user, SectionType, pk, Role.ADMIN)
    stored, action = asked_for(request, kind.tagset.labels, Label("")), request.POST.get("action", "")
    shown = worded(stored)
    actions = {
        "retire": lambda: service.retire_label(kind, shown.id),
        "merge": lambda: service.merge_label(kind, shown.id, request.POST.get("into", "")),
        "restore": lambda: service.restore_label(kind, shown.id),
        "delete": lambda: service.delete_label(kind, shown.id),
    }
    if action in actions:
        with refusal_as_message(request):
            actions[action]()
            return redirect("tagset", pk)
        return redirect(request.get_full_path())
    form = LabelForm(request.POST or None, kind.tagset, shown)
    if form.is_valid():
        with refusal_in(form):
            service.save_label(kind, unworded(form.label(), stored))
            return redirect("tagset", pk)
    others = [other for other in kind.worded.labels if other.id != shown.id and not other.retired]
    context = {"project": kind.project, "type": kind, "label": shown, "form": form, "others": others}
    return render(request, "annotation/label.html", context)


def shape(request: Request, pk: int) -> HttpResponse:
    kind = fetch(request.user, SectionType, pk, Role.ADMIN)
    stored = asked_for(request, kind.tagset.shapes, Shape("", ()))
    shown = worded(stored)
    if "delete" in request.POST:
        service.delete_shape(kind, shown.id)
        return redirect("tagset", pk)
    form = ShapeForm(request.POST or None, kind.worded, shown)
    if form.is_valid():
        with refusal_in(form):
            service.save_shape(kind, unworded(form.shape(), stored))
            return redirect("tagset", pk)
    context = {"project": kind.project, "type": kind, "shape": shown, "form": form}
    return render(request, "annotation/shape.html", context)


urlpatterns = [
    path("projects/<int:pk>/tag-sets/", tagsets, name="tagsets"),
    path("types/<int:pk>/tag-set/", tagset, name="tagset"),
    path("types/<int:pk>/tag-set/label/", label, name="label"),
    path("types/<int:pk>/tag-set/shape/", shape, name="shape"),
]
