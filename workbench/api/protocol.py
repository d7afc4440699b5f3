"""Tokens, JSON and refusals, in the terms of Django REST framework. The settings name these classes."""

from typing import IO, Any

import msgspec
from django.contrib.auth.models import User
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.core.validators import ProhibitNullCharactersValidator
from django.utils.translation import gettext as _
from msgspec import Struct
from rest_framework import authentication, exceptions, negotiation, parsers, renderers
from rest_framework.response import Response

from annotation.services.revisions import StaleRevision
from annotation.text import InputError
from workbench import tokens

NO_NULLS = ProhibitNullCharactersValidator.message  # PostgreSQL cannot hold them


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = tokens.owner_of(key)
        if user is None:
            raise exceptions.AuthenticationFailed(_("This token is unknown or revoked. Make one under “API tokens”."))
        return user, None


class JsonParser(parsers.JSONParser):
    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        content = stream.read()
        if b"\\u0000" in content.replace(b"\\\\", b""):
            raise exceptions.ParseError(NO_NULLS)
        try:
            return msgspec.json.decode(content)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise exceptions.ParseError(str(error)) from None


class JsonRenderer(renderers.JSONRenderer):
    def render(self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else msgspec.json.encode(data, enc_hook=str)  # translated and lazy strings


class OneRenderer(negotiation.DefaultContentNegotiation):
    """Each endpoint has one kind of answer, so asking a download for `text/csv` is no reason to refuse it."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Refusal(Struct):
    """Why a request was refused."""

    detail: str
    fields: dict[str, list[str]] = {}


def refuse(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # which reads the settings that name this module

    if isinstance(error, InputError | msgspec.ValidationError):
        return Response(Refusal(str(error)), 400)
    if isinstance(error, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return Response(
            Refusal(_("The request is too large. Send many sections as an import, many files as a ZIP.")), 400
        )
    if isinstance(error, StaleRevision):
        return Response(Refusal(_("Someone changed this section first. Fetch it again.")), 409)
    if isinstance(error, exceptions.ValidationError):
        named = (" ".join(said if name == "__all__" else [f"{name}:", *said]) for name, said in error.detail.items())
        return Response(Refusal(" ".join(named), error.detail), 400)
    return exception_handler(error, context)
