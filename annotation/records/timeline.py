"""One capital section as a series of year-end figures."""

import re
from decimal import Decimal
from itertools import pairwise

from msgspec import Struct

from annotation.records.checks import STRETCH, agree, breaks_off, holds_true
from annotation.records.currencies import Currencies
from annotation.records.dates import earlier
from annotation.records.results import Cell, Row
from annotation.records.tables import Sourced, extent, flags_of
from annotation.records.units import PRESENT, TOTALS, restated

DATES = ("ini-date", "chg-date", "last-date")
SIGNS = {"cap-incr": 1, "cap-decr": -1}
SENTENCE_ENDS = re.compile(r"[^.;]{0,25}[.;]")
# What the capital stood at on some date, which does not say when it got there.
STOOD_AT = re.compile(r"[Cc]apital (?:en|au) \d|atteignait|était de|élevait|betrug|\b[Bb]is (?:Ende )?\d{4}|stood at")
NEW_SENTENCE = re.compile(r";|\.\s+[A-ZÀ-Ý]")


class Step(Struct):
    """A record that sets or changes the capital."""

    date: str | None
    level: Decimal | None  # the capital after it
    change: Decimal | None
    unit: str
    records: list[str]
    flags: list[str]
    start: int
    end: int
    present: bool = False
    by_edition: bool = False  # dated by the edition alone
    derived: bool = False
    gap_before: bool = False  # the book leaves out what happened since the step before

    @property
    def year(self) -> int | None:
        return int(self.date[:4]) if self.date else None


class Figure(Struct, frozen=True):
    """What one section says that the capital was at the end of a year."""

    level: Decimal
    unit: str
    basis: str  # "printed", "derived", "edition" or "carried"
    records: tuple[str, ...]
    flags: tuple[str, ...]
    earlier_levels: tuple[tuple[Decimal, str], ...] = ()  # those that it passed through in that year


def year_ends(item: Sourced, currencies: Currencies) -> dict[int, Figure | None]:
    """The figure for each year that the section speaks of; None for a year in which it names an unknown change."""
    steps = _steps(item, currencies)
    _derive(steps, currencies)
    years: dict[int, Figure | None] = {}
    cited: dict[int, list[str]] = {}
    passed: dict[int, list[tuple[Decimal, str]]] = {}
    for place, step in enumerate(steps):
        if step.year is None:
            continue
        before = steps[place - 1] if place else None
        if before and before.level is not None:
            passed.setdefault(step.year, []).append((before.level, before.unit))
        cited.setdefault(step.year, []).extend(step.records)
        if step.level is None:
            years[step.year] = None
            continue
        following = steps[place + 1] if place + 1 < len(steps) else None
        flags = step.flags + ["undated-step-follows"] * bool(following and following.year is None)
        basis = "derived" if step.derived else "edition" if step.by_edition else "printed"
        if step.by_edition and before and before.year == step.year and _same(before, step, currencies):
            basis = "derived" if before.derived else "printed"
        records = tuple(dict.fromkeys(cited[step.year]))
        years[step.year] = Figure(step.level, step.unit, basis, records, tuple(flags), tuple(passed.get(step.year, ())))
        if following and following.year and _holds_until(step, following):
            carried = Figure(
                step.level, step.unit, "carried", tuple(step.records), (*step.flags, *["derived"] * step.derived)
            )
            for year in range(step.year + 1, _carried_until(step, following, currencies)):
                years.setdefault(year, carried)
    return years


def _holds_until(step: Step, following: Step) -> bool:
    """Whether the book shows that nothing happened between two steps."""
    misdated = "failed:date-order" in step.flags + following.flags
    return not (following.gap_before or misdated or "unconfirmed-sum" in step.flags)


def _carried_until(step: Step, following: Step, currencies: Currencies) -> int:
    """A capital in a currency that has been abolished must have been restated, whether or not the book says when."""
    unit, end = currencies.by_code.get(step.unit), following.year or 0
    if unit and unit.until and currencies.rate(step.unit, following.unit) is None:
        return min(end, unit.until + 1)
    return end


def _same(one: Step, other: Step, currencies: Currencies) -> bool:
    level = restated(one.level, one.unit, other.unit, currencies)
    return level is not None and other.level is not None and agree(level, other.level)


def _steps(item: Sourced, currencies: Currencies) -> list[Step]:
    """The history in its printed order, and then the present capital."""
    section = item.section
    history: list[Step] = []
    present: list[Step] = []
    classes_without_amount = False
    for place, row in enumerate(item.meaning.rows):
        record = section.tagged.records[row.record] if section.tagged.records and row.record is not None else None
        if record and not holds_true(record):
            continue
        if step := _step(item, place, row):
            (present if step.present else history).append(step)
        elif row.cell("share-number"):
            classes_without_amount = True
    history.sort(key=lambda step: step.start)
    _find_gaps(history, section.tagged.text)
    if not present:
        return history
    now = present[0]
    if len(present) > 1:
        _join_classes(now, present, item, classes_without_amount, currencies)
    tail = history[-1].end if history else 0
    now.gap_before = breaks_off(section.tagged.text, tail)
    return [*history, now]


def _step(item: Sourced, place: int, row: Row) -> Step | None:
    total = next((cell for cell in row.cells if cell.label in (PRESENT, *TOTALS)), None)
    changes = [cell for cell in row.cells if cell.label in SIGNS]
    date = next((cell for cell in row.cells if cell.label in DATES), None)
    amount = total or next(iter(changes), None)
    if amount is None and (date is None or date.label != "chg-date"):
        return None
    when = date.value if date else None
    if when and item.section.year and earlier(str(item.section.year), when):
        when = None
    flags = [flag for flag in flags_of(item, row) if not flag.startswith(("also:", "unlinked"))]
    flags += ["date-inferred"] * bool(date and date.inferred) + ["currency-inferred"] * bool(
        amount and amount.currency_inferred
    )
    unit = amount.currency if amount else ""
    known = changes and all(cell.value and cell.currency == unit for cell in changes)
    return Step(
        when,
        _number(total),
        sum((SIGNS[cell.label] * Decimal(cell.value or 0) for cell in changes), Decimal(0)) if known else None,
        unit,
        [item.record_id(place)],
        flags,
        *extent(item.section, row),
        present=bool(total and total.label == PRESENT),
        by_edition=bool(date and date.label == "last-date" and date.inferred),
    )


def _number(cell: Cell | None) -> Decimal | None:
    return Decimal(cell.value) if cell and cell.value else None


def _join_classes(now: Step, present: list[Step], item: Sourced, incomplete: bool, currencies: Currencies) -> None:
    """Several present capitals are either classes of stock, which add up, or one amount said twice."""
    rows = [row for row in item.meaning.rows if row.cell(PRESENT)]
    now.records = [record for step in present for record in step.records]
    now.flags = list(dict.fromkeys(flag for step in present for flag in step.flags))
    if all(row.cell("share-type") for row in rows):
        levels = [restated(step.level, step.unit, now.unit, currencies) for step in present]
        now.level = None if incomplete or None in levels else sum(filter(None, levels), Decimal(0))
        now.derived = True
    elif not all(_same(step, now, currencies) for step in present):
        now.level = None


def _find_gaps(history: list[Step], text: str) -> None:
    reached = 0
    for place, step in enumerate(history):
        end = history[place + 1].start if place + 1 < len(history) else len(text)
        # The words may stand before the step, or close its sentence: "porté à 5 millions en 1945 par étapes."
        closing = STRETCH.search(text, step.end, end)
        closes = (
            closing
            and not NEW_SENTENCE.search(text, step.end, closing.start())
            and SENTENCE_ENDS.match(text, closing.end(), end)
        )
        stood = STOOD_AT.search(text, max(reached, step.start - 25), step.end)
        step.gap_before = bool(closes or stood or STRETCH.search(text, reached, step.end))
        reached = closes.end() if closes else step.end


def _derive(steps: list[Step], currencies: Currencies) -> None:
    """Work out totals from increments: forwards from a known total, and failing that backwards from the next."""
    pairs = list(pairwise(steps))
    for before, step in pairs:
        old = restated(before.level, before.unit, step.unit, currencies)
        if step.level is None and step.change is not None and old is not None and not step.gap_before:
            step.level, step.derived = old + step.change, True
            step.records = before.records + step.records
            step.flags += [
                flag for flag in before.flags if flag.startswith(("failed", "uncertain")) and flag not in step.flags
            ]
    for before, step in reversed(pairs):
        change = Decimal(0) if step.present else step.change
        expected = None if step.level is None or change is None else step.level - change
        expected = restated(expected, step.unit, before.unit, currencies)
        if expected is None:
            step.gap_before |= step.present
        elif before.level is None:
            if before.change is not None and not step.gap_before and expected > max(before.change, Decimal(0)):
                before.level, before.derived, before.records = expected, True, before.records + step.records
        elif not agree(before.level, expected):
            step.gap_before = True  # the figures do not meet, so a step is missing
    # One missing step makes every total that was added up across it doubtful.
    doubtful = False
    for before, step in reversed(pairs):
        doubtful = before.derived and (doubtful or step.gap_before)
        before.flags += ["unconfirmed-sum"] * doubtful
