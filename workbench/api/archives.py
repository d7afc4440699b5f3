"""A whole project as one file, for another workbench."""

from typing import Any

from django.core.exceptions import PermissionDenied
from rest_framework.request import Request

from annotation.models import Job, Project, Role
from workbench import transfer
from workbench.api.jobs import JobOut
from workbench.api.routing import Download, OneFile, Routes
from workbench.archives import requests

route = Routes("Moving a project")


@route("POST", "projects/<int:pk>/archive/", Role.ADMIN, JobOut, 202)
def pack_project(request: Request, project: Project) -> Job:
    return requests.request_export(project)


@route("GET", "projects/<int:pk>/archive/", Role.ADMIN, Download)
def download_packed_project(request: Request, project: Project) -> Any:
    """The ZIP, once the job that packs it is done."""
    return transfer.download_archive(request, project.pk)


@route("POST", "projects/import/", None, JobOut, 202)
def import_packed_project(request: Request, upload: OneFile) -> Job:
    """For site administrators only. The finished job's `project_id` is the new project."""
    if not request.user.is_superuser:
        raise PermissionDenied
    return requests.request_import(upload.file, request.user)
