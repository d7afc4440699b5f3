"""Section types, with their labels, record shapes and settings."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from django.db import transaction
from django.forms import model_to_dict
from django.http import Http404
from msgspec import UNSET, Meta, UnsetType
from rest_framework.request import Request

from annotation.models import Project, Role, SectionType
from annotation.presets import Label, Shape
from annotation.presets.schema import Kind
from annotation.services import settling, setup, tagsets
from annotation.views.tagset_forms import LabelForm, ShapeForm, TitleForm
from learning.services import steering
from learning.views.dashboard import SettingsForm
from workbench.api.routing import Count, Given, Routes, Shown, checked

route = Routes("Section types")
Share = Annotated[float, Meta(ge=0, le=1)]
Thing = TypeVar("Thing", Label, Shape)


class TypeOut(Shown):
    """`key` names the type in files, rules and filters."""

    id: int
    project_id: int
    key: str
    title: str
    labels: list[Label]
    shapes: list[Shape]
    engine: str
    queue_below: float
    accept_at: float
    round_every: int
    audit_share: float
    double_share: float
    linker: str
    train_on_accepted: bool


class TypeIn(Given):
    title: str


class TypeChange(Given):
    title: str | UnsetType = UNSET
    queue_below: Share | UnsetType = UNSET
    accept_at: Share | UnsetType = UNSET
    round_every: Count | UnsetType = UNSET
    audit_share: Share | UnsetType = UNSET
    double_share: Share | UnsetType = UNSET
    linker: Literal["link-tag", "minimum-distance"] | UnsetType = UNSET
    train_on_accepted: bool | UnsetType = UNSET


@route("GET", "projects/<int:pk>/types/", Role.VIEWER, list[TypeOut])
def list_types(request: Request, project: Project) -> Any:
    return project.types.all()


@route("POST", "projects/<int:pk>/types/", Role.ADMIN, TypeOut, 201)
def create_type(request: Request, project: Project, body: TypeIn) -> SectionType:
    return setup.create_type(project, checked(TitleForm(body.as_data())).cleaned_data["title"])


@route("GET", "types/<int:pk>/", Role.VIEWER, TypeOut)
def get_type(request: Request, kind: SectionType) -> SectionType:
    return kind


@route("PATCH", "types/<int:pk>/", Role.ADMIN, TypeOut)
@transaction.atomic
def change_type(request: Request, kind: SectionType, body: TypeChange) -> SectionType:
    """A raised threshold holds at once; the rest follows in a round."""
    changes = body.as_data()
    if "title" in changes:
        tagsets.rename_type(kind, checked(TitleForm(changes)).cleaned_data["title"])
    if "double_share" in changes:
        settling.set_share(kind, changes["double_share"])
    if not changes.keys().isdisjoint(steering.SETTINGS):
        form = SettingsForm(model_to_dict(kind, steering.SETTINGS) | changes, instance=kind)
        steering.save_settings(checked(form).instance)
    return kind


class LabelIn(Given):
    """Give `id` to replace that label's wording, kind and key. In `examples`, the tagged words stand in [ ]."""

    title: str
    kind: Kind = "text"
    id: str = ""
    key: str = ""
    guideline: str = ""
    examples: list[str] = []


class LabelAction(Given):
    """`into` is the label that a merged one is read as. Only a label that no tag has can be deleted."""

    id: str
    action: Literal["retire", "merge", "restore", "delete"]
    into: str = ""


class ShapeIn(Given):
    """Give `id` to replace that record shape."""

    title: str
    labels: list[str]
    id: str = ""
    attributes: dict[str, list[str]] = {}


def named(things: Sequence[Thing], name: str) -> Thing:
    found = next((thing for thing in things if thing.id == name), None)
    if found is None:
        raise Http404
    return found


@route("POST", "types/<int:pk>/labels/", Role.ADMIN, Label)
def save_label(request: Request, kind: SectionType, body: LabelIn) -> Label:
    label = named(kind.tagset.labels, body.id) if body.id else Label("")
    form = LabelForm(body.as_data() | {"examples": "\n".join(body.examples)}, kind.tagset, label)
    saved = tagsets.save_label(kind, checked(form).label())
    return named(kind.tagset.labels, saved)


@route("POST", "types/<int:pk>/labels/actions/", Role.ADMIN, TypeOut)
def retire_merge_restore_or_delete_label(request: Request, kind: SectionType, body: LabelAction) -> SectionType:
    """Stored tags are never rewritten."""
    if body.action == "merge":
        tagsets.merge_label(kind, body.id, body.into)
    else:
        actions = {"retire": tagsets.retire_label, "restore": tagsets.restore_label, "delete": tagsets.delete_label}
        actions[body.action](kind, body.id)
    return kind


@route("POST", "types/<int:pk>/shapes/", Role.ADMIN, Shape)
def save_shape(request: Request, kind: SectionType, body: ShapeIn) -> Shape:
    shape = named(kind.tagset.shapes, body.id) if body.id else Shape("", ())
    attributes = "\n".join(f"{name}: {', '.join(values)}" for name, values in body.attributes.items())
    form = ShapeForm(body.as_data() | {"attributes": attributes}, kind.tagset, shape)
    saved = tagsets.save_shape(kind, checked(form).shape())
    return named(kind.tagset.shapes, saved)


@route("DELETE", "types/<int:pk>/shapes/<str:shape>/", Role.ADMIN)
def delete_shape(request: Request, kind: SectionType, shape: str) -> None:
    tagsets.delete_shape(kind, named(kind.tagset.shapes, shape).id)
