"""Choosing and comparing a section type's engine. This module loads at every start, and leaves the work unimported."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotation.models import Job, Section, SectionType, State
from annotation.services import jobs
from annotation.services.suggestions import open_sections
from annotation.text import InputError
from learning.engines.neural.recipe import is_installed
from learning.models import EngineChoice, NeuralModel
from learning.services.requests import request_round

FEWEST_VERIFIED = 50  # a fifth of them must be evidence enough for accepting
GROWTH = 1.5  # a network is trained again when the verified sections have grown by this factor


def training_key(section_type: SectionType) -> str:
    return f"neural:{section_type.pk}"


def comparison_key(section_type: SectionType) -> str:
    return f"engines:{section_type.pk}"


def choice_of(section_type: SectionType) -> EngineChoice:
    return EngineChoice.objects.filter(type=section_type).first() or EngineChoice(type=section_type)


def verified_count(section_type: SectionType) -> int:
    return section_type.sections.filter(state=State.VERIFIED).count()


def network_in_use(section_type: SectionType) -> NeuralModel | None:
    """The newest network that has read the open sections. It serves until its successor has."""
    return section_type.networks.filter(readings__gt=0).last()


def chosen_network(section_type: SectionType) -> NeuralModel | None:
    chosen = section_type.networks.filter(engine=section_type.engine, encoder=choice_of(section_type).encoder)
    return chosen.last()


def is_outgrown(network: NeuralModel) -> bool:
    return verified_count(network.type) >= GROWTH * network.trained_on


def unread_sections(network: NeuralModel) -> QuerySet[Section]:
    return open_sections(network.type).filter(~Exists(network.stored.filter(section=OuterRef("pk"))))


def obstacle(section_type: SectionType) -> str:
    """Why no neural engine can be trained now, if so."""
    if not is_installed():
        return _("The neural engines are not installed.")
    if (verified := verified_count(section_type)) < FEWEST_VERIFIED:
        return _("A neural engine needs %(needed)s verified sections of this type. Verified so far: %(verified)s.") % {
            "needed": FEWEST_VERIFIED,
            "verified": verified,
        }
    return ""


@transaction.atomic
def choose_engine(section_type: SectionType, engine: str, encoder: str = "") -> None:
    """Use this engine from now on. A neural one is trained afresh, while rounds go on with what they have."""
    if engine != "crf" and (problem := obstacle(section_type)):
        raise InputError(problem)
    section_type.engine = engine
    section_type.save(update_fields=["engine"])
    EngineChoice.objects.update_or_create(type=section_type, defaults={"encoder": "" if engine == "crf" else encoder})
    jobs.cancel(training_key(section_type))
    if engine == "crf":
        discard(section_type.networks.all())
        request_round(section_type)
    else:
        newest = section_type.networks.values_list("pk", flat=True).last()
        _request_training(section_type, replacing=newest or 0)


def request_upkeep(section_type: SectionType) -> None:
    """After a round: have the network read new sections, or be trained again once there is much more to learn."""
    if section_type.engine == "crf" or obstacle(section_type):
        return
    # What failed, or was cancelled, waits for an admin.
    if (job := jobs.latest_job(training_key(section_type))) and job.state != Job.State.DONE:
        return
    network = chosen_network(section_type)
    if network is None or is_outgrown(network) or unread_sections(network).exists():
        _request_training(section_type, replacing=0)


def request_comparison(section_type: SectionType, engine: str = "", encoder: str = "") -> None:
    """Try every engine, and beside them this one with this encoder."""
    if problem := obstacle(section_type):
        raise InputError(problem)
    arguments = {"type_id": section_type.pk, "engine": engine, "encoder": encoder}
    jobs.enqueue(comparison_job, section_type.project, key=comparison_key(section_type), queue="neural", **arguments)


def discard(networks: QuerySet[NeuralModel]) -> None:
    for network in networks.only("file"):
        file = network.file
        network.delete()
        transaction.on_commit(lambda file=file: file.delete(save=False))  # type: ignore[misc]


def _request_training(section_type: SectionType, replacing: int) -> None:
    arguments = {"type_id": section_type.pk, "replacing": replacing}
    jobs.enqueue(training_job, section_type.project, key=training_key(section_type), queue="neural", **arguments)


def training_job(job: Job, type_id: int, replacing: int) -> None:
    from learning.services.networks import bring_up_to_date

    bring_up_to_date(job, SectionType.objects.get(pk=type_id), replacing)


def comparison_job(job: Job, type_id: int, engine: str, encoder: str) -> None:
    from learning.services.networks import compare_engines

    compare_engines(job, SectionType.objects.get(pk=type_id), engine, encoder)
