"""The company-year panel of capital: one figure a year, from all the editions that list a company."""

from collections.abc import Iterable
from decimal import Decimal

from msgspec import Struct

from annotation.records.amounts import plain
from annotation.records.checks import agree
from annotation.records.currencies import Currencies, Currency, indexed
from annotation.records.tables import COMPANY_ID, Column, Sourced, Table, Value
from annotation.records.timeline import Figure, year_ends
from annotation.records.units import restated

PANEL = Table(
    "panel",
    "Issued capital at the end of each year",
    (
        COMPANY_ID,
        Column("company", "The company's name in the latest edition that lists it"),
        Column("year", "The year at whose end the capital stood so", "integer"),
        Column("capital", "Issued capital, after the changes that were carried out; empty where unknown", "number"),
        Column("currency", "The currency of capital"),
        Column(
            "capital_restated",
            "The same in the later unit, where one rate held for all (100 old francs = 1 NF)",
            "number",
        ),
        Column("currency_restated", "The currency of capital_restated"),
        Column(
            "basis",
            "printed for this year; derived from increments or classes; edition: the present capital in this year's "
            "edition; carried from the last change, with none left out; unknown",
        ),
        Column("currency_break", "1 where the currency is not that of the last known figure", "integer"),
        Column("conflict", "1 where editions disagree", "integer"),
        Column("other_values", "What the disagreeing editions give"),
        Column("flags", "Failed checks and other cautions on the records; the codebook lists them"),
        Column("status", "The status of the section that the figure is taken from"),
        Column("records", "The record_id of each record that gives the figure"),
    ),
    ("company_id", "year"),
)
PANEL_FLAGS = {
    "date-inferred": "The date is the edition's, or the company's founding date",
    "currency-inferred": "The currency follows from the context or the period",
    "derived": "The figure that is carried was derived from increments",
    "unconfirmed-sum": "The increments do not lead to the next printed total, so one may be missing",
    "undated-step-follows": "The next change has no date, and may have fallen in this same year",
}
TRUST = ("accepted", "verified")
DIRECTNESS = ("carried", "edition", "derived", "printed")


class Claim(Struct, frozen=True):
    figure: Figure
    source: Sourced


class PanelYear(Struct, frozen=True):
    year: int
    claim: Claim | None = None
    records: tuple[str, ...] = ()
    dissent: tuple[Claim, ...] = ()
    currency_break: bool = False


def company_years(items: Iterable[Sourced], units: tuple[Currency, ...] = ()) -> list[PanelYear]:
    """Every year from the first to the last that one company's sections speak of."""
    currencies = indexed(units)
    claims: dict[int, list[Claim]] = {}
    for item in items:
        for year, figure in year_ends(item, currencies).items():
            claims.setdefault(year, []).extend([Claim(figure, item)] if figure else [])
    years = []
    unit = ""
    for year in range(min(claims, default=0), max(claims, default=-1) + 1):
        if not claims.get(year):
            years.append(PanelYear(year))
            continue
        current = [claim for claim in claims[year] if not _overtaken(claim, year, claims[year], currencies)]
        best = max(current, key=_weight)
        agreeing = [claim for claim in current if _equal(claim.figure, best.figure.level, best.figure.unit, currencies)]
        records = dict.fromkeys(record for claim in (best, *agreeing) for record in claim.figure.records)
        dissent = tuple(claim for claim in current if not any(claim is other for other in agreeing))
        years.append(PanelYear(year, best, tuple(records), dissent, unit not in ("", best.figure.unit or unit)))
        unit = best.figure.unit or unit
    return years


def _weight(claim: Claim) -> tuple[int, int, int]:
    """A reviewed figure comes first, then one that is printed for the year, then the latest edition's."""
    section = claim.source.section
    trust = TRUST.index(section.status) if section.status in TRUST else -1
    return trust, DIRECTNESS.index(claim.figure.basis), section.year or 0


def _equal(figure: Figure, level: Decimal, unit: str, currencies: Currencies) -> bool:
    own = restated(figure.level, figure.unit or unit, unit or figure.unit, currencies)
    return own is not None and agree(own, level)


def _overtaken(claim: Claim, year: int, rivals: list[Claim], currencies: Currencies) -> bool:
    """An edition goes to press before its year ends: a later one may add a change without contradicting it."""
    return claim.source.section.year == year and any(
        (rival.source.section.year or 0) > year
        and not _equal(claim.figure, rival.figure.level, rival.figure.unit, currencies)
        and any(_equal(claim.figure, level, unit, currencies) for level, unit in rival.figure.earlier_levels)
        for rival in rivals
    )


def panel_row(company_id: int, name: str, cell: PanelYear, units: tuple[Currency, ...] = ()) -> list[Value]:
    if cell.claim is None:
        return [company_id, name, cell.year, None, None, None, None, "unknown", 0, 0, None, None, None, None]
    figure, currencies = cell.claim.figure, indexed(units)
    later = (unit.code for unit in currencies.by_code.values() if unit.worth and unit.follows == figure.unit)
    into = next(later, figure.unit)
    others = (f"{plain(c.figure.level)} {c.figure.unit} ({', '.join(c.figure.records)})" for c in cell.dissent)
    return [
        company_id,
        name,
        cell.year,
        Decimal(plain(figure.level)),
        figure.unit,
        Decimal(plain(round(restated(figure.level, figure.unit, into, currencies) or Decimal(0), 4))),
        into,
        figure.basis,
        int(cell.currency_break),
        int(bool(cell.dissent)),
        "; ".join(others),
        "; ".join(figure.flags),
        cell.claim.source.section.status,
        "; ".join(cell.records),
    ]
