"""One printed or typed string as a value of its kind."""

import re
from decimal import Decimal
from functools import lru_cache

from annotation.records.amounts import MOST_DIGITS, plain, read_amount, read_count
from annotation.records.currencies import Currencies, Currency, indexed
from annotation.records.dates import read_date, read_duration

BROKEN_WORD = re.compile(
    r"(?<=[a-zà-ÿ])- (?=[a-zà-ÿ])(?!(?:und|u|oder|and|or|et|ou)\b)"
    r"|(?<=[\u3001-\u9fff]) (?=[\d\u3001-\u9fff])|(?<=\d) (?=[\u3001-\u9fff])"
)
TYPED_NUMBER = re.compile(r"-?\d+(?:\.\d\d?)?", re.ASCII)
TYPED_MONTH = re.compile(r"(\d{4})-(\d\d)")


def base_language(language: str) -> str:
    """ "de" for "de-fraktur"."""
    return language[:2].lower()


def read_value(
    printed: str, kind: str, language: str = "", year: int | None = None, currencies: tuple[Currency, ...] = ()
) -> str | None:
    """The value of a string on its own, or None where it cannot be read for sure. `year` is the edition's."""
    return read_printed(printed, kind, base_language(language), year, indexed(currencies))


@lru_cache(maxsize=65536)
def read_printed(printed: str, kind: str, language: str, year: int | None, currencies: Currencies) -> str | None:
    if kind == "amount":
        amount = read_amount(printed, language, currencies)
        return plain(amount.number) if amount else None
    if kind == "date":
        return read_date(printed, language, year)
    if kind == "count":
        count = read_count(printed, language, currencies)
        return None if count is None else plain(count)
    if kind == "duration":
        return read_duration(printed, language)
    if kind == "currency":
        naming = currencies.named(printed)
        if naming is None:
            return None
        usual = currencies.at_home(language, year)
        return (usual if usual in naming.units and usual else naming.units[0]).code
    return BROKEN_WORD.sub("", " ".join(printed.split())) or None


def read_typed(typed: str, kind: str, language: str = "", currencies: tuple[Currency, ...] = ()) -> str | None:
    """A value that a person typed, either as values are written ("1951-03") or as the book would print it."""
    typed = typed.strip()
    if kind in ("amount", "duration") and TYPED_NUMBER.fullmatch(typed) and len(typed) <= MOST_DIGITS:
        return plain(Decimal(typed))
    if kind == "date" and (month := TYPED_MONTH.fullmatch(typed)):
        return typed if read_date(f"{month[0]}-01", "", None) else None
    if kind == "currency" and typed in indexed(currencies).by_code:
        return typed
    return read_value(typed, kind, language, None, currencies)
