"""Rounds, model versions and audits."""

from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from msgspec import UNSET, Struct, UnsetType
from rest_framework.request import Request

from annotation.models import Audit, Job, Role, SectionType, State
from annotation.services.audits import audits_in
from annotation.text import InputError
from learning.models import ModelVersion, Round
from learning.services import steering, thresholds
from learning.services.model_comparison import compare_versions
from learning.services.reports import Report
from learning.services.requests import request_round
from learning.services.versions import version_in_use
from learning.views.dashboard import standing
from workbench.api.jobs import JobOut
from workbench.api.routing import Given, Routes, Shown
from workbench.api.tagsets import Share

route = Routes("Learning")
Scores = dict[str, float | None]


class AuditTally(Struct):
    """`interval` is the 95% interval of the error rate among accepted sections; null without audits."""

    done: int
    wrong: int
    interval: tuple[float, float] | None


class StandingOut(Struct):
    """`accept_at` is the threshold in force, which failed audits raise. `job` is the latest round."""

    sections: dict[State, int]
    model: str | None
    accept_at: float
    outlook: str
    gain_per_ten_corrections: int
    audits: AuditTally
    job: JobOut | None


@route("GET", "types/<int:pk>/learning/", Role.VIEWER, StandingOut)
def get_standing(request: Request, kind: SectionType) -> StandingOut:
    found, version = standing(kind), version_in_use(kind)
    audit = found["audit"]
    return StandingOut(
        {state: count for state, _title, count in found["states"]},
        version.identifier if version else None,
        thresholds.threshold_in_force(kind),
        found["outlook"].verdict,
        found["outlook"].gain,
        AuditTally(audit["done"], audit["wrong"], audit["range"] if audit["done"] else None),
        found["job"] and JobOut.of(request, found["job"]),
    )


class ThresholdQuery(Given):
    queue_below: Share | UnsetType = UNSET
    accept_at: Share | UnsetType = UNSET


class ThresholdEffect(Struct):
    sections: dict[State, int]


@route("GET", "types/<int:pk>/thresholds/", Role.VIEWER, ThresholdEffect)
def try_thresholds(request: Request, kind: SectionType, query: ThresholdQuery) -> ThresholdEffect:
    """The states that these thresholds would give the scored sections. Nothing is stored."""
    vars(kind).update(query.as_data())
    version = version_in_use(kind)
    may_accept = bool(version and version.may_accept)
    counts = thresholds.preview(kind, thresholds.spread_of(kind), may_accept=may_accept)
    return ThresholdEffect({State(state): count for state, count in counts.items()})


class RoundOut(Shown):
    """`counts` are the sections by state afterwards."""

    id: int
    outcome: Round.Outcome
    model: str | None
    verified: int
    expected_right: float | None
    accept_at: float
    counts: dict[str, int]
    seconds: float
    finished: datetime

    @staticmethod
    def computed(request: Request, found: Round) -> dict[str, Any]:
        return {"model": found.version and found.version.identifier}


@route("GET", "types/<int:pk>/rounds/", Role.VIEWER, list[RoundOut])
def list_rounds(request: Request, kind: SectionType) -> Any:
    """Newest first."""
    return kind.rounds.select_related("version__type").defer("version__report").order_by("-pk")


@route("POST", "types/<int:pk>/rounds/", Role.ADMIN, JobOut, 202)
def start_round(request: Request, kind: SectionType) -> Job:
    """Learn from the verified sections, and score the open ones again."""
    job = request_round(kind)
    if job is None:
        raise InputError(_("This type of section has no labels yet. Add them first."))
    return job


class ModelOut(Shown):
    """`scores` are in per cent, on sections that the model had not learned from."""

    number: int
    identifier: str
    engine: str
    trained_on: int
    may_accept: bool
    scores: Scores
    in_use: bool
    held: bool
    created: datetime


class ModelDetail(ModelOut):
    """`report` has the scores and mistakes by label and record shape, and the verified sections that it disputes."""

    report: Report


class ModelComparison(Struct):
    """`scores` are of the model in use and of the other. Of the open sections `tried`, they differ on some."""

    scores: list[Scores]
    tried: int
    differing: int
    examples: list[int]


@route("GET", "types/<int:pk>/models/", Role.VIEWER, list[ModelOut])
def list_models(request: Request, kind: SectionType) -> Any:
    """Newest first."""
    return kind.versions.defer("report").order_by("-number")


@route("GET", "types/<int:pk>/models/<int:number>/", Role.VIEWER, ModelDetail)
def get_model(request: Request, kind: SectionType, number: int) -> ModelVersion:
    return get_object_or_404(kind.versions, number=number)


@route("GET", "types/<int:pk>/models/<int:number>/comparison/", Role.ADMIN, ModelComparison)
def compare_with_model_in_use(request: Request, kind: SectionType, number: int) -> ModelComparison:
    found = compare_versions(get_object_or_404(kind.versions, in_use=True), get_model(request, kind, number))
    return ModelComparison(found.scores, found.tried, found.differing, [section.pk for section, _ in found.examples])


@route("POST", "types/<int:pk>/models/<int:number>/use/", Role.ADMIN)
def use_model(request: Request, kind: SectionType, number: int) -> None:
    """It stays in use, whatever later rounds learn, until you resume."""
    steering.roll_back(get_model(request, kind, number))


@route("POST", "types/<int:pk>/models/resume/", Role.ADMIN)
def resume_learning(request: Request, kind: SectionType) -> None:
    steering.resume_learning(kind)


class AuditOut(Shown):
    section_id: int
    model: str
    right: bool

    @staticmethod
    def computed(request: Request, found: Audit) -> dict[str, Any]:
        return {"model": found.suggestion.model}


@route("GET", "types/<int:pk>/audits/", Role.VIEWER, list[AuditOut])
def list_audits(request: Request, kind: SectionType) -> Any:
    """Those that are done. An open one must look like any other review."""
    return audits_in(kind).filter(right__isnull=False).select_related("suggestion").order_by("pk")
