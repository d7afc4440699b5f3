"""Storing an import. Rows are worked out first, so that the one transaction that writes them is short."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import IO, Any

import msgspec
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone
from msgspec import Struct

from annotation.models import Document, Entry, FirstReading, Import, Revision, Section, SectionType, State, Suggestion
from annotation.models.sections import as_json
from annotation.records import Context, interpret
from annotation.services.exports import DOCUMENT
from annotation.services.import_plan import REVIEW_NOTES, Plan, Recogniser, in_hand
from annotation.services.projects import add_type
from annotation.services.revisions import as_persons
from annotation.services.search import index_texts
from annotation.services.sections import batches, summary
from annotation.services.suggestions import WAITING_RANK, prune, update_sections
from annotation.signals import round_due
from annotation.text import SectionData

AT_A_TIME = 2000
MODEL = "import"  # what a suggestion from a file names as its model
STANDING = ("state", "rank", "reason", "confidence", "labels", "failed")
KEPT, UNCHANGED = "kept", "unchanged"

Edition = tuple[str, str, int | None]  # title, language, year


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


ROW = msgspec.json.Decoder(Row)


def store(upload: Import, sections: Iterable[SectionData], report: Callable[[int, int], None]) -> None:
    """Add the new sections and tag the known ones, passing over any that a person has worked on."""
    plan = Plan(upload)
    counts: Counter[str] = Counter()
    total = (upload.preview or {})["sections"]
    with tempfile.TemporaryFile() as spool:
        _prepare(upload, plan, sections, spool, counts, lambda done: report(done, total))
        report(total, total)
        spool.seek(0)
        with transaction.atomic():
            # A second worker on the same job, or a discarded import, ends here.
            if not Import.objects.filter(pk=upload.pk, result__isnull=True).update(result={}):
                return
            writer = Writer(upload, plan, counts)
            for rows in batches(map(ROW.decode, spool), AT_A_TIME):
                writer.add([row for row in rows if row.known is None])
                writer.tag_known([row for row in rows if row.known is not None])
            documents = [document.pk for document in writer.documents.values()]
            Import.objects.filter(pk=upload.pk).update(result={**counts, "documents": documents})
            for key in writer.touched & writer.types.keys():
                round_due.send(SectionType, section_type=writer.types[key])


def _prepare(
    upload: Import,
    plan: Plan,
    sections: Iterable[SectionData],
    spool: IO[bytes],
    counts: Counter[str],
    report: Callable[[int], None],
) -> None:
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
        row = Row(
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
        spool.write(msgspec.json.encode(row) + b"\n")


def insert(model: type[Model], fields: str, rows: Iterable[Sequence[Any]]) -> None:
    """Many rows in one prepared statement, five times as fast as bulk_create. Other fields get their defaults."""
    named: list[Any] = [model._meta.get_field(name) for name in fields.split()]
    rest = [field for field in model._meta.concrete_fields if field not in named and not field.primary_key]
    defaults = tuple(
        field.get_db_prep_save(
            timezone.now() if getattr(field, "auto_now_add", False) else field.get_default(), connection
        )
        for field in rest
    )
    columns = [connection.ops.quote_name(field.column) for field in (*named, *rest)]
    statement = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(*row, *defaults) for row in rows])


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
        if not rows:
            return
        fresh = {row.entry: row for row in reversed(rows) if row.entry not in self.entries}
        insert(
            Entry,
            "document position name name_as_read page_number",
            ((self._document(r.edition), at, r.company, r.company, r.page) for at, r in sorted(fresh.items())),
        )
        self.entries |= self._ids(Entry, rows, min(fresh)) if fresh else {}
        first, project = self.counts["added"], self.upload.project_id
        insert(
            Section,
            "project document entry type position page_number external_id extra heading text",
            (
                (
                    *(project, self._document(row.edition), self.entries[row.entry]),
                    self.types[row.type].pk if row.type else None,
                    *(at, row.page, row.external_id, row.extra, row.heading, row.text),
                )
                for at, row in enumerate(rows, first)
            ),
        )
        ids = self._ids(Section, rows, first)
        stored = {ids[at]: row for at, row in enumerate(rows, first)}
        insert(FirstReading, "section text", ((pk, row.text) for pk, row in stored.items()))
        index_texts((pk, row.company, row.heading, row.text) for pk, row in stored.items())
        self.counts["added"] += len(rows)
        self._tag(stored, {})

    def _ids(self, model: type[Entry | Section], rows: list[Row], first: int) -> dict[int, int]:
        """The ids of the rows just written, by position."""
        documents = {self.documents[row.edition].pk for row in rows}
        written = model._base_manager.filter(document__in=documents, position__gte=first)
        return {int(position): pk for position, pk in written.values_list("position", "pk")}

    def tag_known(self, rows: list[Row]) -> None:
        # Asked again under the lock: someone may have saved since the rows were worked out.
        free = Section.objects.filter(pk__in=[row.known for row in rows if row.known]).exclude(in_hand())
        boxes = dict(free.select_for_update(of=["self"]).values_list("pk", "first_reading__box_data"))
        self.counts[KEPT] += len(rows) - len(boxes)
        self.counts["tagged"] += len(boxes)
        self._tag({row.known: row for row in rows if row.known and row.known in boxes}, boxes)
        prune(list(boxes))

    def _tag(self, rows: dict[int, Row], boxes: dict[int, str]) -> None:
        author = self.upload.added_by
        signed = (Revision.Origin.IMPORT.value, author and author.pk, author.get_username() if author else "")
        self.counts.update(row.state for row in rows.values())
        self.touched.update(row.type for row in rows.values())
        people = {pk: row for pk, row in rows.items() if row.by_person}
        machines = {pk: row for pk, row in rows.items() if row.data and not row.by_person}
        insert(
            Revision,
            "section version state data note box_data origin author author_name",
            ((pk, 1, row.state, row.data, row.note, boxes.get(pk, "[]"), *signed) for pk, row in people.items()),
        )
        insert(Suggestion, "section model data", ((pk, MODEL, row.data) for pk, row in machines.items()))
        for model, tagged in ((Revision, people), (Suggestion, machines)):
            newest = dict(model.objects.filter(section__in=tagged).order_by("pk").values_list("section", "pk"))
            signature = (1, author and author.pk) if model is Revision else (0, None)
            update_sections(
                [
                    (newest[pk], *signature, row.state, *_place(row), row.confidence, row.labels, row.failed, pk)
                    for pk, row in tagged.items()
                ],
                (f"{model._meta.model_name}_id", "version", "author_id", *STANDING),
            )


def _place(row: Row) -> tuple[float | None, str]:
    """A section's rank in the queue, and the reason for it."""
    if row.by_person:
        return (-1, "returned") if row.state == State.QUEUED else (None, "")
    return (row.confidence or 0) + WAITING_RANK * (row.state == State.WAITING), "unsure"
