"""The page where an admin says who works on a project, and the one for too many wrong passwords."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.access import Request, fetch
from annotation.models import Membership, Project, Role
from annotation.services.projects import set_role
from annotation.views.refusals import refusal_as_message, refusal_in
from workbench.accounts import add_person, is_unclaimed, link_to_send, may_send_link


class PersonForm(forms.Form):
    username = forms.CharField(label=_("User name"), max_length=150, validators=[UnicodeUsernameValidator()])
    role = forms.TypedChoiceField(label=_("Role"), choices=Role.choices, coerce=int, initial=Role.HISTORIAN)


def people(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk, Role.ADMIN)
    form = PersonForm(request.POST or None)
    if form.is_valid():
        with refusal_in(form):
            person = add_person(project, form.cleaned_data["username"], form.cleaned_data["role"], request.user)
            if is_unclaimed(person) and may_send_link(request.user, person):
                show_link(request, person)
            else:
                known = _("%(name)s already has an account here, and signs in as usual.")
                messages.success(request, known % {"name": person.username})
            return redirect("people", pk)
    listed = project.memberships.select_related("user").order_by("-role", "user__username")
    members = [(member, may_send_link(request.user, member.user)) for member in listed]
    return render(request, "people.html", {"project": project, "form": form, "members": members})


@require_POST
def remove_member(request: Request, pk: int) -> HttpResponse:
    membership = fetch(request.user, Membership, pk, Role.ADMIN)
    with refusal_as_message(request):
        set_role(membership.project, membership.user, None)
    return redirect("home") if membership.user == request.user else redirect("people", membership.project_id)


@require_POST
def new_password_link(request: Request, pk: int) -> HttpResponse:
    membership = fetch(request.user, Membership, pk, Role.ADMIN)
    show_link(request, membership.user)
    return redirect("people", membership.project_id)


def show_link(request: Request, person: User) -> None:
    link = {"name": person.username, "link": link_to_send(request, person)}
    messages.success(request, _("Send %(name)s this link. It works once, within three days: %(link)s") % link)


def locked_out(request: HttpRequest, response: HttpResponse | None, credentials: Any) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    answer = render(request, "registration/login.html", {"minutes": seconds // 60}, status=429)
    answer["Retry-After"] = seconds
    return answer
