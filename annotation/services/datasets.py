"""Freezing a selection as a dataset."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.formats.datasets.datasheet import About, Book, totals
from annotation.formats.datasets.package import FORMATS, checksum, write_dataset
from annotation.formats.datasets.tables import Tables
from annotation.models import Dataset, Entry, Job, Project
from annotation.services import jobs
from annotation.services.companies import compare, has_new_entries, open_matches
from annotation.services.selection import Reader, Selection, audits_of, coverage
from annotation.text import InputError


def freeze(project: Project, name: str, selection: Selection, author: User) -> Dataset:
    if not coverage(project, selection).included:
        raise InputError(_("No section is chosen, so the dataset would be empty."))
    try:
        with transaction.atomic():
            dataset = Dataset.objects.create(
                project=project, name=name, selection=msgspec.to_builtins(selection), author_name=author.get_username()
            )
            start_building(dataset)
    except IntegrityError:
        raise InputError(_("A dataset of this name exists, and never changes. Choose another name.")) from None
    return dataset


def undecided_pairs(project: Project, selection: Selection) -> int:
    chosen = selection.documents
    return open_matches(project).filter(earlier__document__in=chosen, later__document__in=chosen).count()


def start_building(dataset: Dataset) -> None:
    jobs.enqueue(build, dataset.project, key=dataset.job_key, queue="data", dataset_id=dataset.pk)


def discard(dataset: Dataset) -> None:
    """Give up a dataset that was never finished. A finished one may have been cited."""
    if not Dataset.objects.filter(pk=dataset.pk, files={}).delete()[0]:
        raise InputError(_("A finished dataset is kept for ever, since someone may have cited it."))
    jobs.cancel(dataset.job_key)


def build(job: Job, dataset_id: int) -> None:
    dataset = Dataset.objects.filter(pk=dataset_id, files={}).first()
    if dataset is None:
        return
    project, selection = dataset.project, msgspec.convert(dataset.selection, Selection)
    if has_new_entries(project):
        compare(job)
    reader = Reader(project, selection)
    about = _about(dataset, selection, reader)
    named = Q(kind=Entry.Kind.COMPANY, company__isnull=False)
    companies = reader.entries.filter(named).values("company").distinct().order_by().count()
    # Writing the formats takes about as long as reading the sections.
    share = companies // len(FORMATS) + 1
    total = companies + share * len(FORMATS)
    files = {}
    with TemporaryDirectory() as folder, closing(Tables(reader.tagsets, about.currencies, Path(folder))) as tables:
        for done, (company_id, entries) in enumerate(reader.by_company()):
            if done % 200 == 0:
                jobs.report(job, done, total)
            tables.add(company_id, entries)
        for entry in reader.in_order(reader.entries.exclude(named)):
            tables.add(None, [entry])
        for done, (kind, path) in enumerate(write_dataset(tables, about), 1):
            jobs.report(job, min(companies + done * share, total), total)
            with path.open("rb") as stream:
                # The storage never overwrites, so a second run cannot touch what the first has published.
                stored = default_storage.save(f"datasets/{dataset.pk}/{job.pk}-{job.attempt}/{path.name}", File(stream))
            files[kind] = {"path": stored, "size": path.stat().st_size, "sha256": checksum(path)}
    titles = {tagset.id: tagset.title for tagset in reader.tagsets}
    summary = {
        "included": [[titles[kind], status, count] for (kind, status), count in sorted(tables.counts.items())],
        "left_out": list(about.left_out.items()),
        "audits": [[title, *totals(about.audits, kind)] for kind, title in titles.items()],
        "books": [book.edition for book in reader.documents.values()],
        "tables": [[spool.table.name, spool.table.title, spool.count] for spool in tables.spools],
    }
    Dataset.objects.filter(pk=dataset.pk, files={}).update(files=files, summary=summary)


def _about(dataset: Dataset, selection: Selection, reader: Reader) -> About:
    project = dataset.project
    return About(
        name=dataset.name,
        project=project.name,
        author=dataset.author_name,
        created=timezone.now().isoformat(timespec="seconds"),
        statuses=selection.statuses,
        books=tuple(
            Book(book.title, book.year, book.language, tuple(book.files.order_by("pk").values_list("name", "checksum")))
            for book in reader.documents.values()
        ),
        thresholds={tagset.id: tagset.accept_at for tagset in reader.tagsets},
        left_out=dict(coverage(project, selection).left_out.most_common()),
        audits=audits_of(selection),
        currencies=project.units,
        open_proposals=undecided_pairs(project, selection),
    )
