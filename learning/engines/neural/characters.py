"""Contextual string embeddings (Akbik et al., 2018): flair's by name, or a pair trained on the project's text."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stdout
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import torch
from msgspec import Struct
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from annotation.text import InputError
from learning.core.batch import Batch
from learning.engines.neural.fitting import descend
from learning.engines.neural.hardware import device
from learning.engines.neural.schedule import Schedule
from learning.engines.neural.windows import cut_windows, group_by_length, kept_tokens

LONGEST_WORD = 40
WINDOW = 4096  # characters
CHARACTERS = 3_000_000  # read in all by each model that is trained here
MOST_PASSES = 25
LINE, LINES = 96, 24  # a training step reads this many stretches of this many characters


class Shape(Struct, frozen=True):
    alphabet: list[str]  # the first stands for every other character
    backward: bool
    embedding: int = 64
    hidden: int = 256
    layers: int = 1
    projection: int | None = None
    opening: str = "\n"
    lower: bool = False


class CharacterModel(nn.Module):
    """An LSTM over a section's tokens, joined by spaces. The layers have flair's names, and take its weights."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self.width = shape, shape.projection or shape.hidden
        self.numbers = {character: number for number, character in enumerate(shape.alphabet)}
        self.encoder = nn.Embedding(len(shape.alphabet), shape.embedding)
        self.rnn = nn.LSTM(shape.embedding, shape.hidden, shape.layers)
        self.proj = nn.Linear(shape.hidden, shape.projection) if shape.projection else nn.Identity()

    @classmethod
    def trained(cls, batch: Batch, schedule: Schedule, *, backward: bool) -> Self:
        counts = Counter("".join(batch.texts))
        model = cls(Shape(["", *sorted({" ", "\n", *(sign for sign in counts if counts[sign] > 1)})], backward))
        decoder = nn.Linear(model.width, len(model.numbers)).to(device())
        words = model.to(device()).words_of(batch)
        stream = torch.cat([model.spell(words[first:end]) for first, end in pairwise(batch.bounds)])

        def steps_of_pass() -> Sequence[Tensor]:
            starts = torch.randint(len(stream), (max(len(stream) // (LINE * LINES), 1), 1, LINES))
            return stream[(starts + torch.arange(LINE + 1)[:, None]) % len(stream)].unbind()

        def loss_of(lines: Tensor) -> Tensor:
            guesses = decoder(nn.functional.dropout1d(model(lines[:-1]).permute(1, 2, 0), 0.2).permute(2, 0, 1))
            return nn.functional.cross_entropy(guesses.flatten(0, 1), lines[1:].flatten())

        optimizer = torch.optim.AdamW([*model.parameters(), *decoder.parameters()], 8e-3, weight_decay=0.1, fused=True)
        steps = schedule.run(steps_of_pass, min(MOST_PASSES, CHARACTERS / len(stream)), tagged=False)
        descend(optimizer, steps, loss_of, clip=1)
        return model

    @classmethod
    def from_flair(cls, name: str, *, backward: bool) -> Self:
        full_name = f"{name}-{'backward' if backward else 'forward'}"
        # flair would unpickle any file that is named in place of one of its own models.
        if not re.fullmatch(r"[a-z0-9-]+", name) or Path(full_name).exists():
            raise InputError(f"“{name}” is not a name of flair's embeddings, such as fr or de. Files are not read.")
        try:
            with redirect_stdout(sys.stderr):  # where flair then logs
                from flair.embeddings import FlairEmbeddings

                embeddings = FlairEmbeddings(full_name)
        except Exception as error:  # flair passes on whatever its HTTP library or torch raises
            raise InputError(
                f"flair's embeddings {full_name} could not be downloaded ({type(error).__name__}). Check the name and "
                "the connection, or name none: the engine then learns its own from the project's text."
            ) from error
        lm = embeddings.lm
        alphabet = [item.decode(errors="replace") for item in lm.dictionary.idx2item]
        sizes = lm.embedding_size, lm.hidden_size, lm.nlayers, lm.nout
        model = cls(Shape(alphabet, backward, *sizes, lm.document_delimiter, embeddings.is_lower))
        model.load_state_dict({name: lm.state_dict()[name] for name in model.state_dict()})
        return model.to(device())

    def forward(self, characters: Tensor) -> Tensor:
        return self.proj(self.rnn(self.encoder(characters))[0])

    def words_of(self, batch: Batch) -> list[str]:
        words = [(word.lower() if self.shape.lower else word).lstrip()[:LONGEST_WORD] for word in batch.words]
        return [words[word] for word in batch.word.tolist()]

    def spell(self, words: Sequence[str]) -> Tensor:
        text = " ".join(words)
        text = f"{self.shape.opening}{text[::-1] if self.shape.backward else text} "
        return torch.tensor([self.numbers.get(character, 0) for character in text], device=device())

    @torch.no_grad()
    def embed(self, batch: Batch) -> Tensor:
        """For each token, the state once the token and the space beyond it are read."""
        words = self.words_of(batch)
        reached = np.cumsum([0, *(len(word) + 1 for word in words)])
        windows = cut_windows(batch.bounds, reached, WINDOW)
        vectors = torch.zeros(len(words), self.width, dtype=torch.half, device=device())
        for group in group_by_length([reached[each.end] - reached[each.first] for each in windows], 4 * WINDOW):
            chosen = [windows[index] for index in group]
            states = self(pad_sequence([self.spell(words[each.first : each.end]) for each in chosen]))
            for column, each in enumerate(chosen):
                kept = kept_tokens([each])
                read = (
                    reached[each.end] - reached[kept]
                    if self.shape.backward
                    else reached[kept + 1] - reached[each.first]
                )
                vectors[kept] = states[read + len(self.shape.opening) - 1, column].half()
        return vectors
