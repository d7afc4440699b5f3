"""Accounts, without a mail server: people get in through one-time links."""

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotation.models import Project
from annotation.services.projects import set_role


def password_link(user: User) -> str:
    """A path at which this person chooses a password. It works once, within three days."""
    account = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("choose-password", args=[account, default_token_generator.make_token(user)])


def link_to_send(request: HttpRequest, user: User) -> str:
    return (settings.PUBLIC_URL or request.build_absolute_uri("/")[:-1]) + password_link(user)


@transaction.atomic
def add_person(project: Project, username: str, role: int) -> tuple[User, bool]:
    """Give this person a role, and tell whether their account is new.

    Only then may a project's admin have a password link: one to an existing account would open its other projects too.
    """
    known = User.objects.filter(username__iexact=username).first()
    person = known or User.objects.create_user(username)
    set_role(project, person, role)
    return person, known is None
