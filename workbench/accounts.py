"""Accounts, without a mail server: people get in through one-time links."""

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode


def password_link(user: User) -> str:
    """A path at which this person chooses a password. It works once, within three days."""
    account = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("choose-password", args=[account, default_token_generator.make_token(user)])
