"""Plain functions as Django REST framework views.

Tags, labels and rules are msgspec structs throughout the workbench, so structs take the place of serializers.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Self, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from msgspec import Meta, Struct
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import fetch
from annotation.models import Role
from workbench.api.protocol import NO_NULLS, JsonParser

Id = Annotated[int, Meta(ge=1, le=2**31 - 1)]
Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Handler = Callable[..., Any]
F = TypeVar("F", bound=forms.BaseForm)


class Given(Struct, forbid_unknown_fields=True, kw_only=True):
    # A misspelt filter or field must not pass for one that was left out.
    def as_data(self) -> dict[str, Any]:
        return {name: value for name, value in msgspec.structs.asdict(self).items() if value is not msgspec.UNSET}


class OneFile(Given):
    file: UploadedFile


class Shown(Struct):
    # Each field is the attribute of that name, unless `computed` gives it.
    @staticmethod
    def computed(request: Request, found: Any) -> dict[str, Any]:
        return {}

    @classmethod
    def of(cls, request: Request, found: Any) -> Self:
        known = cls.computed(request, found)
        return cls(**{name: known[name] if name in known else getattr(found, name) for name in cls.__struct_fields__})


class Download:
    """What an endpoint gives that answers with a file."""


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        link = {"type": ["string", "null"]}  # the inherited description is in OpenAPI 3.0
        properties = {"count": {"type": "integer"}, "next": link, "previous": link, "results": schema}
        return {"type": "object", "properties": properties, "required": [*properties]}


@dataclass
class Endpoint:
    """The function's parameters are the request, the object that `pk` names, and `body`, `upload` or `query`."""

    function: Handler
    role: Role | None  # in the project of that object; None where there is no such object
    gives: Any  # a struct, a list of them in pages, Download, or None
    status: int

    def __post_init__(self) -> None:
        self.takes = {name: each.annotation for name, each in inspect.signature(self.function).parameters.items()}
        self.item = get_args(self.gives)[0] if get_origin(self.gives) is list else None

    def answer(self, request: Request, **arguments: Any) -> HttpResponseBase:
        if self.role:
            name = list(self.takes)[1]
            # The base manager, since a retired section still has its history.
            arguments[name] = fetch(request.user, self.takes[name]._base_manager.all(), arguments.pop("pk"), self.role)
        paging = (Pages.page_query_param, Pages.page_size_query_param) if self.item else ()
        query = from_fields(request.query_params, self.takes.get("query", Given), paging)
        if "query" in self.takes:
            arguments["query"] = query
        if "body" in self.takes:
            arguments["body"] = msgspec.convert(
                {} if isinstance(request.data, QueryDict) else request.data, self.takes["body"]
            )
        if "upload" in self.takes:
            arguments["upload"] = from_fields(request.data or QueryDict(), self.takes["upload"])
        found = self.function(request, **arguments)
        if self.item:
            pages = Pages()
            page = pages.paginate_queryset(found, request)
            return pages.get_paginated_response([shown(request, each, self.item) for each in page])
        if isinstance(found, HttpResponseBase):
            return found
        return Response(None if found is None else shown(request, found, self.gives), self.status)


def shown(request: Request, found: Any, shape: Any) -> Any:
    return shape.of(request, found) if issubclass(shape, Shown) and not isinstance(found, shape) else found


def from_fields(fields: QueryDict, shape: type[Given], besides: tuple[str, ...] = ()) -> Given:
    """A query or a multipart form as a struct. Its lists are given by repeating the name."""
    lists = {name for name, kind in get_type_hints(shape).items() if get_origin(kind) is list}
    given = {name: values if name in lists else values[-1] for name, values in fields.lists() if name not in besides}
    if any("\0" in value for _name, values in fields.lists() for value in values if isinstance(value, str)):
        raise ParseError(NO_NULLS)
    return msgspec.convert(given, shape, strict=False)


def checked(form: F) -> F:
    if not form.is_valid():
        raise ValidationError({name: list(errors) for name, errors in form.errors.items()})
    return form


class EndpointView(APIView):
    endpoints: dict[str, Endpoint] = {}  # by HTTP method
    topic = ""

    def get_parsers(self) -> list[Any]:
        uploads = any("upload" in endpoint.takes for endpoint in self.endpoints.values())
        return [MultiPartParser() if uploads else JsonParser()]

    def answer(self, request: Request, **arguments: Any) -> HttpResponseBase:
        return self.endpoints["get" if request.method == "HEAD" else request.method.lower()].answer(
            request, **arguments
        )


class Routes:
    """The endpoints of one topic."""

    def __init__(self, topic: str) -> None:
        self.topic = topic
        self.endpoints: dict[str, dict[str, Endpoint]] = {}

    def __call__(
        self, method: str, route: str, role: Role | None, gives: Any = None, status: int = 200
    ) -> Callable[[Handler], Handler]:
        def register(function: Handler) -> Handler:
            endpoint = Endpoint(function, role, gives, status if gives else 204)
            self.endpoints.setdefault(route, {})[method.lower()] = endpoint
            return function

        return register

    def urls(self) -> list[URLPattern]:
        found = []
        for route, endpoints in self.endpoints.items():
            members = {"endpoints": endpoints, "topic": self.topic} | dict.fromkeys(endpoints, EndpointView.answer)
            view: Any = type("View", (EndpointView,), members)
            found.append(path(route, view.as_view()))
        return found
