"""Fetching a Hugging Face encoder. Only safetensors, JSON and vocabularies are read, and none of a model's own code."""

from pathlib import Path
from typing import Any

import transformers
from huggingface_hub import snapshot_download
from huggingface_hub.utils import disable_progress_bars

from annotation.text import InputError

FILES = ["*.json", "model*.safetensors", "vocab.txt", "merges.txt", "*.model"]

transformers.logging.set_verbosity_error()  # it would warn of each head that an encoder is loaded without
disable_progress_bars()


def fetch_encoder(name: str) -> Path:
    """The folder of that name, or else the hub's model of that name, downloaded once."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        try:
            folder = Path(snapshot_download(name, allow_patterns=FILES, ignore_patterns=["*/*"]))
        except Exception as error:  # the hub, its HTTP library and the disk each have errors of their own
            raise InputError(
                f"The encoder {name} is not a folder here, and could not be downloaded ({type(error).__name__}). "
                "Check its name and the connection to huggingface.co, or give a folder that holds a copy of it."
            ) from error
    if not any(folder.glob("model*.safetensors")):
        raise InputError(
            f"The encoder {name} has no model.safetensors. Weights in other formats can run code, and are not read. "
            "Choose another encoder or, if a download was cut short, try again."
        )
    return folder


def load_pretrained(name: str, *, masked: bool) -> tuple[Any, Any]:
    """The tokenizer and the encoder; with `masked`, the encoder under its masked-language head."""
    folder = fetch_encoder(name)
    kind = transformers.AutoModelForMaskedLM if masked else transformers.AutoModel
    try:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        if config.is_encoder_decoder:
            raise ValueError("it has a decoder")
        # Dropping attention weights rules out the fused attention kernel, and costs a processor more than it gains.
        config.update({key: 0.0 for key in ("attention_dropout", "attention_probs_dropout_prob") if key in config})
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        if not tokenizer.is_fast:
            raise ValueError("it has no fast tokenizer")
        model = kind.from_pretrained(folder, config=config, use_safetensors=True, trust_remote_code=False)
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise InputError(f"{name} cannot be used as an encoder ({cause}). Choose a model of the BERT kind.") from error
    return tokenizer, model.float()
