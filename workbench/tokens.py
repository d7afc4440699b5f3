"""API tokens, and the page where people make and revoke their own. A token can make no other token."""

import hashlib
import secrets

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.access import Request
from annotation.models import Token


def digest_of(key: str) -> str:
    # A slow hash protects only what can be guessed, and 256 random bits cannot.
    return hashlib.sha256(key.encode()).hexdigest()


def make_token(user: User, name: str) -> str:
    key = f"ywb_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest_of(key))
    return key


def owner_of(key: str) -> User | None:
    token = Token.objects.select_related("user").filter(digest=digest_of(key), user__is_active=True).first()
    if token is None:
        return None
    # By the day, so that a request that only reads need not wait for the database's write lock.
    if token.last_used != timezone.localdate():
        Token.objects.filter(pk=token.pk).update(last_used=timezone.localdate())
    return token.user


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]


@never_cache
def tokens(request: Request) -> HttpResponse:
    form, key = TokenForm(request.POST or None), ""
    if form.is_valid():
        # Shown in this answer: a message for the next page would put the key in a cookie or the session.
        form, key = TokenForm(), make_token(request.user, form.cleaned_data["name"])
    return render(request, "tokens.html", {"form": form, "key": key, "tokens": Token.objects.filter(user=request.user)})


@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(Token, pk=pk, user=request.user).delete()
    messages.success(request, _("The token no longer works."))
    return redirect("tokens")
