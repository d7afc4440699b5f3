"""Records as triples of object, key and value."""

from collections.abc import Iterable, Iterator

from annotation.presets.schema import TagSet
from annotation.records.tables import Column, RecordTable, Sourced, Table, Value, table_of

TRIPLES = Table(
    "triples",
    "Every fact as object, key and value",
    (
        Column("object", "A record_id, or c and a company_id"),
        Column(
            "key",
            "A label's id, an attribute, or one of company, stock_code, short_name, edition, shape, status, flags"
            " and name",
        ),
        Column("value", "The value as read; an amount's currency is under its key with “:currency”"),
        Column("inferred", "1 where the value follows from context or period", "integer"),
    ),
)


def triples_of(
    item: Sourced, place: int, layout: RecordTable, values: list[Value], company: Value
) -> Iterator[list[Value]]:
    """One record's facts. `values` is its row in the layout."""
    section, row = item.section, item.meaning.rows[place]
    facts: list[tuple[str, Value, bool]] = [
        ("company", company, False),
        *((name, values[column], False) for name, column in layout.issuer.items()),
        ("edition", section.year, False),
        ("shape", f"{section.type}:{row.shape}", False),
        ("status", section.status, False),
        ("flags", values[layout.width + 1], False),
    ]
    for cell in row.cells:
        facts += [
            (cell.label, cell.value, cell.inferred),
            (f"{cell.label}:currency", cell.currency, cell.currency_inferred),
        ]
    facts += [(name, values[column], False) for name, column in layout.attributes.items()]
    for key, value, inferred in dict.fromkeys(facts):
        if value:
            yield [item.record_id(place), key, str(value), int(inferred)]


def triples_table(tagsets: Iterable[TagSet], items: Iterable[Sourced]) -> tuple[list[str], Iterator[list[Value]]]:
    """The header and the rows. With no table of companies beside it, a record gives its company's name."""
    layout = table_of(tagsets)
    rows = (
        triple
        for item in items
        for place in range(len(item.meaning.rows))
        for triple in triples_of(item, place, layout, layout.row(item, place), item.section.company)
    )
    return [column.name for column in TRIPLES.columns], rows
