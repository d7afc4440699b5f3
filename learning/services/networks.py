"""The work of the neural queue: training a network, having it read the open sections, and comparing engines."""

import random
import time
from functools import partial
from itertools import pairwise
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import F

from annotation.models import Job, SectionType
from annotation.services import jobs
from annotation.services.suggestions import open_sections
from learning.core.batch import Batch
from learning.core.contest import hold_out, try_engine
from learning.core.metrics import summary
from learning.core.model import Model, fingerprint
from learning.engines import ENGINES, Progress, engine_class
from learning.engines.neural.advice import pack
from learning.models import EngineChoice, NeuralModel, StoredScores
from learning.services import engines
from learning.services.requests import request_round
from learning.services.training import train_on, verified_tags
from learning.services.versions import read_model, write_model

MOST_UNLABELLED = 4000
AT_A_TIME = 100  # sections, which take a processor a few seconds


def bring_up_to_date(job: Job, section_type: SectionType, replacing: int) -> None:
    """Train, unless a network newer than `replacing` will do; then read what is unread. Safe to run again."""
    network = engines.chosen_network(section_type)
    if network is None or network.pk <= replacing or engines.is_outgrown(network):
        network = train_network(job, section_type)
    read_sections(job, network)
    with transaction.atomic():
        jobs.report(job, 1, 1)
        NeuralModel.objects.filter(pk=network.pk).update(readings=F("readings") + 1)
        engines.discard(section_type.networks.exclude(pk=network.pk))
        request_round(section_type)


def train_network(job: Job, section_type: SectionType) -> NeuralModel:
    began, verified = time.perf_counter(), verified_tags(section_type)
    encoder = engines.choice_of(section_type).encoder
    choices = choices_for(section_type.engine, encoder, partial(jobs.report, job))
    model = train_on(section_type, verified, unlabelled_texts(section_type), **choices)
    network = NeuralModel(
        type=section_type,
        engine=section_type.engine,
        encoder=encoder,
        file=write_model(section_type, model),
        labels=model.facts.labels,
        evidence=msgspec.json.encode(model.evidence).decode(),
        scores=summary(model.checked(), section_type.accept_at),
        trained_on=len(verified),
        seconds=time.perf_counter() - began,
    )
    try:
        with transaction.atomic():
            jobs.report(job, 0, 0)  # an admin may have chosen otherwise while the file was written
            network.save()
    except jobs.Stopped:
        network.file.delete(save=False)
        raise
    return network


def read_sections(job: Job, network: NeuralModel) -> None:
    ids = list(engines.unread_sections(network).order_by("pk").values_list("pk", flat=True))
    if not ids:
        return
    model = read_model(network.file.name)
    for done in range(0, len(ids), AT_A_TIME):
        texts = dict(network.type.sections.filter(pk__in=ids[done : done + AT_A_TIME]).values_list("pk", "text"))
        packed = packed_scores(model, list(set(texts.values())))
        rows = [
            StoredScores(network=network, section_id=pk, fingerprint=fingerprint(text), data=packed.get(text, b""))
            for pk, text in texts.items()
        ]
        with transaction.atomic():
            jobs.report(job, done + len(rows), len(ids))
            StoredScores.objects.bulk_create(rows, ignore_conflicts=True)


def packed_scores(model: Model, texts: list[str]) -> dict[str, bytes]:
    # Scores for a text that the network learned from would flatter every later test on that text.
    batch = Batch([text for text in texts if text.strip() and fingerprint(text) not in model.facts.learned])
    if not batch.texts:
        return {}
    scores = model.tagger.engine.advice(batch)  # type: ignore[attr-defined]
    return {text: pack(scores[a:b]) for text, (a, b) in zip(batch.texts, pairwise(batch.bounds), strict=True)}


def compare_engines(job: Job, section_type: SectionType, engine: str, encoder: str) -> None:
    """Each result is stored as it comes, so an encoder that fails loses none of the others."""
    learn, test = hold_out(list(verified_tags(section_type).values()))
    unlabelled = unlabelled_texts(section_type)
    candidates = [(name, "") for name in ENGINES] + ([(engine, encoder)] if encoder else [])
    results = []
    for place, candidate in enumerate(candidates):

        def progress(done: int, total: int, place: int = place) -> None:
            jobs.report(job, 100 * (place * total + done) // (total * len(candidates)), 100)

        progress(0, 1)
        engine_class(candidate[0])  # loading the libraries is no part of an engine's time
        train = partial(train_on, section_type, dict(enumerate(learn)), unlabelled, **choices_for(*candidate, progress))
        results.append(try_engine(*candidate, train, test))
        EngineChoice.objects.update_or_create(type=section_type, defaults={"comparison": msgspec.to_builtins(results)})


def choices_for(engine: str, encoder: str, progress: Progress) -> dict[str, Any]:
    return {"engine": engine, "options": {"encoder": encoder} if encoder else {}, "progress": progress}


def unlabelled_texts(section_type: SectionType) -> list[str]:
    ids = list(open_sections(section_type).order_by("pk").values_list("pk", flat=True))
    drawn = random.Random(0).sample(ids, min(len(ids), MOST_UNLABELLED))
    return list(section_type.sections.filter(pk__in=drawn).order_by("pk").values_list("text", flat=True))
