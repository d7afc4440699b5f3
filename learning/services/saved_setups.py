"""A project's set-up as one JSON file, for another project.

A model travels as the sections that it learned from. Weights could not go on learning from the new book's corrections,
and would tie the file to one version of the workbench.
"""

from typing import IO, Annotated, Literal

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from msgspec.structs import replace

from annotation.models import Project, SectionType
from annotation.models.sections import as_json
from annotation.presets import TagSet, preset_names
from annotation.records import Currency
from annotation.sectioning import Rules
from annotation.services.currencies import save_currency
from annotation.services.documents import rules_of
from annotation.services.projects import add_type
from annotation.services.revisions import check_tags
from annotation.services.setup import apply_rules, types_in
from annotation.text import InputError, TaggedText
from annotation.text.decoding import decode
from learning.models import Borrowed
from learning.services.requests import request_round
from learning.services.training import borrowed_tags, teachable, verified_tags

LARGEST = 50 << 20  # bytes
MOST_EXAMPLES = 2000  # of one type, the latest; every round trains on them again


class SavedType(Struct):
    tagset: TagSet
    examples: Annotated[list[TaggedText], Meta(max_length=MOST_EXAMPLES)] = []


class SavedSetup(Struct):
    workbench_setup: Literal[1]  # the version of this format
    preset: str
    rules: Rules
    types: Annotated[list[SavedType], Meta(max_length=100)]
    currencies: Annotated[tuple[Currency, ...], Meta(max_length=300)] = ()


def save_setup(project: Project) -> bytes:
    types = [SavedType(section_type.tagset, examples_of(section_type)) for section_type in project.types.all()]
    return msgspec.json.encode(SavedSetup(1, project.preset, rules_of(project), types, project.units))


def examples_of(section_type: SectionType) -> list[TaggedText]:
    """Without people's notes, which teach nothing and were not written to be passed on."""
    if not section_type.labels:
        return []
    borrowed = [teachable(example, section_type.tagset) for example in borrowed_tags(section_type)]
    latest = {example.text: example for example in [*borrowed, *verified_tags(section_type).values()]}
    return [
        replace(example, records=example.records and tuple(replace(record, note="") for record in example.records))
        for example in list(latest.values())[-MOST_EXAMPLES:]
    ]


def use_setup(project: Project, file: IO[bytes], name: str) -> None:
    """Take over a saved set-up, wholly or not at all. What the project's own work rests on is only added to."""
    try:
        saved = read_setup(file, name)
        with transaction.atomic():
            for each in saved.types:
                take_type(project, each)
            if not project.currencies:
                project.currencies = msgspec.to_builtins(saved.currencies)
            if project.preset == "blank" and saved.preset in preset_names():
                project.preset = saved.preset  # for the language that uploads are offered in
            project.save(update_fields=["currencies", "preset"])
            if project.currencies == msgspec.to_builtins(saved.currencies):
                for unit in saved.currencies:
                    save_currency(project, unit)  # checks it against the others
            apply_rules(project, saved.rules)
    except InputError as error:
        facts = {"name": name, "cause": str(error).removeprefix(f"{name}: ").rstrip(".")}
        raise InputError(_("%(name)s: %(cause)s. Nothing was changed.") % facts) from error


def read_setup(file: IO[bytes], name: str) -> SavedSetup:
    data = file.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise InputError(_("a set-up has %(most)s MB at most") % {"most": LARGEST >> 20})
    text = decode(data, name)
    try:
        saved = msgspec.json.decode(text.replace("\\u0000", "\\ufffd"), type=SavedSetup)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(_("this is not a set-up as “Save the set-up” writes it (%(why)s)") % {"why": error}) from error
    if unknown := set(types_in(saved.rules)).difference(each.tagset.id for each in saved.types):
        raise InputError(_("its rules name a section type “%(type)s” that it lacks") % {"type": min(unknown)})
    return saved


def take_type(project: Project, saved: SavedType) -> None:
    # The engine is not taken over: this machine may lack it, and the project has yet to find out whether it pays.
    tagset = replace(saved.tagset, engine="crf", title=saved.tagset.title or saved.tagset.id)
    check_tagset(tagset)
    section_type = project.types.select_for_update().filter(key=tagset.id).first() or add_type(project, tagset)
    if section_type.sections.exists():
        own = section_type.tagset
        shapes = {shape.id for shape in own.shapes}
        keys = {label.key for label in own.labels}
        added = [
            replace(each, key="") if each.key in keys else each for each in tagset.labels if each.id not in own.kinds
        ]
        tagset = replace(
            own,
            labels=(*own.labels, *added),
            shapes=(*own.shapes, *(shape for shape in tagset.shapes if shape.id not in shapes)),
            starter=own.starter or tagset.starter,
        )
    fields = msgspec.json.decode(as_json(tagset))
    project.types.filter(key=fields.pop("id")).update(**{"labels": [], "shapes": []} | fields)
    section_type = project.types.get(key=tagset.id)
    for number, example in enumerate(saved.examples, 1):
        try:
            check_tags(example, section_type)
        except InputError as error:
            raise InputError(f"{tagset.id} {number}: {error}") from error
    if saved.examples:
        Borrowed.objects.update_or_create(type=section_type, defaults={"data": as_json(saved.examples)})
    if section_type.sections.exists():
        request_round(section_type)


def check_tagset(tagset: TagSet) -> None:
    fields = {name: getattr(tagset, name) for name in ("title", "starter", "accept_at", "queue_below")}
    trial = SectionType(key=tagset.id, **fields)
    try:
        trial.full_clean(exclude=["project"])
    except ValidationError as error:
        raise InputError(f"{tagset.id}: {' '.join(error.messages)}") from error
    ids = [label.id for label in tagset.labels]
    named = [*(label.merged_into for label in tagset.labels if label.merged_into)]
    named += [label for shape in tagset.shapes for label in shape.labels]
    if len(set(ids)) < len(ids) or not all(ids) or "|" in "".join(ids) or not set(named) <= set(ids):
        raise InputError(_("the labels of “%(type)s” are listed twice, unnamed or missing") % {"type": tagset.id})
