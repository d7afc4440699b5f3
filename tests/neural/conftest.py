"""Invented notices, and an encoder small enough to train in a second."""

import random
import string

import pytest

from annotation.text import tagged

WORDS = ["Ventes", "Achats", "en", "de", "fr", "et", "sans", "suite"]


def notice(draw):
    """Only the word that opens a notice says what its amount is."""
    opening, label = draw.choice([("Ventes", "sales"), ("Achats", "costs")])
    return f"{opening} {{en [{draw.randrange(1920, 1960)}|year] de [{draw.randrange(100, 999)}.000|{label}]}} fr."


def notices(count, seed):
    draw = random.Random(seed)
    return [tagged(notice(draw)) for _ in range(count)]


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    import torch

    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A BERT with random weights, that reads 30 pieces at a time."""
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizerFast

    folder = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *WORDS, *string.digits]
    pieces += [f"##{digit}" for digit in string.digits]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizerFast(str(folder / "vocab.txt"), do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertForMaskedLM(BertConfig(len(pieces), max_position_embeddings=34, **sizes)).save_pretrained(folder)
    return folder
