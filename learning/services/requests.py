"""Asking for rounds. This module loads at every start, so it leaves the learning itself unimported."""

from annotation.models import Job, SectionType
from annotation.services import jobs


def round_key(section_type: SectionType) -> str:
    return f"round:{section_type.pk}"


def request_round(section_type: SectionType) -> Job | None:
    """Have a round run, after the one that may be running. A type without labels has nothing to learn."""
    if not section_type.labels:
        return None
    key = round_key(section_type)
    return jobs.enqueue(round_job, section_type.project, key=key, queue="rounds", type_id=section_type.pk)


def round_job(job: Job, type_id: int) -> None:
    from learning.services.engines import request_upkeep
    from learning.services.rounds import run_round

    run_round(SectionType.objects.get(pk=type_id), lambda done, total: jobs.report(job, done, total))
    request_upkeep(SectionType.objects.get(pk=type_id))
