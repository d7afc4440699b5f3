"""Exporting and importing a project as background jobs. URLs load this module, so it leaves the work unimported."""

import tempfile
import uuid
from functools import partial

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage

from annotation.models import Job, Project
from annotation.services import jobs
from annotation.services.documents import delete_folder
from annotation.text import InputError

ARRIVAL = "arrival:"  # how the key of an import begins


def export_key(project: Project) -> str:
    return f"archive:{project.pk}"


def request_export(project: Project) -> Job:
    return jobs.enqueue(export_job, project, key=export_key(project), queue="data")


def archive_name(job: Job) -> str:
    return f"archives/{job.project_id}/{job.pk}-{job.attempt}.zip"


def finished_export(project: Project) -> str | None:
    """The stored name of the project's latest archive. Backups leave archives out, so it may be gone."""
    job = jobs.latest_job(export_key(project))
    done = job and job.state == Job.State.DONE and default_storage.exists(archive_name(job))
    return archive_name(job) if job and done else None


def export_job(job: Job) -> None:
    from workbench.archives.projects import export_project

    assert job.project
    with tempfile.TemporaryFile() as packed:
        export_project(job.project, packed, partial(jobs.report, job))
        jobs.report(job, 1, 1)
        delete_folder(f"archives/{job.project_id}")
        default_storage.save(archive_name(job), File(packed))


def request_import(file: File, admin: User) -> Job:
    ticket = uuid.uuid4().hex
    stored = default_storage.save(f"archives/incoming/{ticket}.zip", file)
    arguments = {"stored": stored, "name": file.name, "admin_id": admin.pk}
    return jobs.enqueue(import_job, None, key=ARRIVAL + ticket, queue="data", **arguments)


def import_job(job: Job, stored: str, name: str, admin_id: int) -> None:
    from workbench.archives.projects import import_project

    def arrived(project: Project) -> None:
        # With the rows or not at all, so that a job which runs twice adds one project.
        if not jobs.held(job).update(project=project):
            raise jobs.Stopped

    try:
        if job.project_id is None:
            with default_storage.open(stored) as stream:
                import_project(stream, name, User.objects.get(pk=admin_id), partial(jobs.report, job), arrived)
    except InputError:
        default_storage.delete(stored)
        raise
    default_storage.delete(stored)
