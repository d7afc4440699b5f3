"""The list of currencies, and the form for one."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from msgspec import convert
from msgspec.structs import asdict

from annotation.access import Request, fetch
from annotation.models import Project, Role
from annotation.presets import LANGUAGES
from annotation.records import Currency
from annotation.services import currencies as service
from annotation.text import InputError
from annotation.views.refusals import refusal_as_message, refusal_in
from annotation.wording import unworded, worded


class FormsField(forms.CharField):
    """Printed forms, with commas between them."""

    def __init__(self, label: Any, help_text: Any) -> None:
        super().__init__(label=label, help_text=help_text, required=False, max_length=2000)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, tuple) else value

    def clean(self, value: Any) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, super().clean(value).replace(";", ",").split(","))))


class CurrencyForm(forms.Form):
    code = forms.SlugField(label=_("Code"), max_length=30, help_text=_("As it stands in datasets. It never changes."))
    title = forms.CharField(label=_("Name"), max_length=100)
    since = forms.IntegerField(label=_("First year"), required=False, min_value=1000, max_value=2200)
    until = forms.IntegerField(label=_("Last year"), required=False, min_value=1000, max_value=2200)
    home = forms.MultipleChoiceField(
        label=_("Meant in those years, where none is printed, by books in"),
        choices={code: name for code, name in LANGUAGES.items() if "-" not in code},
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    follows = forms.ChoiceField(label=_("Replaced this currency"), required=False)
    worth = forms.DecimalField(
        label=_("Rate"),
        help_text=_("How many of the old units one of these is. Give it only if one rate held for every company."),
        required=False,
        max_digits=20,
    )
    shared = FormsField(
        _("Shared forms"), _("They name other currencies too, like “fr.”. The section and the period then decide.")
    )
    misread = FormsField(_("Misread forms"), _("What the OCR makes of it, like “31.” for “M.”."))
    forms = FormsField(_("Printed forms"), _("With commas between them. Case, accents, dots and spaces do not matter."))
    field_order = ["code", "title", "forms", "shared", "misread"]


def currencies(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk)
    units = [worded(unit) for unit in service.currencies_of(project).values()]
    return render(request, "annotation/currencies.html", {"project": project, "units": units})


def currency(request: Request, pk: int, code: str = "") -> HttpResponse:
    project = fetch(request.user, Project, pk, Role.ADMIN)
    units = service.currencies_of(project)
    if code and code not in units:
        raise Http404
    shown = worded(units[code]) if code else None
    form = CurrencyForm(request.POST or None, initial=asdict(shown) if shown else None)
    form.fields["code"].disabled = bool(code)
    others = [(unit.code, worded(unit).title) for unit in units.values() if unit.code != code]
    form.fields["follows"].choices = [("", "—"), *others]  # type: ignore[attr-defined]
    if form.is_valid():
        unit = convert(form.cleaned_data, Currency)
        with refusal_in(form):
            if not code and unit.code in units:
                raise InputError(_("A currency with this code exists. Change that one, or choose another code."))
            service.save_currency(project, unworded(unit, units[code]) if code else unit)
            return redirect("currencies", pk)
    return render(request, "annotation/currency.html", {"project": project, "form": form, "unit": shown})


@require_POST
def remove(request: Request, pk: int, code: str) -> HttpResponse:
    with refusal_as_message(request):
        service.remove_currency(fetch(request.user, Project, pk, Role.ADMIN), code)
    return redirect("currencies", pk)


urlpatterns = [
    path("projects/<int:pk>/currencies/", currencies, name="currencies"),
    path("projects/<int:pk>/new-currency/", currency, name="new-currency"),
    path("projects/<int:pk>/currencies/<slug:code>/", currency, name="currency"),
    path("projects/<int:pk>/currencies/<slug:code>/remove/", remove, name="remove-currency"),
]
