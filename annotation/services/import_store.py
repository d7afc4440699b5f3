"""Storing an import. Rows are worked out first, so that the one transaction that writes them is short."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import msgspec
from django.db import transaction
from msgspec import Struct

from annotation.models import (
    Document,
    Entry,
    FirstReading,
    Import,
    Job,
    Revision,
    Section,
    SectionType,
    State,
    Suggestion,
)
from annotation.models.sections import as_json
from annotation.records import Context, interpret
from annotation.services import jobs
from annotation.services.bulk import insert, reserve, update
from annotation.services.exports import DOCUMENT
from annotation.services.import_plan import REVIEW_NOTES, Plan, Recogniser, in_hand
from annotation.services.projects import add_type
from annotation.services.revisions import as_persons
from annotation.services.search import index_sections
from annotation.services.sections import batches, summary
from annotation.services.suggestions import WAITING_RANK, prune
from annotation.services.tagsets import reopen_untagged
from annotation.services.turns import in_turns
from annotation.signals import round_due
from annotation.text import SectionData

AT_A_TIME = 2000
MODEL = "import"  # what a suggestion from a file names as its model
STANDING = "revision suggestion version author state rank reason confidence labels failed"
KEPT, UNCHANGED = "kept", "unchanged"

Edition = tuple[str, str, int | None]  # title, language, year
Standing = tuple[Any, ...]


class Row(Struct, array_like=True, gc=False):
    """One section, ready to be written."""

    known: int | None  # the stored section that it stands for
    edition: Edition
    entry: int  # its place among the import's entries
    company: str
    type: str
    external_id: str
    page: str
    heading: str
    text: str
    extra: str
    state: str
    by_person: bool
    data: str
    note: str
    confidence: float | None
    labels: str
    failed: str


LOT = msgspec.msgpack.Decoder(list[Row])


def store(upload: Import, sections: Iterable[SectionData], report: Callable[[int, int], None]) -> None:
    """Add the new sections and tag the known ones, passing over any that a person has worked on."""
    plan = Plan(upload)
    counts: Counter[str] = Counter()
    total = (upload.preview or {})["sections"]
    with tempfile.TemporaryFile() as spool:
        rows = _prepare(upload, plan, sections, counts, lambda done: report(done, total))
        sizes = [spool.write(msgspec.msgpack.encode(lot)) for lot in batches(rows, AT_A_TIME)]
        report(total, total)
        spool.seek(0)
        with transaction.atomic():
            # A second worker on the same job, or a discarded import, ends here.
            if not Import.objects.filter(pk=upload.pk, result__isnull=True).update(result={}):
                return
            writer = Writer(upload, plan, counts)
            for lot in map(LOT.decode, map(spool.read, sizes)):
                writer.add([row for row in lot if row.known is None])
                writer.tag_known([row for row in lot if row.known is not None])
            documents = [document.pk for document in writer.documents.values()]
            Import.objects.filter(pk=upload.pk).update(result={**counts, "documents": documents})
            key = f"index:{upload.pk}"
            jobs.enqueue(index_documents, upload.project, key=key, queue="data", documents=documents)
            for key in writer.touched & writer.types.keys():
                round_due.send(SectionType, section_type=writer.types[key])


def index_documents(job: Job, documents: list[int]) -> None:
    """Make new sections searchable. This can wait for a moment, and so stays out of the import's one transaction."""
    unindexed = Section.objects.filter(search_text=None)
    ids = list(unindexed.filter(document__in=documents).order_by("pk").values_list("pk", flat=True))
    for batch in in_turns(ids, lambda done: jobs.report(job, done, len(ids))):
        with transaction.atomic():
            index_sections(unindexed.filter(pk__in=batch).select_for_update(of=["self"]))


def _prepare(
    upload: Import,
    plan: Plan,
    sections: Iterable[SectionData],
    counts: Counter[str],
    report: Callable[[int], None],
) -> Iterator[Row]:
    recogniser, currencies = Recogniser(upload.project), upload.project.units
    entries: dict[object, int] = {}
    for done, section in enumerate(sections):
        if done % AT_A_TIME == 0:
            report(done)
        language, year = plan.edition_of(section)
        known = recogniser.find(section, year)
        state, by_person = plan.standing(section)
        if known and (known.in_hand or state == State.NEW or not known.type):
            counts[KEPT if known.in_hand else UNCHANGED] += 1
            continue
        key = known.type if known and known.type else plan.type_of(section)
        tagged = plan.relabel(section, key)
        if by_person and tagged.confidence is not None:
            tagged = as_persons(tagged)
        checked = tagged.spans and any(label.kind != "text" for label in plan.tagsets[key].labels)
        context = Context(language, year, heading=section.heading, currencies=currencies)
        copied: Any = summary(tagged, interpret(tagged, plan.tagsets[key], context).failures if checked else ())
        title, doubts = section.extra.pop(DOCUMENT, ""), section.extra.pop(REVIEW_NOTES, [])
        edition = (str(title or plan.choices.title or upload.name)[:300], language, year)
        named = section.entry or section.company
        yield Row(
            known and known.pk,
            edition,
            entries.setdefault((edition, named, section.company) if named else done, len(entries)),
            section.company,
            key,
            str(section.id),
            "" if section.page is None else str(section.page)[:40],
            section.heading,
            tagged.text,
            as_json(section.extra),
            str(state),
            by_person,
            "" if state == State.NEW else as_json(tagged),
            "\n".join(map(str, doubts)) if isinstance(doubts, list) else str(doubts),
            **copied,
        )


class Writer:
    def __init__(self, upload: Import, plan: Plan, counts: Counter[str]) -> None:
        self.upload, self.counts = upload, counts
        self.types = self._extend_types(plan)
        self.documents: dict[Edition, Document] = {}
        self.entries: dict[int, int] = {}
        self.touched: set[str] = set()

    def _extend_types(self, plan: Plan) -> dict[str, SectionType]:
        project = self.upload.project
        types = {section_type.key: section_type for section_type in project.types.select_for_update()}
        for key, tagset in plan.tagsets.items():
            if key not in types:
                types[key] = add_type(project, tagset)
            elif new := [label for label in tagset.labels if label.id not in types[key].tagset.kinds]:
                if not types[key].labels:
                    reopen_untagged(types[key])
                types[key].labels += msgspec.json.decode(as_json(new))
                types[key].save(update_fields=["labels"])
        return types

    def _document(self, edition: Edition) -> int:
        if edition not in self.documents:
            title, language, year = edition
            self.documents[edition] = self.upload.project.documents.create(
                title=title, language=language, year=year, added_by=self.upload.added_by
            )
        return self.documents[edition].pk

    def add(self, rows: list[Row]) -> None:
        fresh = sorted({row.entry: row for row in reversed(rows) if row.entry not in self.entries}.items())
        self.entries.update(zip((at for at, _ in fresh), reserve(Entry, len(fresh)), strict=True))
        insert(
            Entry,
            "id document position name name_as_read page_number",
            ((self.entries[at], self._document(r.edition), at, r.company, r.company, r.page) for at, r in fresh),
        )
        stored = dict(zip(reserve(Section, len(rows)), rows, strict=True))
        standings, project = self._standings(stored), self.upload.project_id
        insert(
            Section,
            f"id project document entry type position page_number external_id extra heading text {STANDING}",
            (
                (
                    *(pk, project, self._document(row.edition), self.entries[row.entry]),
                    self.types[row.type].pk if row.type else None,
                    *(at, row.page, row.external_id, row.extra, row.heading, row.text, *standings[pk]),
                )
                for at, (pk, row) in enumerate(stored.items(), self.counts["added"])
            ),
        )
        self._write_tags(stored, standings, {})
        insert(FirstReading, "section text", ((pk, row.text) for pk, row in stored.items()))
        self.counts["added"] += len(rows)

    def tag_known(self, rows: list[Row]) -> None:
        # Asked again under the lock: someone may have saved since the rows were worked out.
        free = Section.objects.filter(pk__in=[row.known for row in rows if row.known]).exclude(in_hand())
        boxes = dict(free.select_for_update(of=["self"]).values_list("pk", "first_reading__box_data"))
        self.counts[KEPT] += len(rows) - len(boxes)
        self.counts["tagged"] += len(boxes)
        stored = {row.known: row for row in rows if row.known and row.known in boxes}
        standings = self._standings(stored)
        self._write_tags(stored, standings, boxes)
        update(Section, STANDING, [(*standing, pk) for pk, standing in standings.items()])
        prune(list(boxes))

    def _standings(self, rows: dict[int, Row]) -> dict[int, Standing]:
        """Each section's STANDING, which names the revision or suggestion that `_write_tags` is to store."""
        revisions = iter(reserve(Revision, sum(row.by_person for row in rows.values())))
        suggestions = iter(reserve(Suggestion, sum(bool(row.data) and not row.by_person for row in rows.values())))
        author, standings = self.upload.added_by_id, {}
        for pk, row in rows.items():
            tags: tuple[int | None, ...] = (None, None, 0, None)
            if row.data:
                tags = (next(revisions), None, 1, author) if row.by_person else (None, next(suggestions), 0, None)
            standings[pk] = (*tags, row.state, *_place(row), row.confidence, row.labels, row.failed)
        return standings

    def _write_tags(self, rows: dict[int, Row], standings: dict[int, Standing], boxes: dict[int, str]) -> None:
        author = self.upload.added_by
        signed = (Revision.Origin.IMPORT.value, author and author.pk, author.get_username() if author else "")
        self.counts.update(row.state for row in rows.values())
        self.touched.update(row.type for row in rows.values())
        named = [(standings[pk][0], standings[pk][1], pk, row) for pk, row in rows.items()]
        insert(
            Revision,
            "id section version state data note box_data origin author author_name",
            ((own, pk, 1, r.state, r.data, r.note, boxes.get(pk, "[]"), *signed) for own, _, pk, r in named if own),
        )
        insert(Suggestion, "id section model data", ((own, pk, MODEL, r.data) for _, own, pk, r in named if own))


def _place(row: Row) -> tuple[float | None, str]:
    """A section's rank in the queue, and the reason for it."""
    if row.by_person or not row.data:
        return (-1, "returned") if row.state == State.QUEUED else (None, "")
    return (row.confidence or 0) + WAITING_RANK * (row.state == State.WAITING), "unsure"
