"""Settles the currency of every amount, from its printed form, the amounts around it and the period."""

import re
from decimal import Decimal

from annotation.records.currencies import Currencies, Currency
from annotation.records.results import Context
from annotation.records.tags import Tag

PRESENT = "last-amount"
TOTALS = ("ini-amount", "chg-amount")
HISTORY = (*TOTALS, "cap-incr", "cap-decr")
SECOND_CURRENCY = re.compile(r"[\s.,—-]*(?:[(=]|\(?(?:soit|ou|oder|or|gleich|d\. ?h\.|c'est-à-dire))?[\s=]*")


def mark_repeats(tags: list[Tag], text: str) -> None:
    """Find "Tlr. 200 = M. 600": one amount, of which the first printing counts."""
    first = None
    for tag in tags:
        if tag.kind != "amount":
            first = first if tag.kind == "currency" else None
            continue
        if first and first.label == tag.label and first.naming and tag.naming and first.naming != tag.naming:
            start, end = _extent(tag, tags)
            if SECOND_CURRENCY.fullmatch(text, _extent(first, tags)[1], start):
                first.also, tag.repeats = text[start:end], True
        first = tag


def _extent(amount: Tag, tags: list[Tag]) -> tuple[int, int]:
    partner = amount if amount.partner is None else tags[amount.partner]
    return min(amount.start, partner.start), max(amount.end, partner.end)


def settle_units(
    tags: list[Tag], years: dict[int, int], context: Context, language: str, currencies: Currencies
) -> None:
    """`years` gives the year of each amount that has a date."""
    present: Currency | None = None  # of the present capital
    running: Tag | None = None  # the latest amount of the history
    latest: Currency | None = None  # of the amount before, whatever it was
    for tag in tags:
        if tag.kind != "amount":
            continue
        naming = tag.naming
        if naming and len(naming.units) == 1:
            unit: Currency | None = naming.units[0]
        elif tag.label in HISTORY:
            year = years.get(tag.index) or _year_from_neighbours(tag, tags, years)
            unit = _in_history(tag, year, running, present, language, context, currencies)
        else:
            year = years.get(tag.index, context.year)
            nearby = latest if latest and (tag.index not in years or latest.in_use(year)) else None
            unit = _first_named(tag, nearby, currencies.at_home(language, year))
        tag.unit, tag.unit_inferred = (unit.code, not (naming and naming.certain)) if unit else ("", False)
        if tag.partner is not None and (partner := tags[tag.partner]).naming:
            partner.value, partner.inferred = tag.unit, tag.unit_inferred
        if tag.repeats:
            continue
        latest = unit
        if tag.label == PRESENT:
            present = present or unit
        elif tag.label in HISTORY:
            running = tag


def _first_named(tag: Tag, *candidates: Currency | None) -> Currency | None:
    """The first candidate that the printed form allows, or else the form's usual meaning."""
    for unit in candidates:
        if unit and (tag.naming is None or unit in tag.naming.units):
            return unit
    return tag.naming.units[0] if tag.naming else None


def _year_from_neighbours(tag: Tag, tags: list[Tag], years: dict[int, int]) -> int | None:
    """An undated step follows the dated one before it; at the start, it precedes the first dated one."""
    dated = [index for index in years if tags[index].label in HISTORY]
    before = [index for index in dated if index < tag.index]
    return years[max(before)] if before else years[min(dated)] - 1 if dated else None


def _in_history(
    tag: Tag,
    year: int | None,
    running: Tag | None,
    present: Currency | None,
    language: str,
    context: Context,
    currencies: Currencies,
) -> Currency | None:
    home = currencies.at_home(language, year or context.year)
    before = currencies.by_code.get(running.unit) if running else None
    if before and running and (tag.naming is None or before in tag.naming.units):
        if year is None or not before.until or year <= before.until:
            return before
        # The unit had been replaced by then, but companies took years to restate. Only the size of the figure tells.
        rate = currencies.rate(home.code, before.code) if home else None
        if rate and tag.number and running.number and tag.label in TOTALS and running.label in TOTALS:
            return _first_named(tag, home if tag.number * rate.sqrt() < running.number else before)
        return _first_named(tag, before if language not in before.home else None)
    if year is None and present and present.follows and not tag.naming:
        return None  # undated, so on either side of the reform
    replaced = currencies.by_code.get(present.follows) if present else None
    if present and replaced and tag.naming and replaced in tag.naming.units:
        if year is None or (replaced.in_use(year) and not present.in_use(year)):
            return replaced
    elif year is None and replaced:
        return _first_named(tag)
    if present and present.in_use(year):
        # A book that writes "NF" where it means new francs means old ones by "fr.".
        return _first_named(tag, None if tag.naming and present.worth and _spells_out(context, present) else present)
    foreign = present is not None and language not in present.home
    return _first_named(tag, None if foreign else home)


def _spells_out(context: Context, unit: Currency) -> bool:
    """Books named a revalued unit in full during its first three years."""
    return bool(context.year and unit.since and context.year < unit.since + 3)


def restated(number: Decimal | None, unit: str, into: str, currencies: Currencies) -> Decimal | None:
    rate = currencies.rate(unit, into)
    return None if number is None or rate is None else number * rate
