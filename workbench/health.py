"""Telling monitors, logs and people when something that the workbench needs is out of order."""

import logging
import shutil
import time
from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.models import Project
from annotation.services import jobs

logger = logging.getLogger(__name__)

LEAST_FREE_BYTES = 500 * 2**20
SLOW_SECONDS = 2


def storage_answers() -> bool:
    default_storage.exists("health")
    return True


def database_answers() -> bool:
    Project.objects.exists()
    return True


def queue_answers() -> bool:
    if not settings.REDIS_URL:
        return database_answers()
    import django_rq

    return bool(django_rq.get_connection(settings.QUEUES[0]).ping())


CHECKS: dict[str, Callable[[], bool]] = {
    "database": database_answers,
    "storage": storage_answers,
    "queue": queue_answers,
    "workers": lambda: jobs.served_queues() >= set(settings.QUEUES),
    "disk": lambda: shutil.disk_usage(settings.DATA).free >= LEAST_FREE_BYTES,
}


def passes(name: str) -> bool:
    try:
        return CHECKS[name]()
    except Exception as problem:  # the cause goes to the log: anyone may ask for this page
        logger.warning("Health check “%s” failed: %s", name, problem)
        return False


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """503 only where corrections cannot be saved, so that a balancer never takes a machine out for less."""
    checks = {name: passes(name) for name in CHECKS}
    status = "ok" if all(checks.values()) else "degraded" if checks["database"] else "down"
    return JsonResponse({"status": status, **checks}, status=200 if checks["database"] else 503)


class Outages:
    """Middleware that logs slow answers, and names a full disk or a lost database instead of showing a bare error."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        began = time.monotonic()
        response = self.get_response(request)
        if (seconds := time.monotonic() - began) > SLOW_SECONDS and request.resolver_match:
            # The route and not the path, which may hold a password link.
            logger.info("%s /%s took %.1f s.", request.method, request.resolver_match.route, seconds)
        return response

    def process_exception(self, request: HttpRequest, problem: Exception) -> HttpResponse | None:
        if not jobs.may_pass(problem):
            return None
        logger.error("%s: %s", type(problem).__name__, problem)
        message = _(
            "The server’s disk is full, or its database or storage does not answer. What was saved before is safe. "
            "Tell whoever runs the workbench, and try again."
        )
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": message}, status=503)
        return HttpResponse(message, status=503, content_type="text/plain; charset=utf-8")
