"""What a reader must know before citing a dataset: where it comes from, what it leaves out, and how wrong it may be."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from annotation.formats.datasets.tables import PRESENCE
from annotation.records import Currency, default_currencies
from annotation.records.error_rate import wilson_interval
from annotation.records.failures import CHECKS
from annotation.records.panel import PANEL_FLAGS
from annotation.records.tables import FLAGS, REVIEWED, Column, Table, Value

CODEBOOK = Table(
    "codebook",
    "Every column, and every code that a column may hold",
    (
        Column("table", "The table, or the list of codes"),
        Column("name", "The column or the code"),
        Column("type", "string, integer, number or code"),
        Column("description", "What it means"),
    ),
    ("table", "name"),
)
METHOD = """\
The pages were read by OCR or taken from their own text, and cut into company entries and sections by heading rules.
A statistical model tagged each section and linked the tags into records. People corrected sections, and the model
learned from them. A *verified* section was checked by a person. An *accepted* one was not: the model's confidence
reached the threshold, and no check failed. A random share of accepted sections is reviewed as an audit.

Values stand beside their printed form. What cannot be read for sure is left empty and flagged. What follows from the
context or the period is marked as inferred. Amounts stay in their own currency; only the panel's restated column
converts, and only where one rate held for all companies. Mark, RM and DM are never converted."""


class Book(Struct, frozen=True):
    title: str
    year: int | None
    language: str
    files: tuple[tuple[str, str], ...] = ()  # name and SHA-256


class Audited(Struct, frozen=True):
    """The spot checks of what one model accepted of one section type."""

    type: str
    model: str
    done: int
    wrong: int


class About(Struct, frozen=True):
    name: str
    project: str
    author: str
    created: str  # in ISO 8601
    statuses: tuple[str, ...]
    books: tuple[Book, ...]
    thresholds: dict[str, float]  # section type → the confidence from which it is accepted
    left_out: dict[str, int]  # why → how many sections
    audits: tuple[Audited, ...]
    currencies: tuple[Currency, ...] = ()
    open_proposals: int = 0


def totals(audits: Iterable[Audited], type_id: str) -> tuple[int, int]:
    """How many sections of a type were audited, and how many of those were wrong."""
    own = [audit for audit in audits if audit.type == type_id]
    return sum(audit.done for audit in own), sum(audit.wrong for audit in own)


def error_rate(done: int, wrong: int) -> str:
    if not done:
        return "not measured"
    low, high = wilson_interval(wrong, done)
    return f"{wrong / done:.1%} ({wrong} of {done} audited sections; 95% interval {low:.1%} to {high:.1%})"


def codebook_rows(tables: Iterable[Table], about: About) -> list[list[Value]]:
    rows: list[list[Value]] = [[t.name, c.name, c.type, c.description] for t in tables for c in t.columns]
    codes = {
        "(flags)": FLAGS | PANEL_FLAGS,
        "(checks)": CHECKS,
        "(states)": PRESENCE,
        "(currencies)": {unit.code: unit.title for unit in about.currencies or default_currencies()},
    }
    return rows + [[kind, code, "code", meaning] for kind, known in codes.items() for code, meaning in known.items()]


def datasheet(
    about: About, tables: Sequence[tuple[Table, int]], counts: dict[tuple[str, str], int], models: Iterable[str]
) -> str:
    """In Markdown. `counts` are the sections that the dataset holds, by type and status."""
    lines = [f"# {about.name}", ""]
    lines += [
        f"Cite as: {about.project}, version “{about.name}”, frozen by {about.author} on {about.created[:10]}.",
        "",
    ]
    if unreviewed := [status for status in about.statuses if status not in REVIEWED]:
        lines += [f"**This dataset includes unreviewed sections** ({', '.join(unreviewed)}). Their rows say so.", ""]
    lines += ["## Sources", ""]
    for book in about.books:
        facts = ", ".join(filter(None, (book.title, f"edition of {book.year}" if book.year else "", book.language)))
        lines += [f"- {facts}"]
    lines += ["", "## Sections", ""]
    lines += [f"- {kind}, {status}: {count}" for (kind, status), count in sorted(counts.items())] or ["None."]
    lines += ["", "## Sections left out", ""]
    lines += [f"- {why}: {count}" for why, count in about.left_out.items()] or ["None."]
    lines += ["", "## Tables", ""]
    lines += [f"- `{table.name}` (rows: {count}): {table.title}" for table, count in tables]
    if about.open_proposals:
        lines += ["", f"Pairs of entries that may be one company, undecided and so kept apart: {about.open_proposals}."]
    lines += ["", "## Audited error rate", ""]
    lines += [
        "The share of accepted sections in which a person found any mistake. Verified sections are not audited.",
        "",
    ]
    for kind, threshold in about.thresholds.items():
        audits = [audit for audit in about.audits if audit.type == kind]
        lines += [f"- {kind} (accepted from a confidence of {threshold:g}): {error_rate(*totals(audits, kind))}"]
        lines += [f"  - accepted by {audit.model}: {error_rate(audit.done, audit.wrong)}" for audit in audits]
    lines += [
        "",
        "## Method",
        "",
        METHOD,
        "",
        f"Models whose tags are included: {', '.join(sorted(models)) or 'none'}.",
    ]
    return "\n".join(lines) + "\n"
