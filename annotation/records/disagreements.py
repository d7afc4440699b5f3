"""Where the editions that list one company say different things."""

from collections.abc import Sequence
from itertools import combinations

from msgspec import Struct

from annotation.records.checks import shown
from annotation.records.currencies import Currency
from annotation.records.dates import earlier
from annotation.records.interpretation import FOUNDING
from annotation.records.panel import company_years
from annotation.records.tables import Sourced


class Statement(Struct, frozen=True):
    value: str
    edition: int | None
    section: int | str


class Disagreement(Struct):
    subject: str  # "founded" or "capital"
    statements: list[Statement]
    first_year: int | None = None
    last_year: int | None = None


def disagreements(items: Sequence[Sourced], currencies: tuple[Currency, ...] = ()) -> list[Disagreement]:
    found: list[Disagreement] = []
    founded = [
        _statement(date, item)
        for item in items
        if (date := next((field.value for row in item.meaning.rows if (field := row.cell(FOUNDING))), None))
    ]
    if any(earlier(*sorted((one.value, other.value))) for one, other in combinations(founded, 2)):
        found.append(Disagreement("founded", founded))
    for cell in company_years(items, currencies):
        if not cell.claim or not cell.dissent:
            continue
        claims = sorted((cell.claim, *cell.dissent), key=lambda claim: claim.source.section.year or 0)
        statements = [_statement(shown(claim.figure.level, claim.figure.unit), claim.source) for claim in claims]
        if found and (found[-1].statements, found[-1].last_year) == (statements, cell.year - 1):
            found[-1].last_year = cell.year  # one wrong figure, carried through several years
        else:
            found.append(Disagreement("capital", statements, cell.year, cell.year))
    return found


def _statement(value: str, item: Sourced) -> Statement:
    return Statement(value, item.section.year, item.section.id)
