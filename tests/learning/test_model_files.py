import json

import pytest

from annotation.text import InputError
from learning.core import starters
from learning.core.model import Model
from learning.core.training import train
from tests.learning.invented import TAGSET, sales

TEXTS = [section.text for section in sales(10, seed=6)]


def test_a_saved_model_gives_the_same_tags_records_confidences_and_evidence(sales_model, tmp_path):
    sales_model.save(tmp_path / "a" / "model")
    loaded = Model.load(tmp_path / "a" / "model")
    assert loaded.predict(TEXTS) == sales_model.predict(TEXTS)
    assert (loaded.checked(), loaded.may_accept) == (sales_model.checked(), True)


def test_saving_replaces_an_earlier_model_and_nothing_else(sales_model, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    sales_model.save(tmp_path)
    other = train(TAGSET, sales(3), linker="minimum-distance")
    other.save(tmp_path)
    assert Model.load(tmp_path).predict(TEXTS) == other.predict(TEXTS)
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["engine", "model.json"])
def test_saving_refuses_to_replace_what_is_not_a_model(sales_model, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="empty or a new folder"):
        sales_model.save(tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_a_missing_damaged_or_foreign_model_is_refused_with_the_way_out(sales_model, tmp_path):
    with pytest.raises(InputError, match="no model here"):
        Model.load(tmp_path)
    sales_model.save(tmp_path)
    weights = tmp_path / "engine" / "tags.npz"
    weights.write_bytes(weights.read_bytes()[:500])
    with pytest.raises(InputError, match=r"damaged.*Train it again"):
        Model.load(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="another version"):
        Model.load(tmp_path)


@pytest.fixture
def trainings(monkeypatch, tmp_path, sales_model):
    """Notes each training of a starter, whose cache is a folder of the test's own."""
    noted = []
    monkeypatch.setattr(starters, "user_cache_path", lambda *args, **kwargs: tmp_path / "cache")
    monkeypatch.setattr(starters, "train", lambda *args, **kwargs: noted.append(args) or sales_model)
    return noted


def in_a_new_process():
    return starters.starter_model.__wrapped__("moodys", "constitution")


def test_a_starter_is_trained_once_and_again_only_if_its_files_are_damaged(trainings, tmp_path):
    assert in_a_new_process().predict(TEXTS) == in_a_new_process().predict(TEXTS)
    assert len(trainings) == 1
    next(tmp_path.rglob("tags.npz")).write_bytes(b"")
    in_a_new_process()
    in_a_new_process()
    assert len(trainings) == 2


def test_a_starter_works_where_no_cache_can_be_written(trainings, tmp_path, sales_model):
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert in_a_new_process() is sales_model
