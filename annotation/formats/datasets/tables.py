"""Sorts companies' sections into a dataset's tables."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from annotation.formats.ccks import Notices
from annotation.formats.datasets.spool import Spool
from annotation.formats.jsonl import encode_section
from annotation.presets import Shape, TagSet, tells_of_personnel
from annotation.records import Currency
from annotation.records.checks import holds_true
from annotation.records.companies import legal_form
from annotation.records.panel import PANEL, company_years, panel_row
from annotation.records.tables import COMPANY_ID, Column, Names, RecordTable, Sourced, Table, Value, live_labels
from annotation.records.triples import TRIPLES, triples_of
from annotation.records.units import HISTORY, PRESENT

PRESENCE = {
    "found": "The value, or the section's records, are in this dataset",
    "not printed": "No heading of the entry opens such a section, or a person has verified that it does not give this",
    "not found": "The machine found nothing, or nothing readable; the book may still print it",
    "not reviewed": "The section exists, but its status keeps it out of this dataset",
    "excluded": "A person has set the section aside",
    "not chosen": "The section exists, but its type is not part of this dataset",
}
LEGAL_FORMS = ("ini-status", "chg-status")


class Listed(Struct, frozen=True):
    """One edition's entry on a company."""

    id: int
    name: str
    town: str
    document: str
    year: int | None
    page: str
    sections: list[Sourced]  # those that the dataset holds
    left_out: dict[str, str]  # section type → "not reviewed", "excluded" or "not chosen"


class Tables:
    """Takes one company at a time, so that memory does not grow with the book."""

    def __init__(self, tagsets: Sequence[TagSet], currencies: tuple[Currency, ...], folder: Path) -> None:
        self.tagsets = {tagset.id: tagset for tagset in tagsets}
        self.currencies, self.folder = currencies, folder
        self.names = Names(("panel", "companies", "triples", "codebook", "datasheet"))
        self.companies = Spool(_companies_table(tagsets), folder)
        self.triples = Spool(TRIPLES, folder)
        self.capital = {tagset.id for tagset in tagsets if not tagset.kinds.keys().isdisjoint((PRESENT, *HISTORY))}
        self.panel = Spool(PANEL, folder) if self.capital else None
        self.records: dict[tuple[str, str], tuple[RecordTable, Spool]] = {}
        for tagset in tagsets:
            for shape in tagset.shapes:
                self._open(tagset, shape)
        self.notices = Notices() if any(tells_of_personnel(tagset.kinds) for tagset in tagsets) else None
        self.sections_path = folder / "sections.jsonl"
        self.sections = self.sections_path.open("wb")
        self.counts: Counter[tuple[str, str]] = Counter()  # by section type and status
        self.models: set[str] = set()

    def _open(self, tagset: TagSet, shape: Shape) -> None:
        merged = {label.id: label.merged_into or label.id for label in tagset.labels}
        wanted = {merged.get(label) for label in shape.labels}
        wanted |= {"last-date"} if PRESENT in wanted else set()
        layout = RecordTable([label for label in live_labels(tagset) if label.id in wanted], shape.attributes)
        name = self.names.claim(f"{tagset.id}_{shape.id or 'other'}", longest=28)
        title = f"{tagset.title or tagset.id}: {shape.title or shape.id}"
        self.records[tagset.id, shape.id] = (
            layout,
            Spool(Table(name, title, layout.columns, ("record_id",)), self.folder),
        )

    def add(self, company_id: int | None, entries: Sequence[Listed]) -> None:
        """`entries` are in the order of their editions. Text that belongs to no company has no id."""
        for entry in entries:
            for item in entry.sections:
                self._add_section(item)
        if company_id is None:
            return
        self.companies.add(self._company_row(company_id, entry) for entry in entries)
        names = dict.fromkeys(entry.name for entry in entries if entry.name)
        self.triples.add([f"c{company_id}", "name", name, 0] for name in names)
        if self.panel:
            items = [item for entry in entries for item in entry.sections if item.section.type in self.capital]
            years = company_years(items, self.currencies)
            self.panel.add(panel_row(company_id, entries[-1].name, cell, self.currencies) for cell in years)

    def _add_section(self, item: Sourced) -> None:
        section = item.section
        self.counts[section.type, section.status] += 1
        self.models.update([item.model] if item.model else [])
        self.sections.write(encode_section(section, item.meaning.values))
        if self.notices:
            self.notices.add(item)
        for place in range(len(item.meaning.rows)):
            layout, spool = self._table_for(item, place)
            values = layout.row(item, place)
            spool.add([values])
            self.triples.add(triples_of(item, place, layout, values, item.company_id and f"c{item.company_id}"))

    def _table_for(self, item: Sourced, place: int) -> tuple[RecordTable, Spool]:
        """The shape's table, or where that would lose a tag, a table with every label of the type."""
        tagset, row = self.tagsets[item.section.type], item.meaning.rows[place]
        table = self.records.get((tagset.id, row.shape))
        if table and all(cell.label in table[0].places for cell in row.cells if cell.span is not None):
            return table
        if (tagset.id, "") not in self.records:
            attributes = {name: choices for shape in tagset.shapes for name, choices in shape.attributes.items()}
            self._open(tagset, Shape("", tuple(tagset.kinds), "records that fit no shape", attributes))
        return self.records[tagset.id, ""]

    def _company_row(self, company_id: int, entry: Listed) -> list[Value]:
        town = (entry.town, "found") if entry.town else _field(entry, "address", ("town",), absent="not found")
        form = (in_name, "found") if (in_name := legal_form(entry.name)) else _field(entry, "constitution", LEGAL_FORMS)
        founded = _field(entry, "constitution", ("ini-startdate",))
        presence = [_presence(entry, type_id) for type_id in self.tagsets]
        return [
            company_id,
            entry.name,
            entry.year,
            *town,
            *form,
            *founded,
            *presence,
            entry.document,
            entry.page,
            entry.id,
        ]

    @property
    def spools(self) -> list[Spool]:
        """The tables, in the order in which they are published."""
        return [
            self.companies,
            *filter(None, [self.panel]),
            *(spool for _, spool in self.records.values()),
            self.triples,
        ]

    def close(self) -> None:
        self.sections.close()
        for spool in self.spools:
            spool.close()


def _companies_table(tagsets: Sequence[TagSet]) -> Table:
    states = "found, not printed, not found or not reviewed"
    names = Names(("town_state", "legal_form_state", "founded_state"))
    return Table(
        "companies",
        "Every company, once for each entry on it",
        (
            COMPANY_ID,
            Column("name", "The name as printed"),
            Column("edition", "The year of the edition", "integer"),
            Column("town", "The town as printed"),
            Column("town_state", states),
            Column("legal_form", "The legal form in the name, or else the last that the founding section names"),
            Column("legal_form_state", states),
            Column("founded", "The founding date"),
            Column("founded_state", states),
            *(Column(names.claim(t.id, ("_state",)) + "_state", f"{t.title or t.id}: {states}") for t in tagsets),
            Column("document", "The title of the book"),
            Column("page", "The printed number of the page on which the entry begins"),
            Column("entry_id", "The entry's number in the workbench", "integer"),
        ),
        ("entry_id",),
    )


def _presence(entry: Listed, type_id: str) -> str:
    items = [item for item in entry.sections if item.section.type == type_id]
    if any(item.meaning.rows for item in items):
        return "found"
    return _why_missing(entry, type_id, items)


def _why_missing(entry: Listed, type_id: str, items: list[Sourced]) -> str:
    if type_id in entry.left_out:
        return entry.left_out[type_id]
    statuses = {item.section.status for item in items}
    return "not printed" if statuses <= {"verified"} else "not reviewed" if "new" in statuses else "not found"


def _field(entry: Listed, type_id: str, labels: tuple[str, ...], absent: str = "") -> tuple[str | None, str]:
    """`absent` is the state to give where no section could hold the field, so that nobody has looked for it."""
    items = [item for item in entry.sections if item.section.type == type_id]
    if absent and not any(label in item.section.kinds for item in items for label in labels):
        return None, absent
    cells = [
        cell
        for item in items
        for row in item.meaning.rows
        if _its_own(item, row.record)
        for cell in row.cells
        if cell.label in labels
    ]
    if not cells:
        return None, _why_missing(entry, type_id, items)
    value = cells[-1 if labels is LEGAL_FORMS else 0].value
    return value, "found" if value else "not found"


def _its_own(item: Sourced, record: int | None) -> bool:
    records = item.section.tagged.records
    return record is None or not records or holds_true(records[record])
