"""Who may see and do what. Every page and endpoint fetches its object through here."""

from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotation.models import Membership, Project, Role

M = TypeVar("M", bound=Model)


class Request(HttpRequest):
    """A request that has passed the sign-in."""

    user: User
    htmx: Any


def role_in(user: User | AnonymousUser, project_id: int) -> int:
    """A Role, or 0 for an outsider."""
    if user.is_superuser:
        return Role.ADMIN
    membership = Membership.objects.filter(project_id=project_id, user_id=user.pk or 0).first()
    return membership.role if membership else 0


def projects_of(user: User, role: Role = Role.VIEWER) -> QuerySet[Project]:
    if user.is_superuser:
        return Project.objects.all()
    return Project.objects.filter(memberships__user=user, memberships__role__gte=role)


def fetch(user: User, source: type[M] | QuerySet[M], pk: int, role: Role = Role.VIEWER) -> M:
    """A project, or anything that belongs to one directly or through its document.

    To an outsider it does not exist; a member whose role is too low is refused.
    """
    found: Any = get_object_or_404(source, pk=pk)
    if isinstance(found, Project):
        project_id = found.pk
    else:
        project_id = found.project_id if hasattr(found, "project_id") else found.document.project_id
    held = role_in(user, project_id)
    if not held:
        raise Http404
    if held < role:
        raise PermissionDenied
    return found
