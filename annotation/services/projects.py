"""Creating projects and giving people roles."""

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Membership, Project, Role, SectionType
from annotation.presets import TagSet, load_preset
from annotation.sectioning import load_rules
from annotation.text import InputError


@transaction.atomic
def create_project(name: str, preset: str, admin: User) -> Project:
    tagsets = load_preset(preset).types
    project = Project.objects.create(name=name, preset=preset, rules=msgspec.to_builtins(load_rules(preset)))
    for tagset in tagsets:
        add_type(project, tagset)
    Membership.objects.create(project=project, user=admin, role=Role.ADMIN)
    return project


def add_type(project: Project, tagset: TagSet) -> SectionType:
    fields = msgspec.json.decode(msgspec.json.encode(tagset))
    key = fields.pop("id")
    return SectionType.objects.create(project=project, key=key, **{"title": key} | fields)


@transaction.atomic
def set_role(project: Project, user: User, role: int | None) -> None:
    """Give a person a role, or with None take them off the project. Their work stays."""
    if role != Role.ADMIN and not project.memberships.filter(role=Role.ADMIN).exclude(user=user).exists():
        raise InputError(_("A project needs an admin. Make someone else one first."))
    if role is None:
        project.memberships.filter(user=user).delete()
    else:
        Membership.objects.update_or_create(project=project, user=user, defaults={"role": role})


def find_project(name_or_number: str) -> Project:
    """The project that a command names."""
    found = [project for project in Project.objects.all() if name_or_number in (project.name, str(project.pk))]
    if len(found) != 1:
        known = ", ".join(f"{project.pk} ({project})" for project in Project.objects.all()) or "none yet"
        raise InputError(f"“{name_or_number}” does not name one project. Give its number: {known}.")
    return found[0]
