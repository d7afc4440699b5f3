"""Finding sections by their words.

A section matches when its SearchText holds every needle. That one rule serves both databases; the trigram indexes of
migration 0002 only narrow down where to look.
"""

from collections.abc import Iterable, Sequence

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from annotation.models import SearchText, Section
from annotation.text.folding import SHORTEST, searchable

AT_A_TIME = 2000
CANDIDATES = "SELECT rowid FROM annotation_trigrams WHERE annotation_trigrams MATCH %s"


def index_sections(sections: QuerySet[Section]) -> None:
    """Call this whenever a section's text, heading or company name is set or changed."""
    index_texts(sections.values_list("pk", "entry__name", "heading", "text"))


def index_texts(texts: Iterable[tuple[int, str, str, str]]) -> None:
    """The same for what is at hand already: each section's id, company, heading and text."""
    rows = [(pk, "|".join(map(searchable, parts))) for pk, *parts in texts]
    with connection.cursor() as cursor:
        # Many rows to a statement, and not executemany: SQLite writes out its index after every statement.
        for first in range(0, len(rows), AT_A_TIME):
            batch = rows[first : first + AT_A_TIME]
            cursor.execute(
                f"INSERT INTO {SearchText._meta.db_table} (section_id, folded)"
                f" VALUES {', '.join(['(%s, %s)'] * len(batch))}"
                " ON CONFLICT (section_id) DO UPDATE SET folded = excluded.folded",
                [value for row in batch for value in row],
            )


def holding(needles: Sequence[str]) -> Q:
    return Q(*(Q(search_text__folded__contains=needle) for needle in needles))


def candidates(needles: Sequence[str], most: int) -> RawSQL | None:
    """The ids of the sections that may hold these needles, where SQLite's index brings them down to `most`."""
    if connection.vendor != "sqlite" or not needles:
        return None  # PostgreSQL's planner turns to its own index unasked
    runs = {needle[at : at + SHORTEST] for needle in needles for at in range(len(needle) - SHORTEST + 1)}
    query = " ".join(f'"{run}"' for run in sorted(runs))  # needles hold only letters, digits and spaces
    with connection.cursor() as cursor:
        cursor.execute(f"{CANDIDATES} LIMIT 1 OFFSET %s", [query, most])
        return None if cursor.fetchone() else RawSQL(CANDIDATES, [query])
