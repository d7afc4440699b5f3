"""Background work."""

from typing import Any

from msgspec import UNSET, UnsetType
from rest_framework.request import Request

from annotation.models import Job, Project, Role
from annotation.services import jobs
from workbench.api.routing import Given, Routes, Shown

route = Routes("Jobs")


class JobOut(Shown):
    """Work in the background. Ask again until `active` is false; `error` then says why it failed, if it did."""

    id: int
    project_id: int | None
    key: str
    state: Job.State
    active: bool
    done: int
    total: int
    error: str
    lacks_worker: bool

    @staticmethod
    def computed(request: Request, found: Job) -> dict[str, Any]:
        return {"lacks_worker": jobs.lacks_worker(found)}


def latest(request: Request, key: str) -> JobOut | None:
    job = jobs.latest_job(key)
    return JobOut.of(request, job) if job else None


class JobQuery(Given):
    active: bool | UnsetType = UNSET
    state: Job.State | UnsetType = UNSET


@route("GET", "projects/<int:pk>/jobs/", Role.VIEWER, list[JobOut])
def list_jobs(request: Request, project: Project, query: JobQuery) -> Any:
    """Newest first."""
    states = [state for state in Job.State if query.active in (UNSET, Job(state=state).active)]
    return project.jobs.filter(state__in=[state for state in states if query.state in (UNSET, state)]).order_by("-pk")


@route("GET", "jobs/<int:pk>/", Role.VIEWER, JobOut)
def get_job(request: Request, job: Job) -> Job:
    return job
