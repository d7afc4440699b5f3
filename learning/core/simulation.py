"""Playing the loop with known tags in place of the historian.

`random`, `self-training` and `paper` are the designs of Tables 6, 7 and 8 in Swaileh et al. (2020), on our learner.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal, NamedTuple

from annotation.presets import TagSet
from annotation.text import TaggedText
from annotation.text.edit import keep_spans
from learning.core.metrics import summary
from learning.core.model import Model
from learning.core.selection import choose
from learning.core.training import train

Strategy = Literal["default", "paper", "random", "self-training"]
BATCHES: dict[Strategy, int] = {"default": 3, "paper": 10, "random": 10, "self-training": 10}
SELF_TRAINING_ROUNDS = 5


class Played(NamedTuple):
    labelled: list[int]  # places in the pool, in the order of labelling
    automatic: int  # accepted sections that the model learned from
    scores: dict[str, float | int | None]


def simulate(
    tagset: TagSet,
    pool: Sequence[TaggedText],
    test: Sequence[TaggedText],
    strategy: Strategy = "default",
    *,
    budget: int = 50,
    batch: int | None = None,
    seed: int = 0,
    starter: Sequence[TaggedText] = (),
    self_training: bool = False,
) -> Iterator[Played]:
    """Each round in turn. A section's tags are looked at only once it is picked, and the test's only to score.

    `self_training` is the section type's setting to learn from accepted sections too.
    """
    random, texts = Random(seed), [section.text for section in pool]
    budget, batch = min(budget, len(pool)), batch or BATCHES[strategy]
    labelled: list[int] = []
    guesses: dict[int, TaggedText] = {}
    model: Model | None = None
    rounds = 0
    while rounds < SELF_TRAINING_ROUNDS if strategy == "self-training" else len(labelled) < budget:
        if not (strategy == "self-training" and rounds):
            count = min(batch, budget - len(labelled))
            labelled += _pick(strategy, texts, labelled, guesses, count, tagset.queue_below, random)
        rounds += 1
        verified, rest = [pool[place] for place in labelled], sorted({*range(len(pool))} - {*labelled})
        accepted = []
        if strategy in ("paper", "self-training") or (self_training and model and model.may_accept):
            accepted = [guesses[at] for at in rest if guesses and (guesses[at].confidence or 0) >= tagset.accept_at]
        if starter or any(section.spans for section in verified):
            evidence = model.evidence_on(verified) if model else ()
            model = train(
                tagset, verified, starter=starter, unlabelled=texts, accepted=accepted, evidence=evidence, seed=seed
            )
            if strategy != "random":
                guesses = dict(zip(rest, model.predict([texts[place] for place in rest]), strict=True))
        yield Played(list(labelled), len(accepted), score(model, test, tagset.accept_at))


def score(model: Model | None, test: Sequence[TaggedText], accept_at: float) -> dict[str, float | int | None]:
    """Labels that the test never uses are left out, so that a richer tag set is not punished."""
    texts, labels = [section.text for section in test], {span.label for section in test for span in section.spans}
    guesses = [
        keep_spans(guess, {index: span for index, span in enumerate(guess.spans) if span.label in labels})
        for guess in (model.predict(texts) if model else map(TaggedText, texts))
    ]
    return summary(list(zip(test, guesses, strict=True)), accept_at)


def _pick(
    strategy: Strategy,
    texts: Sequence[str],
    labelled: Sequence[int],
    guesses: dict[int, TaggedText],
    count: int,
    queue_below: float,
    random: Random,
) -> list[int]:
    rest = sorted({*range(len(texts))} - {*labelled})
    if guesses:
        confidence = {place: guesses[place].confidence or 0 for place in rest}
        queued = [place for place in rest if confidence[place] < queue_below]
        if len(queued) >= count:
            rest = queued
        elif strategy == "paper":
            return sorted(rest, key=confidence.__getitem__)[:count]
    if strategy != "default":
        return random.sample(rest, count)
    confidences = [confidence[place] for place in rest] if guesses else None
    known = [texts[place] for place in labelled]
    picks = choose([texts[place] for place in rest], confidences, known, count, random.getrandbits(32))
    return [rest[pick.index] for pick in picks]
