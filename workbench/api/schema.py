"""The OpenAPI description, worked out from the endpoints' structs."""

import inspect
from functools import cache
from typing import Any

import msgspec
from drf_spectacular.authentication import TokenScheme
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from workbench.api.protocol import Refusal
from workbench.api.routing import Download, Endpoint, Pages
from workbench.api.topics import TOPICS

FILE = {"type": "string", "format": "binary"}
REFUSALS = {
    400: "The input cannot be used; `detail` says why.",
    401: "The token is missing, unknown or revoked.",
    403: "Your role does not allow this.",
    404: "There is no such thing, or you are not in its project.",
    409: "Someone changed the section since the version that you name.",
    415: "The body is of the wrong media type.",
}


class OurTokenScheme(TokenScheme):
    target_class = "workbench.api.protocol.TokenAuthentication"
    priority = 0


@cache
def described() -> tuple[dict[Any, dict[str, Any]], dict[str, Any]]:
    """The schema of every struct that an endpoint takes or gives, and the components to which these refer."""
    endpoints = [each for topic in TOPICS for methods in topic.endpoints.values() for each in methods.values()]
    used = [Refusal, *(each.item or each.gives for each in endpoints)]
    used += [each.takes.get(name) for each in endpoints for name in ("body", "upload", "query")]
    shapes = [shape for shape in dict.fromkeys(used) if shape not in (None, Download)]
    schemas, components = msgspec.json.schema_components(
        shapes, schema_hook=lambda _upload: FILE, ref_template="#/components/schemas/{name}"
    )
    return dict(zip(shapes, schemas, strict=True)), components


def add_components(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    result["components"]["schemas"] = described()[1]
    return result


class EndpointSchema(AutoSchema):
    @property
    def endpoint(self) -> Endpoint:
        return self.view.endpoints[self.method.lower()]

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # it would guess from the address

    def get_operation_id(self) -> str:
        return self.endpoint.function.__name__

    def get_tags(self) -> list[str]:
        return [self.view.topic]

    def get_summary(self) -> str:
        return self.get_operation_id().replace("_", " ").capitalize()

    def get_description(self) -> str:
        role = self.endpoint.role
        return (
            f"{inspect.getdoc(self.endpoint.function) or ''}\n\n{f'Role: {role.name.lower()}.' if role else ''}".strip()
        )

    def get_override_parameters(self) -> list[Any]:
        fields: dict[str, Any] = {}
        if query := self.endpoint.takes.get("query"):
            fields |= described()[1][query.__name__]["properties"]
        if self.endpoint.item:
            fields["page"] = {"type": "integer", "minimum": 1}
            fields["page_size"] = fields["page"] | {"maximum": Pages.max_page_size, "default": Pages.page_size}
        return [
            OpenApiParameter(name, schema, description=schema.get("description", "")) for name, schema in fields.items()
        ]

    def get_request_serializer(self) -> Any:
        kinds = {"body": "application/json", "upload": "multipart/form-data"}
        return {kinds[name]: described()[0][shape] for name, shape in self.endpoint.takes.items() if name in kinds}

    def get_response_serializers(self) -> Any:
        endpoint, schemas = self.endpoint, described()[0]
        success: dict[Any, Any] = {endpoint.status: schemas.get(endpoint.gives)}
        if endpoint.item:
            success = {200: Pages().get_paginated_response_schema({"type": "array", "items": schemas[endpoint.item]})}
        elif endpoint.gives is Download:
            success = {(200, "*/*"): OpenApiResponse({"format": "binary"}, "A file.")}
        body = endpoint.takes.get("body")
        possible = {409: body and "based_on" in body.__struct_fields__, 415: bool(self.get_request_serializer())}
        refusals = (code for code in REFUSALS if possible.get(code, True))
        return success | {code: OpenApiResponse(schemas[Refusal], REFUSALS[code]) for code in refusals}
