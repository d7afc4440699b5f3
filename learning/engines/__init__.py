"""Engines give the lattice a score for each token and state. Decoding, linking and confidence are shared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from annotation.text import InputError, TaggedText
from learning.core.batch import Batch
from learning.engines.words import Lexicon

# By name, so that torch loads only when a neural engine runs.
ENGINES = {
    "crf": "learning.engines.crf:Crf",
    "bilstm": "learning.engines.neural.bilstm:BiLstm",
    "bert": "learning.engines.neural.bert:Bert",
}
ADVISED = "advised"  # what rounds train where a neural engine is chosen: see learning.engines.neural.advice

Progress = Callable[[int, int], None]  # steps done, steps in all. It may raise, to cancel


@dataclass(frozen=True)
class Lesson:
    """What an engine learns from. `learning.core.states.states_of` gives each token's state."""

    labels: Sequence[str]
    verified: Sequence[TaggedText]
    supplement: Sequence[TaggedText]  # what is left of the starter, and accepted sections: worth less than verified
    unlabelled: Sequence[str]
    lexicon: Lexicon
    language: str
    seed: int
    options: Mapping[str, Any]
    progress: Progress
    supplement_worth: float = 1.0  # of each, where a verified section is worth 1


class Engine(Protocol):
    # A quick engine is trained again on parts of the lesson, to test it. A slow one is trained once, without a part.
    quick: ClassVar[bool]
    transitions: np.ndarray  # [from, to], over the 2 * len(labels) + 1 states of learning.core.states

    @classmethod
    def fit(cls, lesson: Lesson) -> Self: ...

    def scores(self, batch: Batch) -> np.ndarray:
        """A new float32 array [token, state] of log scores, with those for starting and stopping added in."""

    def save(self, folder: Path) -> None:
        """Write into an empty folder of the engine's own."""

    @classmethod
    def load(cls, folder: Path) -> Self: ...


class SlowEngine(Engine, Protocol):
    def catch_up(self, lesson: Lesson) -> None:
        """Finish the training on the whole lesson, once the part that was held out has been tagged."""


def engine_class(name: str) -> type[Engine]:
    if name == ADVISED:
        return resolve_name("learning.engines.neural.advice:Advised")
    if name not in ENGINES:
        raise InputError(f"There is no engine “{name}”. Choose from {', '.join(ENGINES)}.")
    try:
        return resolve_name(ENGINES[name])
    except ModuleNotFoundError as error:
        raise InputError(
            f"The engine {name} needs the package {error.name}. Install it with: scripts/start --neural"
        ) from error
