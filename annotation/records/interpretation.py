"""From a section's tags to its values, rows and failed checks."""

from functools import cached_property

from msgspec.structs import replace

from annotation.presets.schema import TagSet
from annotation.records.checks import run_checks
from annotation.records.currencies import indexed
from annotation.records.results import Context, Failure, Interpretation, Row
from annotation.records.rows import Group, Shapes, group_tags, make_row
from annotation.records.tags import read_tags
from annotation.records.units import mark_repeats, settle_units
from annotation.records.values import base_language
from annotation.text import TaggedText

FOUNDING = "ini-startdate"

# Keyed by identity, since a tag set holds dicts and cannot be hashed. An entry keeps its tag set alive.
_shapes: dict[int, Shapes] = {}


def shapes_of(tagset: TagSet) -> Shapes:
    shapes = _shapes.get(id(tagset))
    if shapes is None:
        if len(_shapes) >= 64:
            _shapes.clear()
        shapes = _shapes[id(tagset)] = Shapes(tagset)
    return shapes


def interpret(tagged: TaggedText, tagset: TagSet, context: Context) -> Interpretation:
    return _OnDemand(tagged, shapes_of(tagset), context)


class _OnDemand(Interpretation):
    """A round needs no rows, and an export of tags no checks either, so these are worked out when first asked for."""

    def __init__(self, tagged: TaggedText, shapes: Shapes, context: Context) -> None:
        if shapes.merges:
            tagged = shapes.tagset.merged(tagged)
        language, currencies = base_language(context.language), indexed(context.currencies)
        tags, self._unread = read_tags(tagged, shapes.kinds, context, language, currencies)
        mark_repeats(tags, tagged.text)
        groups = group_tags(tags, tagged)
        settle_units(tags, _years(groups, tagged, context), context, language, currencies)
        self.values = tuple([None if tag.inferred and tag.kind == "date" else tag.value for tag in tags])
        self._tagged, self._shapes, self._context, self._currencies = tagged, shapes, context, currencies
        self._tags, self._groups = tags, groups

    @cached_property
    def rows(self) -> tuple[Row, ...]:  # type: ignore[override]
        return tuple([make_row(group, self._shapes, self._context) for group in self._groups])

    @cached_property
    def failures(self) -> tuple[Failure, ...]:  # type: ignore[override]
        found = self._unread + list(run_checks(self._tags, self._groups, self._tagged, self._context, self._currencies))
        if dismissed := self._tagged.dismissed:
            found = [replace(each, dismissed=each.key in dismissed) for each in found]
        return tuple(found)


def _years(groups: list[Group], tagged: TaggedText, context: Context) -> dict[int, int]:
    """The year of each amount that has one. Where the links are unknown, the date before it stands in."""
    years: dict[int, int] = {}
    year = None
    linked = tagged.records is not None
    for _, members in groups:
        if linked:
            year = None
        for tag in members:
            if tag.kind == "date":
                year = int(tag.value[:4]) if tag.value else None
        for tag in members:
            if tag.kind == "amount":
                if year:
                    years[tag.index] = year
                elif tag.label == "ini-amount" and context.founded:
                    years[tag.index] = int(context.founded[:4])
    return years


def founding_date(tagged: TaggedText, tagset: TagSet, context: Context) -> str | None:
    """The date that a constitution section gives for the company's beginning, unless a check doubts it."""
    result = interpret(tagged, tagset, context)
    doubted = {index for found in result.failures if not found.dismissed for index in found.spans}
    cells = (cell for row in result.rows for cell in row.cells if cell.label == FOUNDING)
    return next((None if cell.span in doubted else cell.value for cell in cells), None)
