"""Projects and their people."""

from datetime import datetime
from typing import Any, Literal

from django.core.exceptions import PermissionDenied
from django.db.models import Count
from rest_framework.request import Request

from annotation.access import projects_of, role_in
from annotation.models import Membership, Project, Role, State
from annotation.presets import load_preset, preset_names
from annotation.services import projects
from annotation.views.projects import ProjectForm
from workbench import accounts
from workbench.api.routing import Given, Routes, Shown, checked
from workbench.people import PersonForm

route = Routes("Projects and people")
RoleName = Literal["viewer", "historian", "admin"]


class PresetOut(Shown):
    id: str
    title: str
    description: str
    language: str


class ProjectOut(Shown):
    """`role` is yours, and `sections` counts them by state."""

    id: int
    name: str
    preset: str
    created: datetime
    role: RoleName
    sections: dict[State, int]

    @staticmethod
    def computed(request: Request, found: Project) -> dict[str, Any]:
        counts = dict(found.sections.values_list("state").annotate(Count("pk")))
        return {"role": Role(role_in(request.user, found.pk)).name.lower(), "sections": counts}


class ProjectIn(Given):
    name: str
    preset: str


@route("GET", "presets/", None, list[PresetOut])
def list_presets(request: Request) -> Any:
    return [load_preset(name) for name in preset_names()]


@route("GET", "projects/", None, list[ProjectOut])
def list_projects(request: Request) -> Any:
    return projects_of(request.user)


@route("POST", "projects/", None, ProjectOut, 201)
def create_project(request: Request, body: ProjectIn) -> Project:
    """For site administrators only."""
    if not request.user.is_superuser:
        raise PermissionDenied
    return projects.create_project(**checked(ProjectForm(body.as_data())).cleaned_data, admin=request.user)


@route("GET", "projects/<int:pk>/", Role.VIEWER, ProjectOut)
def get_project(request: Request, project: Project) -> Project:
    return project


class MemberOut(Shown):
    """`password_link` is given once, for a new account or on request."""

    id: int
    username: str
    role: RoleName
    password_link: str | None

    @staticmethod
    def computed(request: Request, found: Membership) -> dict[str, Any]:
        return {"username": found.user.username, "role": Role(found.role).name.lower(), "password_link": None}


class MemberIn(Given):
    username: str
    role: RoleName


def with_link(request: Request, membership: Membership) -> MemberOut:
    member = MemberOut.of(request, membership)
    member.password_link = accounts.link_to_send(request, membership.user)
    return member


@route("GET", "projects/<int:pk>/members/", Role.ADMIN, list[MemberOut])
def list_members(request: Request, project: Project) -> Any:
    return project.memberships.select_related("user").order_by("pk")


@route("POST", "projects/<int:pk>/members/", Role.ADMIN, MemberOut)
def set_member(request: Request, project: Project, body: MemberIn) -> Any:
    """Add a person, with a new account if need be, or change their role."""
    asked = checked(PersonForm({"username": body.username, "role": Role[body.role.upper()]})).cleaned_data
    person = accounts.add_person(project, asked["username"], asked["role"], request.user)
    membership = project.memberships.get(user=person)
    invited = accounts.is_unclaimed(person) and accounts.may_send_link(request.user, person)
    return with_link(request, membership) if invited else membership


@route("DELETE", "members/<int:pk>/", Role.ADMIN)
def remove_member(request: Request, membership: Membership) -> None:
    """Their work stays."""
    projects.set_role(membership.project, membership.user, None)


@route("POST", "members/<int:pk>/password-link/", Role.ADMIN, MemberOut)
def make_password_link(request: Request, membership: Membership) -> MemberOut:
    """For site administrators. A project's admin can only renew an invitation to their own projects."""
    return with_link(request, membership)
