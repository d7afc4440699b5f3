"""Checks of a section against itself. They know labels by permanent id, and pass over what they cannot compare."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from annotation.records.amounts import plain
from annotation.records.currencies import Currencies
from annotation.records.dates import earlier
from annotation.records.failures import failure
from annotation.records.results import Context, Failure
from annotation.records.rows import Group
from annotation.records.tags import Tag
from annotation.records.units import HISTORY, PRESENT, TOTALS, restated
from annotation.text import Record, TaggedText

PAST_DATES = {"ini-date", "chg-date", "last-date", "ini-startdate", "chg-startdate", "registered"}
SEQUENCES = (("ini-date", "chg-date"), ("ini-startdate", "chg-startdate"))
TERMS = (("ini-startdate", "ini-enddate"), ("chg-startdate", "chg-enddate"))
JUMP = 50  # times up or down in one step
FIRST_JUMP = 500
INFLATION = range(1920, 1925)  # in which no growth of a capital in Mark is implausible
# The book says that it leaves steps out.
STRETCH = re.compile(
    r"[ée]tapes|successi(?:f|ve)|avait atteint|(?:diverses|plusieurs|différentes) (?:augm|modif|transf|opér|repri|rédu)"
    r"|[Ss][un][ck]{1,2}[ez]+ssiv|llmählich|ach und nach|ehrfach|ehrmal|iederholt|erschiedene\w* (?:Erh|Änd|Kap)"
    r"|Wandlungen|various (?:times|dates|changes|incr|amend)|from time to time"
)
# The book goes back in time on purpose: to a predecessor, or to the day from which a change counts.
LOOKS_BACK = re.compile(
    r"compter d|partir d|effet|succ[ée]d|origine|Wirkung|rückwirk|hervorgeg|früher|vorm\.|success?or"
)
UNFINISHED = re.compile(r"[^\W\d_][ ,-]*$")


def breaks_off(text: str, last_step: int) -> bool:
    """Whether the text stops in mid-sentence, well after its last step, so that further steps may be missing."""
    return len(text) - last_step > 60 and UNFINISHED.search(text, len(text) - 4) is not None


def holds_true(record: Record) -> bool:
    """Whether a record speaks of this company's issued capital, and of a step that was carried out."""
    attributes = record.attributes
    return not attributes or (
        attributes.get("capital", "issued") == "issued"
        and attributes.get("step") != "resolved"
        and not attributes.get("company", "").startswith("another")
    )


def run_checks(
    tags: list[Tag], groups: list[Group], tagged: TaggedText, context: Context, currencies: Currencies
) -> Iterator[Failure]:
    records = tagged.records or ()
    if any(record.attributes for record in records):
        groups = [group for group in groups if group[0] is None or holds_true(records[group[0]])]
        kept = {tag.index for _, members in groups for tag in members}
        tags = [tag for tag in tags if tag.index in kept]
    yield from _dates(
        [tag for tag in tags if tag.kind == "date" and tag.value and not tag.inferred], tagged.text, context
    )
    figures = [tag for tag in tags if (tag.kind == "amount" or tag.kind == "count") and not tag.repeats]
    present = [tag for tag in figures if tag.label == PRESENT]
    history = [tag for tag in figures if tag.label in HISTORY]
    if len(present) == 1:
        yield from _shares(present[0], figures, history, currencies)
    else:  # one record for each class of stock
        for _, members in groups:
            yield from (
                found for tag in members if tag.label == PRESENT for found in _shares(tag, members, [], currencies)
            )
    if history:
        yield from _history(history, present[0] if len(present) == 1 else None, groups, tagged.text, currencies)


def shown(number: Decimal, unit: str = "") -> str:
    whole, point, fraction = plain(number).partition(".")
    return f"{int(whole):,}".replace(",", "\u202f") + point + fraction + (f" {unit}" if unit else "")


def agree(one: Decimal, other: Decimal) -> bool:
    return abs(one - other) < 1  # books drop the centimes of a total


def _dates(dated: list[Tag], text: str, context: Context) -> Iterator[Failure]:
    if context.year:
        edition = str(context.year)
        for tag in dated:
            if tag.label in PAST_DATES and earlier(edition, tag.value or ""):
                yield failure("after-edition", (tag.index,), printed=tag.printed, year=edition)
    if len(dated) < 2:
        return
    pairs: list[tuple[Tag, Tag]] = []
    for origin, change in SEQUENCES:
        pairs += pairwise(
            [tag for tag in dated if tag.label == origin][:1] + [tag for tag in dated if tag.label == change]
        )
    pairs += [(one, other) for one, other in pairwise(dated) if (one.label, other.label) in TERMS]
    for one, other in pairs:
        if earlier(other.value or "", one.value or "") and not (
            other.label == "chg-startdate" and LOOKS_BACK.search(text, one.end, other.start)
        ):
            yield failure("date-order", (one.index, other.index), later=other.printed, earlier=one.printed)


def _shares(capital: Tag, figures: list[Tag], history: list[Tag], currencies: Currencies) -> Iterator[Failure]:
    """Shares × par value = capital, over the classes that are listed before the history begins."""
    end = next((tag.index for tag in history if tag.index > capital.index), None)
    waiting: list[Decimal] = []  # counts whose par value is still to come
    total = Decimal(0)
    used = [capital.index]
    for tag in figures:
        if tag.label not in ("share-number", "share-price") or (end is not None and tag.index > end):
            continue
        if tag.number is None or capital.number is None:
            return
        used.append(tag.index)
        if tag.label == "share-number":
            waiting.append(tag.number)
            continue
        par = restated(tag.number, tag.unit, capital.unit, currencies)
        if par is None or not waiting:
            return
        # "500 actions, dont 100 de priorité, de 50 NF" counts some shares twice.
        if any(agree(total + count * par, capital.number) for count in (sum(waiting), waiting[0])):
            return
        total += sum(waiting) * par
        waiting = []
    if total and not waiting and capital.number is not None:
        yield failure(
            "shares-times-par", used, product=shown(total, capital.unit), capital=shown(capital.number, capital.unit)
        )


def _history(
    history: list[Tag], present: Tag | None, groups: list[Group], text: str, currencies: Currencies
) -> Iterator[Failure]:
    """Follow the capital from step to step. `level` is None wherever the text does not say what it stands at."""
    row_of = {tag.index: members for _, members in groups for tag in members}
    level: Decimal | None = None
    source = history[0]  # the tag that last set the level
    step: tuple[Tag, Decimal] | None = None  # an increase or a reduction, and the level before it
    for tag in history:
        old = level if source.unit == tag.unit else restated(level, source.unit, tag.unit, currencies)
        if tag.number is None:
            level = step = None
        elif tag.label in TOTALS:
            if (
                step
                and step[0].number
                and old is not None
                and tag.unit == source.unit
                and row_of.get(tag.index) is row_of.get(step[0].index)
            ):
                if not agree(old, tag.number):
                    yield _wrong_sum(step[0], step[1], old, tag)
            elif old and not step and _jumps(old, tag, source, source is history[0], row_of, text):
                yield failure(
                    "jump", (source.index, tag.index), old=shown(old, tag.unit), new=shown(tag.number, tag.unit)
                )
            level, step = tag.number, None
        elif source.label in TOTALS and row_of.get(source.index) is row_of.get(tag.index) and source is not tag:
            continue  # "auf M. 900 000, also um M. 300 000": the total has counted it
        elif old is None or STRETCH.search(text, source.end, tag.start):
            level = step = None
        else:
            level, step = old + (tag.number if tag.label == "cap-incr" else -tag.number), (tag, old)
        source = tag
    if present is None or present.number is None or source.label == "ini-amount":
        return
    last = restated(level, source.unit, present.unit, currencies)
    if last is None or agree(last, present.number):
        return
    if not STRETCH.search(text, source.end) and not breaks_off(text, source.end):
        yield failure(
            "last-change",
            (present.index, source.index),
            last=shown(last, present.unit),
            capital=shown(present.number, present.unit),
        )


def _wrong_sum(step: Tag, before: Decimal, after: Decimal, total: Tag) -> Failure:
    return failure(
        "increase",
        (step.index, total.index),
        old=shown(before),
        sign="+" if step.label == "cap-incr" else "−",
        step=shown(abs(after - before)),
        sum=shown(after, total.unit),
        new=shown(total.number or Decimal(0), total.unit),
    )


def _jumps(old: Decimal, tag: Tag, source: Tag, first: bool, row_of: dict[int, list[Tag]], text: str) -> bool:
    new = tag.number or 0
    if (new < old * JUMP and old < new * JUMP) or STRETCH.search(text, source.end, tag.start):
        return False
    year = next((int(date.value[:4]) for date in row_of.get(tag.index, ()) if date.kind == "date" and date.value), 0)
    if tag.unit == "Mark" and year in INFLATION:
        return False
    # Companies are founded with a token capital, and raised to their real one by the first contribution.
    return not first or not old < new < old * FIRST_JUMP
