"""Accounts, without a mail server: people get in through one-time links."""

import logging
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from annotation.access import Request, projects_of
from annotation.models import Project, Role, Token
from annotation.services.projects import set_role
from annotation.text import InputError

logger = logging.getLogger(__name__)


class Invitations(PasswordResetTokenGenerator):
    """A project admin's links. Each ends when the account gets another right, which its maker might not have."""

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        rights = [user.is_superuser, *user.memberships.order_by("pk").values_list("pk", flat=True)]
        return f"{super()._make_hash_value(user, timestamp)}{rights}"


class AnyLink(PasswordResetTokenGenerator):
    """Makes a site administrator's links, and accepts both kinds."""

    def check_token(self, user: Any, token: str | None) -> bool:
        return bool(user and user.is_active) and (
            super().check_token(user, token) or INVITATIONS.check_token(user, token)
        )


INVITATIONS, ANY_LINK = Invitations(), AnyLink()


def password_link(user: User, links: PasswordResetTokenGenerator = ANY_LINK) -> str:
    """A path at which this person chooses a password. It works once, within three days."""
    account = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("choose-password", args=[account, links.make_token(user)])


def is_unclaimed(person: User) -> bool:
    return not person.has_usable_password() and person.last_login is None


def may_send_link(sender: User, person: User) -> bool:
    """Whoever holds the link can become that person, so it must open nothing that the sender cannot open already."""
    if sender.is_superuser:
        return True
    elsewhere = person.memberships.exclude(project__in=projects_of(sender, Role.ADMIN))
    return is_unclaimed(person) and not person.is_superuser and not elsewhere.exists()


def link_to_send(request: Request, person: User) -> str:
    if not may_send_link(request.user, person):
        raise PermissionDenied
    logger.info("%s made a password link for %s.", request.user, person)
    site = settings.PUBLIC_URL or request.build_absolute_uri("/")[:-1]
    return site + password_link(person, ANY_LINK if request.user.is_superuser else INVITATIONS)


def account_named(name: str) -> User:
    """The account of this name, whatever its case. A new one has no password and no role."""
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        problem = _("“%(name)s” is not a user name. Use letters, digits and @ . + - _ only.")
        raise InputError(problem % {"name": name[:150]}) from None
    name = User.normalize_username(name)
    return User.objects.filter(username__iexact=name).first() or User.objects.create_user(name)


def find_account(name: str) -> User:
    if found := User.objects.filter(username__iexact=name).first():
        return found
    owners = ", ".join(User.objects.filter(is_superuser=True).values_list("username", flat=True)) or "none"
    raise InputError(f"There is no account “{name}”. Site administrators: {owners}.")


@transaction.atomic
def add_person(project: Project, username: str, role: int, by: User) -> User:
    person = account_named(username)
    set_role(project, person, role)
    logger.info("%s made %s %s of project %s.", by, person, Role(role).name.lower(), project.pk)
    return person


def make_site_admin(name: str) -> User:
    person = account_named(name)
    person.is_superuser = True
    person.save(update_fields=["is_superuser"])
    return person


@transaction.atomic
def set_open(person: User, is_open: bool) -> None:
    """Closing also ends the password, sign-ins and tokens, so that none comes back when the account is opened again."""
    person.is_active = is_open
    if not is_open:
        person.set_unusable_password()
        Token.objects.filter(user=person).delete()
    person.save(update_fields=["is_active", "password"])
