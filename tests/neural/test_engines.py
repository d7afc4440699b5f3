import json
import shutil
from random import Random

import pytest
import torch
from django.core.management import call_command

from annotation.presets import TagSet
from annotation.text import InputError, tagged
from learning.core.batch import Batch
from learning.core.metrics import summary, tags_of
from learning.core.model import Model
from learning.core.training import train
from learning.engines.neural import bert, encoders, hardware, pretraining
from learning.engines.neural.characters import CharacterModel
from learning.engines.neural.pieces import Pieces, Vocabulary
from learning.engines.neural.schedule import Schedule
from tests.neural.conftest import notices

LEARN, UNSEEN = notices(50, seed=1), notices(20, seed=2)
TEXTS = [section.text for section in UNSEEN]


def trained(engine, sections=LEARN, **options):
    return train(TagSet("trade"), sections, engine=engine, options={"combine": False} | options)


def scores_of(model):
    return summary(list(zip(UNSEEN, model.predict(TEXTS), strict=True)))


@pytest.fixture(scope="module", params=["bilstm", "bert"])
def model(request, tiny_encoder):
    """The network alone, so that the CRF cannot hide a network that learns nothing."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bert, "RATE", 5e-3)  # random weights need larger steps than pretrained ones
        return trained(request.param, passes=60, encoder=str(tiny_encoder) if request.param == "bert" else "")


def test_a_network_learns_tags_and_links_of_sections_that_it_has_not_seen(model):
    scores = scores_of(model)
    assert scores["span_f1"] >= 95 and scores["link_f1"] >= 90


def test_a_saved_network_is_no_pickle_and_tags_exactly_as_before(model, tmp_path):
    model.save(tmp_path)
    assert {path.suffix for path in (tmp_path / "engine").rglob("*.*")} == {".json", ".safetensors"}
    assert Model.load(tmp_path).predict(TEXTS) == model.predict(TEXTS)


def test_a_network_whose_file_is_cut_short_is_refused(model, tmp_path):
    model.save(tmp_path)
    weights = next(tmp_path.rglob("*.safetensors"))
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(InputError, match="damaged"):
        Model.load(tmp_path)


def test_a_section_of_many_windows_is_tagged_to_its_end(model):
    text = " ".join(TEXTS * 5)
    assert model.predict([text])[0].spans[-1].end > len(text) - 40


def test_odd_texts_are_tagged_without_complaint(model):
    texts = ["", " ", "\u200b", "𝔐 500", "x" * 5000, "张三辞职", "İ\r\n\x00"]
    for text, guess in zip(texts, model.predict(texts), strict=True):
        assert guess.text == text
        guess.validate()


def test_the_same_seed_trains_the_same_network(tiny_encoder):
    one, other = (trained("bert", encoder=str(tiny_encoder), passes=2, pretrain=True) for _ in range(2))
    assert one.predict(TEXTS) == other.predict(TEXTS)


def test_pretraining_teaches_the_encoder_the_wording_of_the_project(tiny_encoder, monkeypatch):
    monkeypatch.setattr(pretraining, "MOST_PASSES", 60)
    torch.manual_seed(0)
    tokenizer, encoder = encoders.load_pretrained(str(tiny_encoder), masked=True)
    vocabulary = Vocabulary.of(tokenizer, encoder.config)
    pieces = Pieces(Batch(["Ventes et Achats sans suite"] * 100), vocabulary, vocabulary.splitter())
    pretraining.pretrain(encoder, pieces, Schedule(600, Random(0), lambda done, total: None))
    logits = encoder.eval()(**tokenizer("[MASK] et Achats sans [MASK]", return_tensors="pt")).logits[0]
    used = sorted(set(pieces.ids.tolist()))
    assert tokenizer.convert_ids_to_tokens([used[logits[place].argmax()] for place in (1, 5)]) == ["Ventes", "suite"]


def test_a_real_encoder_is_downloaded_by_name_and_learns_in_single_precision(monkeypatch):
    monkeypatch.setattr(hardware, "has_bf16", lambda: False)
    model = trained("bert", encoder="sentence-transformers/all-MiniLM-L6-v2", passes=8)
    assert scores_of(model)["span_f1"] >= 90


def test_the_commands_train_the_combined_engine_and_tag_with_it(tiny_encoder, tmp_path, capsys):
    file = tmp_path / "sections.jsonl"
    spans = [[dict(zip(("start", "end", "label"), tag, strict=True)) for tag in tags_of(each)] for each in LEARN]
    file.write_text("\n".join(json.dumps({"text": s.text, "spans": own}) for s, own in zip(LEARN, spans, strict=True)))
    options = ["--option", f"encoder={tiny_encoder}", "--option", "passes=2"]
    call_command("train", file, "--out", tmp_path / "model", "--engine", "bert", *options)
    assert capsys.readouterr().out == ""
    file.write_text('{"text": "Achats en 1961 de 75.000 fr."}')
    call_command("tag", file, "--model", tmp_path / "model")
    found = [(span["start"], span["end"], span["label"]) for span in json.loads(capsys.readouterr().out)["spans"]]
    assert found == [(10, 14, "year"), (18, 24, "costs")]


@pytest.mark.parametrize("engine", ["bilstm", "bert"])
def test_a_single_short_section_is_enough_to_train_on(engine, tiny_encoder):
    model = trained(engine, [tagged("[1950|year]")], passes=2, encoder=str(tiny_encoder) if engine == "bert" else "")
    assert model.predict(["1951"])[0].text == "1951"


def test_a_failed_download_names_the_encoder_and_the_way_out(monkeypatch):
    def unreachable(*args, **kwargs):
        raise ConnectionError

    monkeypatch.setattr(encoders, "snapshot_download", unreachable)
    with pytest.raises(InputError, match=r"acme/bert .* could not be downloaded .* give a folder"):
        trained("bert", encoder="acme/bert")


def test_an_encoder_with_pickled_weights_is_refused(tiny_encoder, tmp_path):
    shutil.copytree(tiny_encoder, tmp_path / "copy")
    (tmp_path / "copy" / "model.safetensors").rename(tmp_path / "copy" / "pytorch_model.bin")
    with pytest.raises(InputError, match=r"has no model\.safetensors"):
        trained("bert", encoder=str(tmp_path / "copy"))


def test_an_unknown_option_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"epochs.*encoder, passes"):
        trained("bilstm", epochs=3)


@pytest.fixture
def flair_offline(tmp_path, monkeypatch):
    """flair, whose downloads are the files in a folder of ours."""
    from flair.data import Dictionary
    from flair.embeddings import token
    from flair.models import LanguageModel

    alphabet = Dictionary()
    for character in "\n Portéen0123456789":
        alphabet.add_item(character)
    for direction in "forward", "backward":
        LanguageModel(alphabet, direction == "forward", 16, 1, 8).save(tmp_path / f"lm-fr-charlm-{direction}.pt")
    monkeypatch.setattr(token, "cached_path", lambda address, cache_dir: tmp_path / address.rpartition("/")[2])


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_flairs_embeddings_by_name_give_the_vectors_that_flair_gives(flair_offline, direction):
    from flair.data import Sentence
    from flair.embeddings import FlairEmbeddings

    sentence = Sentence(["Porté", "en", "1949", "à", "500", "fr", "."])
    FlairEmbeddings(f"fr-{direction}").embed(sentence)
    ours = CharacterModel.from_flair("fr", backward=direction == "backward").embed(
        Batch(["en", "Porté en 1949 à 500fr."])
    )
    assert torch.allclose(ours[1:].float(), torch.stack([token.embedding for token in sentence]), atol=1e-3)


@pytest.mark.parametrize(("name", "message"), [("de", "could not be downloaded"), ("../upload", "Files are not read")])
def test_flairs_embeddings_that_cannot_be_had_are_refused(flair_offline, name, message):
    with pytest.raises(InputError, match=message):
        trained("bilstm", encoder=name)
