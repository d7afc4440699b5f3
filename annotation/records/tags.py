"""Each tag of a section, read in its place: with the scale, the currency and the dates that surround it."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct

from annotation.records import dates
from annotation.records.amounts import Amount, plain, read_amount, scale_and_unit
from annotation.records.currencies import Currencies, Naming
from annotation.records.failures import failure
from annotation.records.results import Context, Failure
from annotation.records.values import read_printed, read_typed
from annotation.records.words import fold
from annotation.text import TaggedText, WordBox

SURE_OCR = 0.6  # a word that the OCR gives less than this is doubtful
EXAMPLES = {"amount": "1250000.50", "count": "1250", "date": "1951-03-28", "duration": "99", "currency": "RM"}
PER_SHARE = "share-price"

SCALE_HINT = re.compile(r"n (?:[MmTt][iashDR]|1[ .,]?000)")  # begins with a literal, which a search finds quickly
STATED_SCALE = re.compile(
    r"\b(?:[Ee]n|[Ii]n) (?:(1[ .,]?000) ?(?=[A-Z$£])|(?=[MmTt]))([^\d():;,]{1,40})|(000) omitted|单位[:：]\s*(\w+)"
)
RANGE_WORD = re.compile(r"\s*(?:à|auf|bis|to)\s*")
# What shows that a number goes on beyond its tag.
GOES_ON = re.compile(
    r"\d+|[.,']\d{3,}| \.\d{3}| (?:\d{3}(?![\d,]?\d)|0\d{2,})|,\d\d?\b"
    r"| ?[^\W\d_]{1,2}(?: ?°)?[ .,']?0(?:0|\d\d)\d*|[OoQUlIS][.,']?\d{2,}"  # with a digit misread as a letter
    r"| ?(?:milli[oa]\w+|Milli[oa]\w+|Mio\b|Mill\.|Mrd\b|[万亿])"
)
BEGAN = re.compile(r"(?<![\d.,/-])(?!31\.)\d{1,3}(?:[ .,']\d{3})*[ .,']$|\d+$")
BEGAN_MISREAD = re.compile(r"\d+[OoQUlIS]{1,2}[.,']?$")
NO_AMOUNT = re.compile(r" ?Kuxe")  # shares in a mine, which have no par value
UNIT_AFTER = re.compile(r"(?:\.—|\.-)? ?(?:de |d')?((?:[^\W\d]|[$£€.]){1,14})(?: ((?:[^\W\d]|\.){2,14}))?")
UNIT_BEFORE = re.compile(r"(?:(?<![\w.])(?:[A-Za-z.]{1,6}|31\.)|[$£€]) ?$")
ADJOINS = re.compile(r"[\s.,—–-]*(?:de|d'|of)?\s*")


class Tag(Struct, gc=False):
    """A span with what has been worked out about it so far."""

    index: int
    start: int
    end: int
    label: str
    kind: str
    printed: str
    value: str | None = None
    number: Decimal | None = None  # of an amount or a count
    inferred: bool = False
    naming: Naming | None = None  # the currency as printed, for an amount and for a currency tag
    partner: int | None = None  # an amount's currency tag, and the reverse
    unit: str = ""  # the code of an amount's currency
    unit_inferred: bool = False
    also: str = ""
    repeats: bool = False  # the amount before it again, in another currency


def doubtful_ranges(boxes: Iterable[WordBox]) -> tuple[tuple[int, int], ...]:
    return tuple((box.start, box.end) for box in boxes if box.confidence is not None and box.confidence < SURE_OCR)


def read_tags(
    tagged: TaggedText, kinds: Mapping[str, str], context: Context, language: str, currencies: Currencies
) -> tuple[list[Tag], list[Failure]]:
    text = tagged.text
    tags: list[Tag] = []
    failures: list[Failure] = []
    scales = _stated_scales(context.heading, text, language, currencies)
    unscaled = None  # the amount before, if it is so small that it may share this one's scale
    latest_date = None
    for index, span in enumerate(tagged.spans):
        label, kind = span.label, kinds.get(span.label, "text")
        printed = text[span.start : span.end]
        tag = Tag(index, span.start, span.end, label, kind, printed)
        tags.append(tag)
        if kind == "amount":
            stated = scales and label != PER_SHARE and next((s for s in reversed(scales) if s[0] <= span.start), None)
            amount, tag.value = _amount_and_value(printed, language, currencies, bool(stated))
            if amount:
                tag.number, tag.naming = amount.number, currencies.by_form.get(amount.unit)
                if stated and not amount.scaled and not amount.unit:
                    tag.number, tag.inferred = amount.number.scaleb(stated[1]), True
                    tag.value, tag.naming = plain(tag.number), currencies.by_form.get(stated[2])
                elif unscaled and amount.scaled and RANGE_WORD.fullmatch(text, unscaled.end, span.start):
                    _share_scale(unscaled, printed, language, currencies)
            unscaled = tag if amount and tag.number and tag.number < 1000 and not span.typed else None
        elif kind == "currency":
            tag.naming = currencies.named(printed)
            tag.value = tag.naming.units[0].code if tag.naming else None
        else:
            tag.value = read_printed(printed, kind, language, context.year, currencies)
        if span.typed:
            _take_typed(tag, span.typed, language, context, currencies, failures)
        elif tag.value is None:
            if not _infer(tag, latest_date, context):
                failures.append(failure("unreadable", (index,), printed=printed))
        elif kind == "amount" or kind == "count":
            _check_digits(tag, tagged, context, failures)
        if kind == "count" and tag.value:
            tag.number = Decimal(tag.value)
        elif kind == "date":
            latest_date = tag.value
    _attach_currencies(tags, text, currencies)
    return tags, failures


@lru_cache(maxsize=65536)
def _amount_and_value(
    printed: str, language: str, currencies: Currencies, stated_scale: bool
) -> tuple[Amount | None, str | None]:
    amount = read_amount(printed, language, currencies, stated_scale)
    return amount, plain(amount.number) if amount else None


def _take_typed(
    tag: Tag, typed: str, language: str, context: Context, currencies: Currencies, failures: list[Failure]
) -> None:
    tag.value, tag.inferred = read_typed(typed, tag.kind, language, context.currencies), False
    if tag.value is None:
        failures.append(failure("typed", (tag.index,), typed=typed, example=EXAMPLES.get(tag.kind, tag.printed)))
    if tag.kind == "amount":
        tag.number = Decimal(tag.value) if tag.value else None
    elif tag.kind == "currency":
        tag.naming = Naming((currencies.by_code[tag.value],), certain=True) if tag.value else None


def _infer(tag: Tag, latest_date: str | None, context: Context) -> bool:
    """Whether the words have a meaning, though they hold no figure. A date that they point to is filled in."""
    words = fold(tag.printed)
    if tag.kind == "duration":
        return bool(dates.UNLIMITED.search(words))
    if tag.kind != "date":
        return tag.kind == "text"
    if dates.AT_FOUNDING.fullmatch(words):
        tag.value = context.founded
    elif dates.SAME_YEAR.fullmatch(words) and latest_date:
        tag.value = latest_date[:4]
    elif dates.AT_PRESENT.fullmatch(words):
        tag.value = str(context.year) if context.year else None
    else:
        return False
    tag.inferred = tag.value is not None
    return True


def _check_digits(tag: Tag, tagged: TaggedText, context: Context, failures: list[Failure]) -> None:
    """Withdraw a number that is only part of what is printed, and point out one that the OCR doubted."""
    text, spans, index = tagged.text, tagged.spans, tag.index
    limit = spans[index + 1].start if index + 1 < len(spans) else len(text)
    after = GOES_ON.match(text, tag.end, limit) if tag.printed[-1].isdigit() else None
    before, earliest = None, max(spans[index - 1].end if index else 0, tag.start - 16)
    ahead = text[max(tag.start - 2, 0) : tag.start]
    if ahead[-1:].isdigit() or (ahead[:1].isdigit() and tag.printed[:3].isdigit() and not tag.printed[3:4].isdigit()):
        before = BEGAN.search(text, earliest, tag.start)
    elif ahead[-1:] != " " and tag.printed[0].isdigit():
        before = BEGAN_MISREAD.search(text, earliest, tag.start)
    found = None
    if after or before:
        whole = text[before.start() if before else tag.start : after.end() if after else tag.end]
        found = failure("cut-short", (index,), printed=tag.printed, whole=whole)
    elif tag.kind == "amount" and (counted := NO_AMOUNT.match(text, tag.end)):
        found = failure("unreadable", (index,), printed=text[tag.start : counted.end()])
    if found:
        failures.append(found)
        if found.key not in tagged.dismissed:
            tag.value = tag.number = None
    elif context.doubtful and any(
        start < tag.end and tag.start < end and any(map(str.isdigit, text[max(start, tag.start) : min(end, tag.end)]))
        for start, end in context.doubtful
    ):
        failures.append(failure("doubtful-digit", (index,), printed=tag.printed))


def _stated_scales(heading: str, text: str, language: str, currencies: Currencies) -> list[tuple[int, int, str]]:
    """Where the section says "en millions de NF": the offset from which it holds, the power of ten and the unit."""
    found = []
    for source, counts in ((heading.lower(), 0), (text, 1)):
        if not (SCALE_HINT.search(source) or "omitted" in source or "单位" in source):
            continue
        for statement in STATED_SCALE.finditer(source):
            thousand, words, omitted, chinese = statement.groups()
            pieces = (words or chinese or "").split()
            readings = (
                scale_and_unit(" ".join(pieces[:cut]), language, currencies) for cut in range(len(pieces), 0, -1)
            )
            power, unit = next(filter(None, readings), (0, ""))
            if omitted or (thousand and unit):
                power = 3
            if power:
                # "(en millions)" at the very end speaks of all that went before.
                closing = not any(map(str.isdigit, source[statement.end() :]))
                found.append((0 if closing else statement.end() * counts, power, unit))
    return found


def _share_scale(first: Tag, second: str, language: str, currencies: Currencies) -> None:
    """In "de 5 à 10 millions" the 5 is millions too."""
    scale = scale_and_unit(second.lstrip("0123456789 .,"), language, currencies)
    if scale and first.number:
        first.number, first.inferred = first.number.scaleb(scale[0]), True
        first.value = plain(first.number)


def _attach_currencies(tags: list[Tag], text: str, currencies: Currencies) -> None:
    """Give each amount the currency that stands beside it, tagged or not."""
    for place, tag in enumerate(tags):
        if tag.kind != "amount":
            continue
        previous = tags[place - 1] if place else None
        following = tags[place + 1] if place + 1 < len(tags) else None
        if (
            previous
            and previous.kind == "currency"
            and previous.partner is None
            and _adjoins(text[previous.end : tag.start])
        ):
            partner = previous
        elif following and following.kind == "currency" and _adjoins(text[tag.end : following.start]):
            partner = following
        else:
            if tag.naming is None:
                start, end = previous.end if previous else 0, following.start if following else len(text)
                tag.naming = _unit_beside(
                    text[max(start, tag.start - 8) : tag.start], text[tag.end : min(end, tag.end + 24)], currencies
                )
            continue
        tag.partner, partner.partner, tag.naming = partner.index, tag.index, partner.naming or tag.naming


@lru_cache(maxsize=1024)
def _adjoins(between: str) -> bool:
    return len(between) < 8 and ADJOINS.fullmatch(between) is not None


@lru_cache(maxsize=16384)
def _unit_beside(before: str, after: str, currencies: Currencies) -> Naming | None:
    if (word := UNIT_BEFORE.search(before)) and (naming := currencies.named_untagged(word[0])):
        return naming
    if words := UNIT_AFTER.match(after):
        return currencies.named_untagged(words[1] + (words[2] or "")) or currencies.named_untagged(words[1])
    return None
