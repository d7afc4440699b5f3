from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path, re_path
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from workbench.api.topics import TOPICS


def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api.html")


@login_not_required
@csrf_exempt
def schema(request: HttpRequest) -> Any:
    # Imported here, since describing the API takes longer to load than serving it.
    from drf_spectacular.views import SpectacularJSONAPIView

    return SpectacularJSONAPIView.as_view(schema=None, authentication_classes=[])(request)


@login_not_required
@csrf_exempt
def unknown(request: HttpRequest) -> HttpResponse:
    """A redirect that added a missing slash would turn a POST into a GET that seems to succeed."""
    return JsonResponse({"detail": _("There is no such address. Each ends with a slash; see /api/.")}, status=404)


urlpatterns = [
    path("", reference, name="api"),
    path("schema/", schema, name="api-schema"),
    *(url for topic in TOPICS for url in topic.urls()),
    re_path("", unknown),
]
