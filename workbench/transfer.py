"""The pages that export and import a whole project."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRedirect

from annotation.access import Request, fetch
from annotation.models import Draft, Job, Project, Role
from annotation.services import jobs
from workbench.archives import requests


class ArchiveForm(forms.Form):
    file = forms.FileField(label=_("The project’s ZIP"), help_text=_("Up to 4 GB."))


def archive(request: Request, pk: int) -> HttpResponse:
    project = fetch(request.user, Project, pk, Role.ADMIN)
    if request.method == "POST":
        requests.request_export(project)
        return redirect("archive", pk)
    name = requests.finished_export(project)
    context = {
        "project": project,
        "job": jobs.latest_job(requests.export_key(project)),
        "size": name and default_storage.size(name),
        "drafts": Draft.objects.filter(section__project=project, section__retired=False).count(),
    }
    return render(request, "archive.html", context)


def download_archive(request: Request, pk: int) -> HttpResponseBase:
    project = fetch(request.user, Project, pk, Role.ADMIN)
    if not (name := requests.finished_export(project)):
        raise Http404
    return FileResponse(default_storage.open(name), as_attachment=True, filename=f"{slugify(project.name) or pk}.zip")


def import_project(request: Request) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    form = ArchiveForm(request.POST, request.FILES) if request.method == "POST" else ArchiveForm()
    if form.is_valid():
        address = reverse("arrival", args=[requests.request_import(form.cleaned_data["file"], request.user).pk])
        return HttpResponseClientRedirect(address) if request.htmx else redirect(address)
    return render(request, "import_project.html", {"form": form})


def arrival(request: Request, pk: int) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    job = get_object_or_404(Job, pk=pk, key__startswith=requests.ARRIVAL)
    return render(request, "import_project.html", {"job": job})
