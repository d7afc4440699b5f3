"""From cut entries to tagged sections with values, without a database: what `extract` does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from typing import NamedTuple

from msgspec.structs import replace

from annotation.presets import Preset
from annotation.records import doubtful_ranges, founding_date
from annotation.records.results import Context, Interpretation
from annotation.records.tables import Sourced
from annotation.sectioning import CutEntry
from annotation.text import SectionData, TaggedText
from annotation.text.section import printed_page
from learning.core.scoring import score_sections
from learning.core.starters import starter_model

AT_A_TIME = 5000
NO_TAGS = Interpretation((), (), ())


class Found(NamedTuple):
    """A section before tagging."""

    section: SectionData
    doubtful: tuple[tuple[int, int], ...] = ()


def sections_of(entries: Iterable[CutEntry], language: str, year: int | None) -> Iterator[Found]:
    ids = count(1)
    for number, entry in enumerate(entries, 1):
        for cut in entry.sections:
            section = SectionData(
                tagged=TaggedText(cut.text),
                id=str(next(ids)),
                language=language,
                year=year,
                entry=str(number),
                company=entry.name,
                type=cut.type,
                heading=cut.heading,
                page=printed_page(cut.page_number),
                extra=dict(entry.details),
            )
            yield Found(section, doubtful_ranges(cut.boxes))


def extract(found: Iterable[Found], preset: Preset) -> Iterator[Sourced]:
    """Every section, in order: tagged by the preset's starter where its type has one, and otherwise `new`."""
    lot: list[Found] = []
    for _, entry in groupby(found, lambda item: item.section.entry or object()):
        lot += entry
        if len(lot) >= AT_A_TIME:
            yield from _tagged(lot, preset)
            lot = []
    yield from _tagged(lot, preset)


def _tagged(lot: list[Found], preset: Preset) -> list[Sourced]:
    results = [Sourced(replace(item.section, status="new"), NO_TAGS) for item in lot]
    places = defaultdict(list)
    for place, item in enumerate(lot):
        places[item.section.type].append(place)
    founded: dict[str, str | None] = {}
    # Founding sections first: their dates stand in for "A l'origine" in the same entry's capital.
    for type_id in sorted(places, key=lambda type_id: type_id != "constitution"):
        model = starter_model(preset.id, type_id)
        if model is None:
            continue
        chosen = [lot[place] for place in places[type_id]]
        contexts = [
            Context(section.language, section.year, founded.get(section.entry), doubtful, section.heading)
            for section, doubtful in chosen
        ]
        scored = score_sections(model, [item.section for item in chosen], contexts)
        for place, context, (section, meaning) in zip(places[type_id], contexts, scored, strict=True):
            results[place] = Sourced(section, meaning, model="starter")
            if type_id == "constitution" and section.entry and not founded.get(section.entry):
                founded[section.entry] = founding_date(section.tagged, model.tagset, context)
    return results
