"""How people have tagged wording like this before."""

import re

from rapidfuzz import fuzz, process

from annotation.models import Section, State

SEARCHED = 3000  # the most recently verified, which also follow the project's latest conventions
COMPARED = 600  # characters
AROUND = 30  # characters on either side of a selection


def wording(text: str) -> str:
    """Figures are what differs between sections that are worded alike."""
    return re.sub(r"\d[\d .,]*\d|\d", "0", text.lower())


def similar_sections(section: Section, text: str, selection: tuple[int, int] | None, count: int = 6) -> list[Section]:
    """Verified sections of the same type that are worded like this text, or like the words around a selection."""
    verified = Section.objects.filter(type=section.type_id or 0, state=State.VERIFIED).exclude(pk=section.pk)
    texts = dict(verified.order_by("-revision_id").values_list("pk", "text")[:SEARCHED])
    if selection:
        sought = wording(text[max(0, selection[0] - AROUND) : selection[1] + AROUND][:COMPARED])
        # Padded, since a text shorter than the sought one would itself be looked for, and found too easily.
        choices = {pk: wording(other).ljust(len(sought), "\0") for pk, other in texts.items()}
        best = process.extract(sought, choices, scorer=fuzz.partial_ratio, limit=count)
    else:
        choices = {pk: wording(other[:COMPARED]) for pk, other in texts.items()}
        best = process.extract(wording(text[:COMPARED]), choices, scorer=fuzz.ratio, limit=count)
    found = verified.select_related("entry", "document", "revision", "type").in_bulk([pk for _, _, pk in best])
    return [found[pk] for _, _, pk in best if pk in found]
