import os
import random
import subprocess
import sys

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from annotation.models import Job, SectionType
from annotation.services import jobs
from annotation.services.watch import Watch
from learning.core.batch import Batch
from learning.engines.neural import bert, bilstm, characters
from learning.services import engines
from learning.services.requests import request_round
from learning.services.versions import model_in_use, version_in_use
from tests.factories import make_section, verified_section
from tests.neural.conftest import notice


@pytest.fixture
def trade(project, historian, monkeypatch, tiny_encoder):
    """Sixteen verified notices and five open ones, after a first round. Training is cut down to fit."""
    monkeypatch.setattr(engines, "FEWEST_VERIFIED", 16)
    monkeypatch.setattr(bilstm, "MOST_PASSES", 20)
    monkeypatch.setattr(characters, "MOST_PASSES", 3)
    monkeypatch.setattr(bert, "MOST_PASSES", 2)
    monkeypatch.setattr(bert, "default_encoder", lambda language, texts: str(tiny_encoder))
    labels = [{"id": "year", "kind": "date"}, {"id": "sales", "kind": "amount"}, {"id": "costs", "kind": "amount"}]
    kind = SectionType.objects.create(project=project, key="trade", title="Trade", labels=labels, round_every=0)
    kind.draw = random.Random(1)
    add(kind, 16, historian)
    add(kind, 5)
    run_round(kind)
    return kind


def add(kind, count, author=None):
    for _ in range(count):
        if author:
            verified_section(kind.project, notice(kind.draw), author, type="trade")
        else:
            make_section(kind.project, notice(kind.draw), type="trade")


def run_round(kind):
    request_round(kind)
    jobs.run_pending()
    assert not Job.objects.filter(queue="rounds", state=Job.State.FAILED).values_list("error")


@pytest.fixture
def post(trade, admin, client_of):
    def send(name="engines", **data):
        return client_of(admin).post(reverse(name, args=[trade.pk]), data, follow=True).text

    return send


@pytest.fixture
def page(trade, admin, client_of):
    return lambda: client_of(admin).get(reverse("engines", args=[trade.pk])).text


def test_a_chosen_network_advises_every_later_round_until_the_quick_engine_is_chosen_again(
    trade, post, page, historian, django_capture_on_commit_callbacks
):
    assert "Cancel the training" in post(engine="bilstm")
    jobs.run_pending()
    network = trade.networks.get()
    assert "In use: <strong>Thorough (BiLSTM-CRF)" in page()
    assert (network.trained_on, network.stored.count()) == (16, 5)
    section = trade.sections.filter(revision=None).first()
    assert section.suggestion.model == version_in_use(trade).identifier
    assert [span.label for span in section.tagged.spans] == ["year", "sales" if "Ventes" in section.text else "costs"]

    engine, read, unread = model_in_use(trade).tagger.engine, Batch([section.text]), Batch(["Achats en 1800"])
    assert (engine.scores(read) != engine.crf.scores(read) / 2).any()
    assert (engine.scores(unread) == engine.crf.scores(unread) / 2).all()

    add(trade, 2, historian)
    add(trade, 3)
    run_round(trade)
    version = version_in_use(trade)
    assert (version.engine, version.network, version.trained_on) == ("bilstm", network.pk, 18)
    assert network.stored.count() == 8
    # Only the combination's own guesses calibrate it: the held-out four, and the two sections verified since.
    assert len(model_in_use(trade).evidence) == 6

    add(trade, 6, historian)
    run_round(trade)
    network = trade.networks.get()
    assert (network.trained_on, version_in_use(trade).network) == (24, network.pk)

    with django_capture_on_commit_callbacks(execute=True):
        post(engine="crf")
    jobs.run_pending()
    assert version_in_use(trade).engine == "crf"
    assert not trade.networks.exists() and not default_storage.exists(network.file.name)


def test_rounds_go_on_during_training_and_a_cancelled_training_stays_cancelled(
    trade, post, page, historian, monkeypatch
):
    report, seen = jobs.report, []

    def meanwhile(job, done, total):
        if job.queue == "neural" and done > 20 and not seen:
            seen.append(page())
            add(trade, 1, historian)
            jobs.run_job.call(request_round(trade).pk)
            post("engine-training")
        report(job, done, total)

    monkeypatch.setattr(jobs, "report", meanwhile)
    Watch(["neural"]).beat()
    post(engine="bilstm")
    jobs.run_pending()
    assert "Cancel the training" in seen[0]
    assert (version_in_use(trade).engine, version_in_use(trade).trained_on) == ("crf", 17)
    run_round(trade)
    assert not trade.networks.exists()
    assert "The training did not finish" in page()


def test_an_encoder_that_cannot_be_used_is_reported_and_the_model_in_use_stays(trade, page, tmp_path):
    before = version_in_use(trade)
    engines.choose_engine(trade, "bert", str(tmp_path))
    jobs.run_pending()
    assert "has no model.safetensors" in page()
    assert version_in_use(trade) == before


def test_a_comparison_tests_every_engine_on_the_same_sections_and_recommends_one(trade, post, page):
    assert "Cancel the comparison" in post(engine="crf", compare="")
    jobs.run_pending()
    results = engines.choice_of(trade).comparison
    assert [(result["engine"], result["scores"]["sections"]) for result in results] == [
        ("crf", 4),
        ("bilstm", 4),
        ("bert", 4),
    ]
    assert page().count("Recommended") == 1
    assert SectionType.objects.get(pk=trade.pk).engine == "crf"


def test_only_a_site_administrator_names_a_folder(trade, post, tiny_encoder):
    assert "Only a site administrator" in post(engine="bert", encoder=str(tiny_encoder))
    assert not Job.objects.filter(queue="neural").exists()


def test_too_few_verified_sections_or_a_missing_extra_are_explained(trade, post, monkeypatch):
    monkeypatch.setattr(engines, "FEWEST_VERIFIED", 50)
    assert "needs 50 verified sections of this type. Verified so far: 16" in post(engine="bert")
    monkeypatch.setattr("learning.engines.neural.recipe.find_spec", lambda package: None)
    assert "scripts/start --neural" in post(engine="bilstm", compare="")
    assert not Job.objects.filter(queue="neural").exists()


@pytest.mark.parametrize("name", ["engines", "engine-training", "engine-comparison"])
def test_engines_are_for_admins(project, historian, outsider, client_of, name):
    address = reverse(name, args=[project.types.first().pk])
    assert client_of(historian).post(address, {"engine": "crf"}).status_code == 403
    assert client_of(outsider).get(address).status_code == 404


def test_pages_and_rounds_load_without_torch(tmp_path):
    modules = "workbench.urls, learning.services.rounds, learning.engines.neural.advice"
    code = f"import django, sys; django.setup(); import {modules}; sys.exit('torch' in sys.modules)"
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "workbench.settings", "WORKBENCH_DATA": str(tmp_path)}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
