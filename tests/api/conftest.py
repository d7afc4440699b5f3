"""A client that holds every answer against the OpenAPI description."""

import json

import pytest
from django.test import Client
from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator
from jsonschema import Draft202012Validator

from workbench.tokens import make_token


@pytest.fixture(scope="session")
def description():
    return SchemaGenerator().get_schema(public=True)


@pytest.fixture
def api_of(description):
    operations = {each["operationId"]: each for path in description["paths"].values() for each in path.values()}

    def signed_in(user):
        client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Token {make_token(user, 'tests')}"})

        def call(request, body=None, *, upload=None, status=None):
            """`request` is such as "GET projects/1/". Gives the JSON, or a download's bytes."""
            method, address = request.replace(" ", " /api/", 1).split(" ", 1)
            if upload:
                response = client.post(address, upload)
            else:
                content = body if isinstance(body, str) else "" if body is None else json.dumps(body)
                response = client.generic(method, address, content, "application/json")
            assert response.status_code == status if status else response.status_code < 300, response.getvalue()
            endpoint = resolve(address.partition("?")[0]).func.cls.endpoints[method.lower()]
            promised = operations[endpoint.function.__name__]["responses"][str(response.status_code)]
            if not (answer := promised.get("content", {}).get("application/json")):
                return response.getvalue()
            Draft202012Validator(answer["schema"] | {"components": description["components"]}).validate(response.json())
            return response.json()

        return call

    return signed_in


@pytest.fixture
def api(api_of, admin):
    return api_of(admin)


@pytest.fixture
def capital(project):
    return project.types.get(key="capital")
