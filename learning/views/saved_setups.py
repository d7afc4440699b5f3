"""Saving a project's set-up, and using one that was saved."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _

from annotation.access import Request, fetch
from annotation.models import Project, Role
from annotation.text import InputError


def setup_file(request: Request, pk: int) -> HttpResponse:
    from learning.services.saved_setups import save_setup, use_setup  # loads the learning, which a start does not

    project = fetch(request.user, Project, pk, Role.ADMIN)
    if request.method != "POST":
        name = f"{slugify(project.name, allow_unicode=True) or 'project'}.setup.json"
        headers = {"Content-Disposition": content_disposition_header(True, name)}
        return HttpResponse(save_setup(project), content_type="application/json", headers=headers)
    try:
        if not (file := request.FILES.get("file")):
            raise InputError(_("Choose the file of a saved set-up."))
        use_setup(project, file, file.name or "")
    except InputError as error:
        messages.error(request, str(error))
    else:
        done = _("The set-up is in use. Nothing is accepted until this project's own corrections bear the tags out.")
        messages.success(request, done)
    return redirect("setup", pk)


urlpatterns = [path("projects/<int:pk>/setup/file/", setup_file, name="setup-file")]
