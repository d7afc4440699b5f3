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
        for unit in self.by_code.values():
            for form in {fold(form) for form in (*unit.shared, *unit.misread)}:
                others = self.by_form[form].units if form in self.by_form else ()
                self.by_form[form] = Naming((*others, unit), certain=False)
        for unit in self.by_code.values():
            for form in map(fold, unit.shared):
                if len(self.by_form[form].units) == 1:
                    self.by_form[form] = Naming((unit,), certain=True)
            self.by_form.update(dict.fromkeys(map(fold, unit.forms), Naming((unit,), certain=True)))
            self.by_form.setdefault(fold(unit.code), Naming((unit,), certain=True))
        self.by_form.pop("", None)

    def named(self, printed: str) -> Naming | None:
        return self.by_form.get(fold(printed))

    def at_home(self, language: str, year: int | None) -> Currency | None:
        """The unit that a book in this language means in this year, unless two were in use."""
        units = [unit for unit in self.by_code.values() if language in unit.home and unit.in_use(year)]
        return units[0] if len(units) == 1 else None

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
