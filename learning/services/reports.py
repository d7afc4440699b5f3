"""What a model gets wrong, worked out when it is trained so that the dashboard need not load it."""

from collections.abc import Mapping

from msgspec import Struct

from annotation.presets import TagSet
from annotation.text import TaggedText
from learning.core.metrics import Score, scores_by_label, scores_by_shape, tags_of
from learning.core.model import Model

MOST_SHOWN = 25


class Slip(Struct):
    section: int
    printed: str
    missed: bool  # otherwise it was suggested and is wrong


class Line(Struct):
    """The scores of one label or record shape."""

    id: str
    precision: float | None
    recall: float | None
    printed: int  # how often people tagged it
    mistakes: int
    newest: list[Slip]


class Disagreement(Struct):
    section: int
    verified: TaggedText
    guess: TaggedText


class Report(Struct):
    labels: list[Line] = []
    shapes: list[Line] = []
    disputes: list[Disagreement] = []


def report_on(model: Model, verified: Mapping[int, TaggedText]) -> Report:
    section_of = {tagged.text: pk for pk, tagged in verified.items()}
    pairs = [pair for pair in model.checked() if pair[0].text in section_of]

    def line(name: str, score: Score) -> Line:
        newest = [
            Slip(section_of[text], text[mistake.start : mistake.end], mistake.missed)
            for mistake in reversed(score.mistakes[-MOST_SHOWN:])
            for text in [pairs[mistake.section][0].text]
        ]
        return Line(name, score.precision, score.recall, score.right + score.missed, len(score.mistakes), newest)

    ids, examples = list(verified), list(verified.values())
    return Report(
        [line(*item) for item in scores_by_label(pairs).items()],
        [line(*item) for item in scores_by_shape(pairs, model.tagset).items()],
        [Disagreement(ids[place], examples[place], guess) for place, guess in model.disputed(examples)[:MOST_SHOWN]],
    )


Difference = tuple[list[tuple[str, str]], list[tuple[str, str]]]


def differences(one: TaggedText, other: TaggedText, tagset: TagSet) -> Difference:
    """The words and label of the tags that each tagging has alone. Both are empty where only records differ."""
    titles = {label.id: label.title or label.id for label in tagset.labels}

    def only(mine: TaggedText, theirs: TaggedText) -> list[tuple[str, str]]:
        own = sorted({*tags_of(mine)} - {*tags_of(theirs)})
        return [(mine.text[start:end], titles.get(label, label)) for start, end, label in own]

    return only(one, other), only(other, one)
