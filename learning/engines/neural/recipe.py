"""What can be chosen about a neural engine, and the defaults."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from annotation.text import InputError

MULTILINGUAL = "distilbert/distilbert-base-multilingual-cased"
CHINESE = "google-bert/bert-base-chinese"
SUGGESTED_ENCODERS = [MULTILINGUAL, "google-bert/bert-base-multilingual-cased", "FacebookAI/xlm-roberta-base", CHINESE]


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    # bert: a name on the Hugging Face hub, or a folder. bilstm: flair's name for a pair of embeddings, such as "fr"
    encoder: str = ""
    passes: Annotated[float, Meta(gt=0, le=1000)] | None = None  # over the tagged text; by default, fewer for more text
    minutes: Annotated[float, Meta(gt=0)] = 8  # a slower machine makes fewer passes, to end in about this time
    pretrain: bool = True  # bert: continue masked-language pretraining on the project's text
    swap: bool = True  # learn also from copies of sections with other entities in them
    combine: bool = True  # add the scores of the lighter engines: the CRF's, and for bert the BiLSTM's

    @classmethod
    def read(cls, options: Mapping[str, Any]) -> "Recipe":
        try:
            return msgspec.convert(dict(options), cls, strict=False)
        except msgspec.ValidationError as error:
            names = ", ".join(cls.__struct_fields__)
            raise InputError(f"An option of the engine is wrong: {error}. The options are {names}.") from error


def is_installed() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers"))


def default_encoder(language: str, texts: Sequence[str]) -> str:
    sample = "".join(texts[:200])
    chinese = language == "zh" or sum("\u4e00" <= sign <= "\u9fff" for sign in sample) > len(sample) / 3
    return CHINESE if chinese else MULTILINGUAL
