"""Which sections the rows of a table speak of."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from annotation.formats.notes import Notes
from annotation.formats.retagging.placing import Retagged, retag
from annotation.formats.retagging.table import KnownRow
from annotation.records import Context, Currency
from annotation.records.words import fold
from annotation.text import SectionData


def retag_sections(
    sections: Sequence[SectionData],
    rows: Sequence[KnownRow],
    kinds: Mapping[str, str],
    notes: Notes,
    currencies: tuple[Currency, ...] = (),
) -> Iterator[tuple[int, Retagged]]:
    """The index and new tags of each section that the table speaks of, in order.

    A section is known by its id, its company, and any text among its `extra` keys, such as a stock code.
    """

    def tags(at: int, known: Sequence[KnownRow]) -> Retagged:
        section = sections[at]
        return retag(section.tagged.text, known, kinds, Context(section.language, section.year, currencies=currencies))

    by_id, by_name = defaultdict(list), defaultdict(list)
    for at, section in enumerate(sections):
        by_id[str(section.id)].append(at)
        names = [section.company, *(_stem(value) for value in section.extra.values() if isinstance(value, str))]
        for name in set(map(_name_key, names)) - {""}:
            by_name[name].append(at)

    assigned = defaultdict(list)
    for row in rows:
        keys = row.keys
        if "id" in keys:
            found = by_id.get(keys["id"], [])
        else:
            named = (by_name.get(_name_key(keys[key])) for key in ("file", "code", "company") if key in keys)
            found = [at for at in next(filter(None, named), []) if _same_edition(sections[at], keys)]
        if not found:
            notes.add("Rows for which no section was found", f"{row.place}: {', '.join(keys.values())}")
        elif len(found) > 1:
            # A company has several notices or editions: the row belongs to those that print most of it.
            counts = {at: len(tags(at, [row]).tagged.spans) for at in found}
            found = [at for at in found if counts[at] == max(counts.values())]
        for at in found:
            assigned[at].append(row)
    for at in sorted(assigned):
        yield at, tags(at, assigned[at])


def _stem(name: str) -> str:
    return PurePosixPath(name).stem if name.lower().endswith(".pdf") else name


def _name_key(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name))).lstrip("0")  # a spreadsheet drops the zeros of 000002


def _same_edition(section: SectionData, keys: Mapping[str, str]) -> bool:
    year = re.search(r"\d{4}", keys.get("year", ""))
    return (not year or section.year in (None, int(year[0]))) and (
        "page" not in keys or not section.page or str(section.page) == keys["page"]
    )
