"""From sections to tagged, scored sections with values and a status: the step that `tag` and `extract` share."""

from collections.abc import Iterable, Iterator
from itertools import islice, repeat

from msgspec.structs import replace

from annotation.records import interpret
from annotation.records.results import Context, Interpretation
from annotation.text import SectionData
from learning.core.acceptance import status_of
from learning.core.model import Model

AT_A_TIME = 4000


def score_sections(
    model: Model, sections: Iterable[SectionData], contexts: Iterable[Context] | None = None
) -> Iterator[tuple[SectionData, Interpretation]]:
    """Tag sections of the model's type, in order. Without contexts, each section's language and year are used."""
    tagset = model.tagset
    kinds: dict[str, str] = dict(tagset.kinds)
    pairs = zip(sections, repeat(None) if contexts is None else contexts, strict=False)
    while group := list(islice(pairs, AT_A_TIME)):
        guesses = model.predict([section.tagged.text for section, _ in group])
        for (section, context), guess in zip(group, guesses, strict=True):
            context = context or Context(section.language or model.language, section.year, heading=section.heading)
            meaning = interpret(guess, tagset, context)
            # Checks can only hold back an acceptance, so they are not run for the rest.
            failures = meaning.failures if (guess.confidence or 0) >= tagset.accept_at else ()
            status = status_of(guess.confidence, tagset, may_accept=model.may_accept, failures=failures)
            yield replace(section, tagged=guess, status=status, kinds=kinds), meaning
