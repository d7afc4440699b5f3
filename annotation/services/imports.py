"""Importing annotations, ready-cut sections and tables of known values.

A file is first read to its end and staged, which gives the preview. Only then is anything stored, all or nothing.
"""

import shutil
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from annotation.formats import read_sections
from annotation.formats.notes import Notes
from annotation.formats.retagging import read_known, retag_sections
from annotation.formats.source import CHUNK
from annotation.models import Import, Job, Project, SectionType, State
from annotation.services import jobs
from annotation.services.documents import delete_folder
from annotation.services.exports import sections_of
from annotation.services.import_plan import REVIEW_NOTES, Choices
from annotation.services.import_store import store
from annotation.services.local_copies import local_copy
from annotation.text import InputError, SectionData

SHOWN = 5  # sections in the preview
MOST_LABELS = 200
STAGED = msgspec.json.Decoder(SectionData)


def job_key(upload: Import) -> str:
    return f"import:{upload.pk}"


def folder_of(upload: Import) -> str:
    return f"imports/{upload.pk}"


def staged_name(upload: Import) -> str:
    return f"{folder_of(upload)}/staged.jsonl"


def add_import(
    project: Project,
    files: Sequence[File],
    by: User,
    choices: Choices | None = None,
    *,
    values_for: SectionType | None = None,
    confirmed: bool = False,
) -> Import:
    """Store the files and have them read. Unless `confirmed`, the import then waits for `confirm_import`."""
    if values_for and not values_for.labels:
        raise InputError(_("This type of section has no labels yet. Add them first."))
    with tempfile.TemporaryFile() as packed:
        file, name = files[0], files[0].name or ""
        if len(files) > 1:
            with zipfile.ZipFile(packed, "w") as archive:
                for part in files:
                    with archive.open(part.name or "", "w", force_zip64=True) as member:
                        shutil.copyfileobj(part, member)
            file, name = File(packed), f"{name} (+{len(files) - 1})"
        chosen = msgspec.to_builtins(choices or Choices())
        upload = Import.objects.create(project=project, name=name, values_for=values_for, choices=chosen, added_by=by)
        upload.file = default_storage.save(f"{folder_of(upload)}/upload", file)
    upload.save(update_fields=["file"])
    _enqueue(upload, confirmed)
    return upload


@transaction.atomic
def confirm_import(upload: Import, choices: Choices, *, confirmed: bool = True) -> None:
    """Import with these choices. Without `confirmed`, only read a table again with its columns mapped anew."""
    upload = Import.objects.select_for_update().get(pk=upload.pk)
    job = jobs.latest_job(job_key(upload))
    if upload.result is not None or (job and job.active):
        raise InputError(_("This file is already imported, or is still being read."))
    if upload.values_for and choices.labels != upload.choices.get("labels", {}):
        upload.preview = None
    upload.choices = msgspec.to_builtins(choices)
    upload.save(update_fields=["choices", "preview"])
    _enqueue(upload, confirmed)


def discard_import(upload: Import) -> None:
    folder = folder_of(upload)
    jobs.cancel(job_key(upload))
    if not Import.objects.filter(pk=upload.pk, result__isnull=True).delete()[0]:
        raise InputError(_("This file is already imported, and its tags stay."))
    delete_folder(folder)


def _enqueue(upload: Import, confirmed: bool) -> None:
    jobs.enqueue(run_import, upload.project, key=job_key(upload), queue="data", pk=upload.pk, confirmed=confirmed)


def run_import(job: Job, pk: int, confirmed: bool) -> None:
    upload = Import.objects.filter(pk=pk, result__isnull=True).first()
    if upload is None:
        return
    try:
        if upload.preview is None:
            stage(upload, job)
        if confirmed:
            with default_storage.open(staged_name(upload)) as staged:
                lines = iter(staged.readline, b"")
                store(upload, map(STAGED.decode, lines), partial(jobs.report, job))
            default_storage.delete(staged_name(upload))
    except InputError as error:
        raise InputError(f"{error} {_('Nothing was imported.')}") from None


def stage(upload: Import, job: Job) -> None:
    notes = Notes()
    stored = PurePosixPath(upload.file.name or "")
    with local_copy(str(stored.parent)) as copy, tempfile.TemporaryFile(buffering=CHUNK) as staged:
        copy.fetch([stored.name])
        path = copy.folder / stored.name
        if upload.values_for:
            sections = _retagged(upload, upload.values_for, path, notes)
        else:
            sections = read_sections(path, upload.name, notes)
        preview = _survey(sections, staged.write, job)
        if not preview["sections"]:
            raise InputError(" ".join([f"{upload.name}: no section was found in it.", *notes.lines()]))
        default_storage.delete(staged_name(upload))
        default_storage.save(staged_name(upload), File(staged))
    upload.preview = preview | {"formats": [*notes.formats], "notes": notes.lines(), "unmapped": [*notes.unmapped]}
    Import.objects.filter(pk=upload.pk).update(preview=upload.preview)


def _survey(sections: Iterable[SectionData], write: Any, job: Job) -> dict[str, Any]:
    """Stage the sections, and count what the preview tells."""
    labels: Counter[str] = Counter()
    statuses: Counter[str] = Counter()
    types: Counter[str] = Counter()
    examples: dict[str, str] = {}
    shown: list[SectionData] = []
    count = records = 0
    for count, section in enumerate(sections, 1):
        # PostgreSQL holds no NUL. Its stand-in is one character too, so offsets stay right.
        line = msgspec.json.encode(section)
        if b"\\u0000" in line:
            line = line.replace(b"\\\\", b"\\u005c").replace(b"\\u0000", b"\\ufffd")
            section = STAGED.decode(line)
        write(line + b"\n")
        tagged = section.tagged
        labels.update([span.label for span in tagged.spans])
        if len(labels) > len(examples):
            examples = {span.label: tagged.printed(span)[:60] for span in tagged.spans} | examples
        statuses[section.status] += 1
        types[section.type] += 1
        records += len(tagged.records or ())
        if len(labels) > MOST_LABELS or len(types) > MOST_LABELS:
            raise InputError(
                f"The file has over {MOST_LABELS} labels or types of section. Check that it is the right one."
            )
        if len(shown) < SHOWN and (tagged.spans or not labels):
            shown.append(section)
        if count % 5000 == 0:
            jobs.report(job, count, 0)
    return {
        "sections": count,
        "tags": labels.total(),
        "records": records,
        "labels": [{"label": label, "count": n, "example": examples[label]} for label, n in labels.most_common()],
        "statuses": statuses,
        "types": types,
        "shown": msgspec.json.decode(msgspec.json.encode(shown)),
    }


def _retagged(upload: Import, section_type: SectionType, path: Path, notes: Notes) -> Iterator[SectionData]:
    tagset = section_type.tagset
    rows = read_known(path, upload.name, tagset.labels, notes, upload.choices.get("labels"))
    stored = section_type.sections.exclude(state=State.EXCLUDED)
    sections = list(sections_of(upload.project, stored, details=True))
    for at, (tagged, doubts) in retag_sections(sections, rows, tagset.kinds, notes, upload.project.units):
        for doubt in doubts:
            notes.add(f"Values {doubt.verdict}", f"{sections[at].company or sections[at].id}: {doubt.value}")
        extra = {REVIEW_NOTES: [str(doubt) for doubt in doubts]} if doubts else {}
        yield replace(sections[at], tagged=tagged, status=State.QUEUED.value if doubts else "", extra=extra)
