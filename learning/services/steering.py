"""What an admin decides about a section type's learning."""

from django.db import transaction

from annotation.models import SectionType
from annotation.services.suggestions import withdraw_acceptance
from learning.models import ModelVersion
from learning.services.requests import request_round
from learning.services.thresholds import threshold_in_force
from learning.services.versions import put_in_use

SETTINGS = ["queue_below", "accept_at", "round_every", "audit_share", "linker", "train_on_accepted"]


@transaction.atomic
def save_settings(section_type: SectionType) -> None:
    """Store the type's validated SETTINGS. A raised threshold holds at once; the rest follows in a round."""
    section_type.save(update_fields=SETTINGS)
    withdraw_acceptance(section_type, threshold_in_force(section_type))
    request_round(section_type)


@transaction.atomic
def roll_back(version: ModelVersion) -> None:
    """Score with this model, whatever later rounds learn, until `resume_learning`."""
    put_in_use(version, held=True)
    request_round(version.type)


@transaction.atomic
def resume_learning(section_type: SectionType) -> None:
    """Let go of a held model, for the newest."""
    newest = section_type.versions.last()
    if newest and section_type.versions.filter(held=True).update(held=False):
        put_in_use(newest)
        request_round(section_type)
