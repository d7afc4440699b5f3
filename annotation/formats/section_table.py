"""Ready-cut sections in a spreadsheet, one a row."""

import re
import unicodedata
from collections.abc import Iterator

from annotation.formats.jsonl import Facts
from annotation.formats.source import Source
from annotation.formats.spreadsheet import HEADER_WITHIN, SEPARATORS, read_table
from annotation.text import SectionData, TaggedText

COLUMN_NAMES = {
    "text": "text, texte, section text, content, contenu, inhalt, 文本, 正文, 内容",
    "id": "id, section id, identifiant, 编号",
    "language": "language, lang, langue, sprache, 语言",
    "year": "year, edition, edition year, annee, jahr, jahrgang, 年份",
    "entry": "entry, notice, eintrag",
    "company": "company, company name, firm, societe, entreprise, firma, unternehmen, gesellschaft, 公司, 证券简称",
    "type": "type, section type, typ, 类型",
    "heading": "heading, rubrique, uberschrift, 标题",
    "page": "page, seite, 页码",
}
FIELD_OF = {name: field for field, names in COLUMN_NAMES.items() for name in names.split(", ")}


def column_key(name: str) -> str:
    """A column's name without case, accents and punctuation."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", letters))


def field_of(column: str) -> str | None:
    return FIELD_OF.get(column_key(column))


def without_point(name: str) -> str:
    """pandas writes the id 17 as 17.0 where its column has a gap."""
    return re.sub(r"^(\d+)\.0$", r"\1", name)


def looks_like(lines: list[str]) -> bool:
    return any(field_of(cell) == "text" for line in lines[:HEADER_WITHIN] for cell in re.split(f"[{SEPARATORS}]", line))


def read(source: Source) -> Iterator[SectionData]:
    rows = read_table(source, lambda cells: "text" in map(field_of, cells), "a column named “text”")
    header = next(rows)
    fields = [field_of(column) for column in header]
    if fields.count("text") > 1:
        raise source.error("two columns are named as the text. Rename one of them")
    for number, cells in enumerate(rows, 1):
        known: dict[str, str] = {}
        extra = {}
        for column, field, cell in zip(header, fields, cells, strict=True):
            if field and field not in known and cell.strip():
                known[field] = without_point(cell.strip()) if field in ("id", "page") else cell.strip()
            elif column and cell.strip():
                extra[column] = cell
        if "text" not in known:
            source.note("Rows left out because they have no text")
            continue
        if year := known.get("year"):
            # "1914/15" is the 1914 edition, and pandas writes 1962.0.
            if not (match := re.fullmatch(r"(\d{4})([/–-]\d{2,4}|[.,]0+)?", year)):
                raise source.error(f"the year “{year}” is not a year such as 1962")
            known["year"] = match[1]
        facts: Facts = source.convert(known, Facts)
        yield facts.section(TaggedText(known["text"]), number, extra=extra)
