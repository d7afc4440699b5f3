"""The presets' and currencies' own words in the reader's language. What is stored and exported stays as it is."""

from functools import cache
from typing import TypeVar

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext
from msgspec.structs import replace

from annotation.presets import Label, Preset, Shape, TagSet, load_preset, preset_names
from annotation.records import Currency
from annotation.records.currencies import default_currencies

Titled = TypeVar("Titled", bound=Preset | TagSet | Label | Shape | Currency)
TEXTS = ("title", "guideline", "description")

# The presets' attributes of records. A project's own are shown as it spells them.
ATTRIBUTES = {
    "capital": _("Capital"),
    "authorised": _("authorised"),
    "issued": _("issued"),
    "paid up": _("paid up"),
    "step": _("Step"),
    "resolved": _("resolved"),
    "effected": _("effected"),
    "company": _("Company"),
    "this company's": _("this company's"),
    "another company's": _("another company's"),
}


def _texts(thing: Titled) -> dict[str, str]:
    return {field: text for field in TEXTS if (text := getattr(thing, field, ""))}


def _id(thing: Titled) -> str:
    return thing.code if isinstance(thing, Currency) else thing.id


@cache
def built_in() -> frozenset[tuple[str, str]]:
    """Each text that comes with the workbench, after the id of what it describes."""
    presets = [load_preset(name) for name in preset_names()]
    tagsets = [tagset for preset in presets for tagset in preset.types]
    things: list[Preset | TagSet | Label | Shape | Currency] = [*presets, *tagsets, *default_currencies()]
    for tagset in tagsets:
        things += [*tagset.labels, *tagset.shapes]
    return frozenset((_id(thing), text) for thing in things for text in _texts(thing).values())


def worded_text(owner: str, text: str) -> str:
    """The id is compared too: someone's own label “Office” may be a place, where the presets' is a post."""
    return pgettext("preset", text) if (owner, text) in built_in() else text


def worded(thing: Titled) -> Titled:
    """A copy to show, never to store."""
    changes: dict[str, object] = {field: worded_text(_id(thing), text) for field, text in _texts(thing).items()}
    if isinstance(thing, TagSet):
        changes |= {"labels": tuple(map(worded, thing.labels)), "shapes": tuple(map(worded, thing.shapes))}
    return replace(thing, **changes)


def unworded(typed: Titled, stored: Titled) -> Titled:
    """What to store from a form that showed `worded(stored)`: a text left alone stays open to translation."""
    shown = _texts(worded(stored))
    left_alone = (field for field, text in _texts(typed).items() if text == shown.get(field))
    return replace(typed, **{field: getattr(stored, field) for field in left_alone})
