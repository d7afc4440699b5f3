"""A section type's models: listing, comparing and going back to one."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import Request, fetch
from annotation.models import Role, SectionType
from learning.services import steering
from learning.services.model_comparison import compare_versions
from learning.services.versions import version_in_use


def versions(request: Request, pk: int) -> HttpResponse:
    section_type = fetch(request.user, SectionType, pk)
    page = Paginator(section_type.versions.defer("report").order_by("-number"), 50).get_page(request.GET.get("page"))
    return render(
        request, "learning/versions.html", {"project": section_type.project, "type": section_type, "page": page}
    )


def compare(request: Request, pk: int, number: int) -> HttpResponse:
    section_type = fetch(request.user, SectionType, pk, Role.ADMIN)
    other, current = get_object_or_404(section_type.versions, number=number), version_in_use(section_type)
    if current is None:
        raise Http404
    context = {"project": section_type.project, "type": section_type, "other": other, "current": current}
    return render(request, "learning/compare.html", context | {"comparison": compare_versions(current, other)})


@require_POST
def roll_back(request: Request, pk: int, number: int) -> HttpResponse:
    version = get_object_or_404(fetch(request.user, SectionType, pk, Role.ADMIN).versions, number=number)
    steering.roll_back(version)
    messages.success(request, _("The model %(name)s now scores the sections.") % {"name": version.identifier})
    return redirect("dashboard", pk)


@require_POST
def resume(request: Request, pk: int) -> HttpResponse:
    steering.resume_learning(fetch(request.user, SectionType, pk, Role.ADMIN))
    return redirect("dashboard", pk)


urlpatterns = [
    path("types/<int:pk>/models/", versions, name="versions"),
    path("types/<int:pk>/models/resume/", resume, name="resume-learning"),
    path("types/<int:pk>/models/<int:number>/", compare, name="compare-version"),
    path("types/<int:pk>/models/<int:number>/use/", roll_back, name="roll-back"),
]
