"""Double annotation."""

from typing import Any

from django.shortcuts import get_object_or_404
from msgspec import Struct
from rest_framework.request import Request

from annotation.models import Pair, Project, Revision, Role, Section, SectionType
from annotation.services import doubles, settling
from annotation.services.revisions import StaleRevision
from workbench.api.routing import Count, Routes, Shown
from workbench.api.sections import Change, RevisionOut

route = Routes("Double annotation")


class AgreementOut(Struct):
    """Over the sections that two people tagged blind. `tags`, `links` and each of `labels` are F1, from 0 to 1."""

    sections: int
    identical: int
    tags: float | None
    links: float | None
    kappa: float | None
    labels: dict[str, float | None]


@route("GET", "types/<int:pk>/agreement/", Role.VIEWER, AgreementOut)
def get_agreement(request: Request, kind: SectionType) -> AgreementOut:
    found = doubles.agreement(kind)
    labels = {label: overlap.share for label, overlap in found.labels.items()}
    return AgreementOut(found.sections, found.identical, found.tags.share, found.links.share, found.kappa, labels)


class PairOut(Shown):
    """Two readings of one section that differ."""

    section_id: int
    version: int
    readings: list[RevisionOut]

    @staticmethod
    def computed(request: Request, found: Pair) -> dict[str, Any]:
        readings = [RevisionOut.of(request, revision) for revision in doubles.readings(found)]
        return {"version": found.section.version, "readings": readings}


class SettleIn(Change):
    """`keep` is the version of the reading that stands. With `to_correct` it returns to review."""

    keep: Count
    to_correct: bool = False


@route("GET", "projects/<int:pk>/differences/", Role.HISTORIAN, list[PairOut])
def list_differences(request: Request, project: Project) -> Any:
    return doubles.unsettled(project.pk).exclude(second=None)


@route("POST", "sections/<int:pk>/settle/", Role.HISTORIAN, RevisionOut, 201)
def settle_difference(request: Request, section: Section, body: SettleIn) -> Revision:
    pair = get_object_or_404(Pair, section=section, second__isnull=False)
    chosen = next((revision for revision in doubles.readings(pair) if revision.version == body.keep), None)
    if pair.settled or chosen is None:
        raise StaleRevision
    return settling.settle(pair, chosen, request.user, body.based_on, to_correct=body.to_correct)


@route("POST", "projects/<int:pk>/differences/release/", Role.ADMIN)
def release_first_readings(request: Request, project: Project) -> None:
    """Let the first readings stand where no second is to come."""
    settling.release_waiting(project, request.user)
