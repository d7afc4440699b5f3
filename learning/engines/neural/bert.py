"""BERT-CRF (Zhu et al.), on any Hugging Face encoder."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import msgspec
import numpy as np
import torch
import transformers
from msgspec import Struct
from torch import Tensor, nn
from transformers.modeling_utils import no_init_weights

from learning.core.augmentation import Swapper
from learning.core.batch import Batch
from learning.engines import Lesson
from learning.engines.neural.bilstm import BiLstmNetwork
from learning.engines.neural.encoders import load_pretrained
from learning.engines.neural.engine import NeuralEngine
from learning.engines.neural.fitting import Examples, descend
from learning.engines.neural.hardware import device, mixed_precision, reads_in_integers
from learning.engines.neural.head import Head
from learning.engines.neural.integers import in_integers
from learning.engines.neural.network import Network, text_to_read
from learning.engines.neural.pieces import Pieces, Vocabulary
from learning.engines.neural.pretraining import pretrain
from learning.engines.neural.recipe import Recipe, default_encoder
from learning.engines.neural.schedule import FEWEST_PASSES, Schedule
from learning.engines.neural.windows import Window, group_by_length

PIECES = 300_000  # read in all, by default
MOST_PASSES = 16
RATE = 1.5e-4  # for six layers; deeper encoders take smaller steps
# This share of the pieces is masked in training, so that many passes over little text do not learn it by heart.
HIDDEN_PER_PASS, MOST_HIDDEN = 0.012, 0.15


class Settings(Struct, frozen=True):
    config: dict[str, Any]
    vocabulary: Vocabulary


class BertNetwork(Network):
    name = "bert"
    settings_type = Settings
    reading_size = 1024 if reads_in_integers() else 2048  # where products are slow, padding costs more than calls

    def __init__(self, labels: Sequence[str], settings: Settings, encoder: Any = None) -> None:
        super().__init__()
        if encoder is None:
            with no_init_weights():
                config = transformers.AutoConfig.for_model(**settings.config)
                encoder = transformers.AutoModel.from_config(config, trust_remote_code=False, dtype=torch.float32)
        if hasattr(encoder, "pooler"):
            encoder.pooler = None
        self.labels, self.settings, self.encoder = list(labels), settings, encoder
        self.splitter = settings.vocabulary.splitter()
        self.head = Head(encoder.config.hidden_size, 2 * len(labels) + 1)

    @classmethod
    def untrained(cls, lesson: Lesson, recipe: Recipe, schedule: Schedule) -> tuple[Self, Schedule]:
        name = recipe.encoder or default_encoder(lesson.language, [section.text for section in lesson.verified])
        tokenizer, model = load_pretrained(name, masked=recipe.pretrain)
        config = msgspec.json.decode(model.config.to_json_string(use_diff=False))
        config.pop("_name_or_path", None)
        network = cls(lesson.labels, Settings(config, Vocabulary.of(tokenizer, model.config)), model.base_model)
        _freeze_bottom(network.encoder)
        if recipe.pretrain:
            first, schedule = schedule.split(0.2)
            pretrain(model, network.prepare(Batch(text_to_read(lesson, 400_000))), first)
        return network.to(device()), schedule

    def learn(self, lesson: Lesson, recipe: Recipe, schedule: Schedule) -> None:
        sections = [*lesson.verified, *lesson.supplement]
        swapper = Swapper(sections, schedule.random)
        size = max(len(self.prepare(Batch([section.text for section in sections])).ids), 1)
        passes = recipe.passes or min(max(PIECES / size, FEWEST_PASSES), MOST_PASSES)
        # Small groups give a small corpus enough steps. A step has a fixed cost, so a larger one takes larger groups.
        places = min(max(size // 100, 512), 2048, size // 8)

        def steps_of_pass() -> list[tuple[Examples, list[int]]]:
            examples = Examples(self, [*map(swapper.copy, sections)] if recipe.swap else sections)
            pieces = examples.prepared
            draws = np.random.default_rng(schedule.random.getrandbits(64)).random(len(pieces.ids))
            pieces.ids[draws < min(HIDDEN_PER_PASS * passes, MOST_HIDDEN)] = self.settings.vocabulary.mask
            return [(examples, group) for group in group_by_length(pieces.lengths, places, schedule.random)]

        rate = RATE * 6 / max(self.encoder.config.num_hidden_layers, 6)
        groups: list[dict[str, Any]] = [
            {"params": [each for each in self.encoder.parameters() if each.requires_grad], "lr": rate},
            {"params": [*self.head.linear.parameters()], "lr": 1e-3},
            {"params": [self.head.transitions], "lr": 1e-2},
        ]
        self.train()
        vars(self).pop("reader", None)
        steps = schedule.run(steps_of_pass, passes)
        descend(torch.optim.AdamW(groups, fused=True), steps, lambda step: Examples.loss(*step), clip=1)

    def prepare(self, batch: Batch) -> Pieces:
        return Pieces(batch, self.settings.vocabulary, self.splitter)

    @cached_property
    def reader(self) -> Any:
        return in_integers(self.encoder) if reads_in_integers() else self.encoder

    def forward(self, prepared: Pieces, windows: Sequence[Window]) -> Tensor:
        padded, encoder = prepared.pad(windows), self.encoder if self.training else self.reader
        with mixed_precision():
            vectors = encoder(input_ids=padded.ids, attention_mask=padded.mask).last_hidden_state
        starts = padded.counts.cumsum(0) - padded.counts
        return self.head(nn.functional.embedding_bag(padded.places, vectors.flatten(0, 1).float(), starts, mode="mean"))


def _freeze_bottom(encoder: Any) -> None:
    """The embeddings are most of a multilingual encoder's weights; they and the lowest layers need no change."""
    encoder.get_input_embeddings().requires_grad_(False)
    getattr(encoder, "embeddings", nn.Identity()).requires_grad_(False)
    layers = next((module for module in encoder.modules() if isinstance(module, nn.ModuleList)), nn.ModuleList())
    layers[: max(len(layers) // 3 - 1, 0)].requires_grad_(False)


class Bert(NeuralEngine):
    members = (BertNetwork, BiLstmNetwork)
