"""Changing what a section type tags. Stored tags are never rewritten: they are read through the tag set of the day."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _
from msgspec.structs import replace

from annotation.models import Draft, Job, Project, Revision, Section, SectionType, State, Suggestion
from annotation.models.sections import as_json
from annotation.presets import Label, Shape, TagSet, load_starter
from annotation.services import jobs
from annotation.services.bulk import update
from annotation.services.sections import interpret_section, summary
from annotation.services.turns import in_turns
from annotation.signals import round_due
from annotation.text import InputError
from annotation.text.folding import searchable
from annotation.wording import worded

UNLABELLED = re.compile(r"\[([^\[\]|]+)\]")
RESERVED = ("link",)  # how engines and other tools' files write records


def new_id(title: str, taken: Sequence[str], fallback: str) -> str:
    """A permanent id made from a first title, which may be all Chinese."""
    stem = slugify(searchable(title))[:50].strip("-") or fallback
    return next(name for n in range(1, len(taken) + 2) if (name := f"{stem}-{n}" if n > 1 else stem) not in taken)


def rename_type(section_type: SectionType, title: str) -> None:
    check_distinct(title, [kind.tagset for kind in section_type.project.types.exclude(pk=section_type.pk)])
    section_type.title = title
    section_type.save(update_fields=["title"])


def check_distinct(title: str, others: Sequence[TagSet | Label | Shape]) -> None:
    if title.casefold() in (each.title.casefold() for other in others for each in (other, worded(other))):
        raise InputError(_("There is already one called “%(title)s”. Choose another name.") % {"title": title})


@contextmanager
def _editing(section_type: SectionType) -> Iterator[tuple[dict[str, Label], dict[str, Shape]]]:
    """Labels and shapes by id, fresh and locked, so that two admins' changes both hold. They are stored on leaving."""
    with transaction.atomic():
        before = SectionType.objects.select_for_update().get(pk=section_type.pk).tagset
        labels, shapes = {label.id: label for label in before.labels}, {shape.id: shape for shape in before.shapes}
        yield labels, shapes
        section_type.labels = msgspec.json.decode(as_json(list(labels.values())))
        section_type.shapes = msgspec.json.decode(as_json(list(shapes.values())))
        section_type.save(update_fields=["labels", "shapes"])
        vars(section_type).pop("tagset", None)
        if labels and not before.labels:
            reopen_untagged(section_type)
        if _meaning(section_type.tagset) != _meaning(before):
            read_anew(section_type)


def reopen_untagged(section_type: SectionType) -> None:
    """What was verified while the type had no labels is a checked text, not a finding that there is nothing to tag."""
    section_type.sections.filter(state=State.VERIFIED).update(state=State.QUEUED, rank=-1, reason="returned")


def read_anew(section_type: SectionType) -> None:
    """Have values read and checked again, which may withdraw an acceptance."""
    key = f"recheck:{section_type.pk}"
    jobs.enqueue(recheck, section_type.project, key=key, queue="data", type_id=section_type.pk)
    round_due.send(SectionType, section_type=section_type)


def read_project_anew(project: Project) -> None:
    for section_type in project.types.all():
        if section_type.labels:
            read_anew(section_type)


def _meaning(tagset: TagSet) -> object:
    """What suggestions and checks depend on; titles, keys and guidelines are not part of it."""
    labels = [(label.id, label.kind, label.retired, label.merged_into) for label in tagset.labels]
    return labels, [shape.labels for shape in tagset.shapes]


def _known(things: dict[str, Any], name: str) -> Any:
    if name not in things:
        raise InputError(_("“%(name)s” no longer exists. Someone may have just removed it.") % {"name": name})
    return things[name]


def save_label(section_type: SectionType, label: Label) -> str:
    """Add a label that has no id yet, or change the wording, kind and key of one. Gives its id.

    In its examples, words in plain square brackets get this label.
    """
    with _editing(section_type) as (labels, _shapes):
        if label.id:
            old = _known(labels, label.id)
            label = replace(label, retired=old.retired, merged_into=old.merged_into)
        else:
            label = replace(label, id=new_id(label.title, [*labels, *RESERVED], "label"))
        others = [other for other in labels.values() if other.id != label.id and not other.retired]
        check_distinct(label.title, others)
        if holder := next((other for other in others if label.key and other.key == label.key), None):
            facts = {"key": label.key, "title": worded(holder).title or holder.id}
            raise InputError(_("The key %(key)s belongs to “%(title)s”. Choose another.") % facts)
        examples = (UNLABELLED.sub(lambda found: f"[{found[1]}|{label.id}]", example) for example in label.examples)
        labels[label.id] = replace(label, examples=tuple(examples))
    return label.id


def retire_label(section_type: SectionType, label_id: str) -> None:
    """Stop offering and suggesting a label. Its tags stay, and are still exported."""
    with _editing(section_type) as (labels, _shapes):
        labels[label_id] = replace(_known(labels, label_id), retired=True)


def merge_label(section_type: SectionType, label_id: str, into: str) -> None:
    """Read a label's tags as another's from now on."""
    with _editing(section_type) as (labels, _shapes):
        merged = replace(_known(labels, label_id), retired=True, merged_into=into)
        if into == label_id or _known(labels, into).retired:
            raise InputError(_("Choose another label that is still in use."))
        # A merge is read in one step, so what was merged into this label moves on with it.
        labels |= {old.id: replace(old, merged_into=into) for old in labels.values() if old.merged_into == label_id}
        labels[label_id] = merged


def restore_label(section_type: SectionType, label_id: str) -> None:
    """Undo a retirement or a merge. Sections that were saved since a merge keep the label that they were saved with."""
    with _editing(section_type) as (labels, _shapes):
        label = _known(labels, label_id)
        taken = {other.key for other in labels.values() if not other.retired and other.id != label_id}
        labels[label_id] = replace(label, retired=False, merged_into="", key="" if label.key in taken else label.key)


def delete_label(section_type: SectionType, label_id: str) -> None:
    with _editing(section_type) as (labels, shapes):
        _known(labels, label_id)
        if any(other.merged_into == label_id for other in labels.values()) or _in_use(section_type, label_id):
            raise InputError(_("There are tags with this label, so it cannot be deleted. Retire or merge it instead."))
        del labels[label_id]
        shapes |= {s.id: replace(s, labels=tuple(x for x in s.labels if x != label_id)) for s in shapes.values()}


def _in_use(section_type: SectionType, label_id: str) -> bool:
    starter = load_starter(section_type.starter, section_type.key)
    written = {"section__type": section_type, "data__contains": f'"label":{as_json(label_id)}'}
    stored = (model._default_manager.filter(**written).exists() for model in (Draft, Revision, Suggestion))
    return any(span.label == label_id for example in starter for span in example.spans) or any(stored)


def save_shape(section_type: SectionType, shape: Shape) -> str:
    """Add a record shape that has no id yet, or change one. Gives its id."""
    with _editing(section_type) as (labels, shapes):
        if shape.id:
            _known(shapes, shape.id)
        else:
            shape = replace(shape, id=new_id(shape.title, list(shapes), "record"))
        for label_id in shape.labels:
            _known(labels, label_id)
        check_distinct(shape.title, [other for other in shapes.values() if other.id != shape.id])
        shapes[shape.id] = shape
    return shape.id


def delete_shape(section_type: SectionType, shape_id: str) -> None:
    """Records name no shape: they fall under the one that then fits best."""
    with _editing(section_type) as (_labels, shapes):
        shapes.pop(shape_id, None)


def recheck(job: Job, type_id: int) -> None:
    """Bring up to date what lists show of people's tags. The round does so for the machine's."""
    section_type = SectionType.objects.get(pk=type_id)
    sections = section_type.sections.filter(revision__isnull=False)
    ids = list(sections.values_list("pk", flat=True))
    for batch in in_turns(ids, lambda done: jobs.report(job, done, len(ids))):
        with transaction.atomic():
            locked = sections.filter(pk__in=batch).select_for_update(of=["self"]).select_related("revision", "document")
            update(Section, "labels failed", [_summarised(section) for section in locked])


def _summarised(section: Section) -> tuple[object, ...]:
    copied = summary(section.tagged, interpret_section(section, section.tagged).failures)
    return copied["labels"], copied["failed"], section.pk
