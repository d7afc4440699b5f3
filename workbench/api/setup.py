"""The rules that cut a project's books, and its currencies."""

from decimal import Decimal
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from msgspec import Struct, convert
from msgspec.structs import replace
from rest_framework.request import Request

from annotation.models import Document, Project, Role
from annotation.records import Currency
from annotation.sectioning import CutEntry, Rules
from annotation.sectioning.suspects import suspects
from annotation.services import currencies, setup
from annotation.services.documents import rules_of
from annotation.text import InputError
from annotation.views.currencies import CurrencyForm
from annotation.views.setup import titles_of
from annotation.views.setup_form import RulesForm
from learning.views.saved_setups import setup_file
from workbench.api.routing import Count, Download, Given, OneFile, Routes, Shown, checked

route = Routes("Set-up")


def checked_rules(project: Project, rules: Rules) -> Rules:
    titles = titles_of(project)
    if unknown := set(setup.types_in(rules)) - titles.keys():
        raise InputError(_("There is no section type “%(type)s”.") % {"type": min(unknown)})
    return checked(RulesForm.holding(rules, titles)).rules()


@route("GET", "projects/<int:pk>/rules/", Role.ADMIN, Rules)
def get_rules(request: Request, project: Project) -> Rules:
    return rules_of(project)


@route("PUT", "projects/<int:pk>/rules/", Role.ADMIN, Rules, 202)
def apply_rules(request: Request, project: Project, body: Rules) -> Rules:
    """The books are cut again in the background. People's work is kept."""
    setup.apply_rules(project, checked_rules(project, body))
    return rules_of(project)


def book(document: Document) -> Document:
    return get_object_or_404(setup.books_of(document.project), pk=document.pk)


@route("GET", "documents/<int:pk>/proposed-rules/", Role.ADMIN, Rules)
def propose_rules(request: Request, document: Document) -> Rules:
    """Rules that suit the headings which recur in this book."""
    return setup.proposed_rules(book(document))


class TrialIn(Given):
    rules: Rules
    page: Count = 0


class TrialOut(Shown):
    """What the rules make of the pages with the indexes `first` to `last`."""

    first: int
    last: int
    entries: list[CutEntry]


@route("POST", "documents/<int:pk>/try-rules/", Role.ADMIN, TrialOut)
def try_rules(request: Request, document: Document, body: TrialIn) -> Any:
    """Cut some thirty pages around one, and store nothing."""
    page = get_object_or_404(book(document).pages.defer("data"), index=body.page)
    trial = setup.try_rules(document, checked_rules(document.project, body.rules), page.index)
    for entry in trial.entries:
        entry.sections = [replace(section, boxes=[]) for section in entry.sections]
    return trial


class SuspectOut(Struct):
    """An entry that may be wrongly cut."""

    cause: str
    type: str
    name: str
    page: int


@route("GET", "documents/<int:pk>/suspects/", Role.ADMIN, list[SuspectOut])
def list_suspect_entries(request: Request, document: Document) -> Any:
    groups = suspects(setup.outlines_of(document))
    return [SuspectOut(group.cause, group.type, entry.name, entry.page) for group in groups for entry in group.entries]


@route("GET", "projects/<int:pk>/setup/", Role.ADMIN, Download)
def download_setup(request: Request, project: Project) -> Any:
    """Rules, tag sets, currencies and examples, for another project."""
    return setup_file(request, project.pk)


@route("POST", "projects/<int:pk>/setup/", Role.ADMIN)
def use_setup(request: Request, project: Project, upload: OneFile) -> None:
    from learning.services import saved_setups  # loads the learning, which a start does not

    saved_setups.use_setup(project, upload.file, upload.file.name or "")


class CurrencyIn(Given):
    title: str
    forms: list[str] = []
    shared: list[str] = []
    misread: list[str] = []
    since: int | None = None
    until: int | None = None
    home: list[str] = []
    follows: str = ""
    worth: Decimal | None = None


@route("GET", "projects/<int:pk>/currencies/", Role.VIEWER, list[Currency])
def list_currencies(request: Request, project: Project) -> Any:
    return list(currencies.currencies_of(project).values())


@route("PUT", "projects/<int:pk>/currencies/<slug:code>/", Role.ADMIN, Currency)
def save_currency(request: Request, project: Project, code: str, body: CurrencyIn) -> Currency:
    """Add a currency, or replace the one with this code."""
    printed = {name: ", ".join(getattr(body, name)) for name in ("forms", "shared", "misread")}
    form = CurrencyForm(body.as_data() | printed | {"code": code})
    form.fields["follows"].choices = [(other, other) for other in currencies.currencies_of(project)]  # type: ignore[attr-defined]
    unit = convert(checked(form).cleaned_data, Currency)
    currencies.save_currency(project, unit)
    return unit


@route("DELETE", "projects/<int:pk>/currencies/<slug:code>/", Role.ADMIN)
def remove_currency(request: Request, project: Project, code: str) -> None:
    if code not in currencies.currencies_of(project):
        raise Http404
    currencies.remove_currency(project, code)
