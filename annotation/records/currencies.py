"""Period-specific units of money, and the printed forms that name them."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from annotation.records.words import fold


class Currency(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """One unit. `currencies.toml` explains the fields."""

    code: str
    title: str = ""
    forms: tuple[str, ...] = ()
    shared: tuple[str, ...] = ()
    misread: tuple[str, ...] = ()
    since: int | None = None
    until: int | None = None
    home: tuple[str, ...] = ()
    follows: str = ""
    worth: Decimal | None = None

    def in_use(self, year: int | None) -> bool:
        return year is None or (self.since or year) <= year <= (self.until or year)


class Naming(Struct, frozen=True):
    """The units that a printed form may name, the usual one first."""

    units: tuple[Currency, ...]
    certain: bool


class Currencies:
    """A list of units, indexed by code and by printed form."""

    def __init__(self, units: Iterable[Currency]) -> None:
        self.by_code = {unit.code: unit for unit in units}
        self.by_form: dict[str, Naming] = {}
        self.homes: dict[tuple[str, int | None], Currency | None] = {}
        for unit in self.by_code.values():
            for form in {fold(form) for form in (*unit.shared, *unit.misread)}:
                others = self.by_form[form].units if form in self.by_form else ()
                self.by_form[form] = Naming((*others, unit), certain=False)
        for unit in self.by_code.values():
            certain = Naming((unit,), certain=True)
            for form in map(fold, (*unit.shared, *unit.forms, unit.code)):
                if self.by_form.get(form, certain).units == (unit,):
                    self.by_form[form] = certain
        self.by_form.pop("", None)
        printed = [form for unit in self.by_code.values() for form in (*unit.forms, *unit.shared, *unit.misread)]
        self.any_case = {fold(form) for form in printed if not form.isupper()}

    def named(self, printed: str) -> Naming | None:
        return self.by_form.get(fold(printed))

    def named_untagged(self, printed: str) -> Naming | None:
        """A word that merely stands beside an amount must keep an abbreviation's capitals: "le" is not "L.E."."""
        return self.named(printed) if printed.isupper() or fold(printed) in self.any_case else None

    def at_home(self, language: str, year: int | None) -> Currency | None:
        """The unit that a book in this language means in this year, unless two were in use."""
        if (language, year) not in self.homes:
            units = [unit for unit in self.by_code.values() if language in unit.home and unit.in_use(year)]
            self.homes[language, year] = units[0] if len(units) == 1 else None
        return self.homes[language, year]

    def rate(self, code: str, into: str) -> Decimal | None:
        """What to multiply by to restate an amount, where one rate held for everyone."""
        if code == into:
            return Decimal(1)
        unit, other = self.by_code.get(code), self.by_code.get(into)
        if unit and unit.worth and unit.follows == into:
            return unit.worth
        if other and other.worth and other.follows == code:
            return 1 / other.worth
        return None


@cache
def default_currencies() -> tuple[Currency, ...]:
    data = Path(__file__).with_suffix(".toml").read_bytes()
    return msgspec.toml.decode(data, type=dict[str, tuple[Currency, ...]])["currency"]


@lru_cache(maxsize=32)
def indexed(units: tuple[Currency, ...] = ()) -> Currencies:
    """The index of a project's own list, or of the default list where it has none."""
    return Currencies(units or default_currencies())
