"""Telling a person why a service refused. The rest of the block is left out, and the view goes on after it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest

from annotation.text import InputError


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


@contextmanager
def refusal_in(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """Among the form's errors, so that nothing typed is lost."""
    try:
        yield
    except InputError as error:
        form.add_error(field, str(error))
