"""Small helpers for every page."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import template
from django.template.defaultfilters import floatformat
from django.urls import reverse
from django.utils.formats import get_format
from django.utils.html import format_html

from annotation.access import role_in
from annotation.models import Job, Project, Role
from annotation.records.checks import shown
from annotation.services.jobs import lacks_worker

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: template.Context, name: str, title: str, within: str = "") -> str:
    """A link in the project's navigation, marked when it is the page shown or one of the pages named `within`."""
    address = reverse(name, args=[context["project"].pk])
    shown = context["request"].resolver_match.url_name
    current = "page" if shown == name else "true" if shown in within.split() else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, current, title)


@register.filter
def administers(user: Any, project: Project) -> bool:
    return role_in(user, project.pk) >= Role.ADMIN


@register.filter
def corrects(user: Any, project: Project) -> bool:
    return role_in(user, project.pk) >= Role.HISTORIAN


@register.filter
def at(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping[key]


@register.filter
def percent(share: float | None) -> str:
    """Rounded to a tenth, in the reader's spelling."""
    return "–" if share is None else f"{floatformat(100 * share, -1)}\u202f%"


@register.filter
def amount(number: Decimal | int, unit: str = "") -> str:
    return shown(Decimal(number), unit).replace(".", get_format("DECIMAL_SEPARATOR"))


@register.inclusion_tag("annotation/job.html")
def job_status(job: Job | None) -> dict[str, Any]:
    """A job's progress or failure, and a warning where no worker is there to do it."""
    return {"job": job, "lacks_worker": job and lacks_worker(job)}
