"""Choosing and comparing a section type's engine."""

from typing import Any, Literal

from msgspec import Struct
from rest_framework.request import Request

from annotation.models import Role, SectionType
from annotation.services import jobs
from learning.services import engines
from learning.views.engines import EngineForm
from workbench.api.jobs import JobOut, latest
from workbench.api.routing import Given, Routes, checked

route = Routes("Engines")


class EngineOut(Struct):
    """`in_use` follows `engine` once that is trained. `obstacle` says why no neural engine can be, if so."""

    engine: str
    encoder: str
    in_use: str
    obstacle: str
    training: JobOut | None
    comparing: JobOut | None
    comparison: list[dict[str, Any]]


class EngineIn(Given):
    """`encoder` names a language model; empty, it is one that suits the language."""

    engine: Literal["crf", "bilstm", "bert"]
    encoder: str = ""

    def chosen(self, request: Request) -> dict[str, str]:
        return checked(EngineForm(self.as_data(), may_name_folders=request.user.is_superuser)).cleaned_data


@route("GET", "types/<int:pk>/engine/", Role.ADMIN, EngineOut)
def get_engine(request: Request, kind: SectionType) -> EngineOut:
    choice, network = engines.choice_of(kind), engines.network_in_use(kind)
    training, comparing = (latest(request, key) for key in (engines.training_key(kind), engines.comparison_key(kind)))
    return EngineOut(
        kind.engine,
        choice.encoder,
        network.engine if network else "crf",
        engines.obstacle(kind),
        training,
        comparing,
        choice.comparison,
    )


@route("PUT", "types/<int:pk>/engine/", Role.ADMIN, EngineOut)
def choose_engine(request: Request, kind: SectionType, body: EngineIn) -> EngineOut:
    engines.choose_engine(kind, **body.chosen(request))
    return get_engine(request, kind)


@route("POST", "types/<int:pk>/engine/compare/", Role.ADMIN, EngineOut, 202)
def compare_engines(request: Request, kind: SectionType, body: EngineIn) -> EngineOut:
    """Try every engine on this project's sections, and beside them this one with this encoder."""
    engines.request_comparison(kind, **body.chosen(request))
    return get_engine(request, kind)


@route("DELETE", "types/<int:pk>/engine/training/", Role.ADMIN)
def cancel_training(request: Request, kind: SectionType) -> None:
    jobs.cancel(engines.training_key(kind))


@route("DELETE", "types/<int:pk>/engine/compare/", Role.ADMIN)
def cancel_comparison(request: Request, kind: SectionType) -> None:
    jobs.cancel(engines.comparison_key(kind))
