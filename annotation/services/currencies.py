"""A project's own list of currencies."""

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Project
from annotation.records import Currency, default_currencies
from annotation.records.words import fold
from annotation.services.tagsets import read_project_anew
from annotation.text import InputError
from annotation.wording import worded

RESTATED_BY_EACH = ("Mark", "RM", "DM")


def currencies_of(project: Project) -> dict[str, Currency]:
    return {unit.code: unit for unit in project.units or default_currencies()}


@transaction.atomic
def save_currency(project: Project, unit: Currency) -> None:
    """Add a unit, or change the one with its code. Values are read anew; frozen datasets stay as they are."""
    units = currencies_of(Project.objects.select_for_update().get(pk=project.pk))
    others = {code: other for code, other in units.items() if code != unit.code}
    if unit.since and unit.until and unit.since > unit.until:
        raise InputError(_("The last year of a currency cannot be before its first."))
    if unit.follows and unit.follows not in others:
        raise InputError(_("Choose another currency of this list as the one that was replaced."))
    if unit.worth is not None and (not unit.follows or not unit.worth.is_finite() or unit.worth <= 0):
        raise InputError(_("A rate must be above zero, and needs the currency that was replaced."))
    if unit.worth and {unit.code, unit.follows} <= set(RESTATED_BY_EACH):
        raise InputError(_("Mark, RM and DM have no common rate: each company restated its own capital."))
    taken = {fold(form): other for other in others.values() for form in (other.code, *other.forms)}
    shared = {fold(form): other for other in others.values() for form in (*other.shared, *other.misread)}
    for form in (unit.code, *unit.forms, *unit.shared, *unit.misread):
        if other := taken.get(fold(form)) or (form in unit.forms and shared.get(fold(form))):
            raise InputError(
                _("“%(form)s” already names %(other)s. If it can mean both, list it as a shared form in both.")
                % {"form": form, "other": worded(other).title or other.code}
            )
    _store(project, units | {unit.code: unit})


@transaction.atomic
def remove_currency(project: Project, code: str) -> None:
    units = currencies_of(Project.objects.select_for_update().get(pk=project.pk))
    if later := next((unit for unit in units.values() if unit.follows == code), None):
        raise InputError(_("%(later)s replaced this currency. Change that first.") % {"later": worded(later).title})
    units.pop(code, None)
    if not units:
        raise InputError(_("A project needs at least one currency."))
    _store(project, units)


def _store(project: Project, units: dict[str, Currency]) -> None:
    project.currencies = msgspec.to_builtins(list(units.values()))
    project.units = tuple(units.values())
    project.save(update_fields=["currencies"])
    read_project_anew(project)
