"""INCEpTION's exports: WebAnno TSV 3 and UIMA XMI. Both count UTF-16 units, and a document is one section."""

import re
from collections.abc import Hashable, Iterator
from pathlib import PurePosixPath
from typing import Any

from annotation.formats.links import records_of, resolve
from annotation.formats.marks import from_utf16, settle
from annotation.formats.source import Source
from annotation.text import SectionData, Span, TaggedText

# Built-in layers that describe grammar or the document, as opposed to named entities and a project's own layers.
GRAMMAR = re.compile(r"dkpro.core.api.(?!ner\b)|uima.(t?cas)|webanno.api")
NOT_LABELS = frozenset({"sofa", "begin", "end", "identifier"})
TOKEN_LINE = re.compile(r"(\d+-\d+(?:\.\d+)?)\t(\d{1,9})-(\d{1,9})\t([^\t]*)\t?(.*)")
ITEM = re.compile(r"((?:\\.|[^\\|\[])+)(?:\[(\d+)(?:_(\d+))?\])?")
ESCAPE = re.compile(r"\\(.)")
ESCAPED = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
LONGEST_GAP = 10_000  # blank characters between two sentences
XMI_ID = "{http://www.omg.org/XMI}id"

Relations = list[tuple[Hashable, Hashable]]


def _section(source: Source, text: str, marks: dict[Any, Span], relations: Relations) -> SectionData:
    source.position = ""
    move = from_utf16(text)
    moved = {}
    for key, span in marks.items():
        if span.start == span.end:
            source.note("Tags left out because they cover no text", span.label)
        else:
            moved[key] = Span(move(span.start), move(span.end), span.label)
    spans, index = settle(source, text, moved)
    records = records_of(spans, resolve(source, relations, index))
    return SectionData(tagged=TaggedText(text, spans, records or None), id=PurePosixPath(source.name).stem)


def _unescape(text: str) -> str:
    return ESCAPE.sub(lambda match: ESCAPED.get(match[1], match[1]), text)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class _Layer:
    """One of the header's lines, such as `#T_SP=webanno.custom.Span|value`, and its columns."""

    def __init__(self, line: str, column: int) -> None:
        self.is_relation = line.startswith("#T_RL")
        self.name, *features = line[6:].strip().split("|")
        self.features = [feature for feature in features if feature] or [""]
        self.columns = slice(column, column + len(self.features))
        base = self.features[-1].removeprefix("BT_") if self.is_relation else self.name
        self.base = base
        self.wanted = not line.startswith("#T_CH") and not GRAMMAR.search(base)
        # A slot takes two columns: the roles, then the tags that fill them.
        self.slots = [at + 1 for at, feature in enumerate(self.features[:-1]) if feature.startswith("ROLE_")]
        plain = [
            at
            for at, feature in enumerate(self.features)
            if at not in self.slots and at + 1 not in self.slots and feature not in NOT_LABELS
        ]
        self.label_columns = sorted(plain, key=lambda at: self.features[at] not in ("value", "label"))


def read_tsv(source: Source) -> Iterator[SectionData]:
    layers: list[_Layer] = []
    sentence: list[str] = []
    pieces: list[str] = []
    reached = 0
    marks: dict[Any, Span] = {}
    relations: Relations = []
    for line in source.lines():
        if line.startswith("#FORMAT=") and "TSV 3" not in line:
            raise source.error("only WebAnno TSV 3 can be read. Export as WebAnno TSV v3.3")
        if line.startswith(("#T_SP=", "#T_CH=", "#T_RL=")):
            layers.append(_Layer(line, layers[-1].columns.stop if layers else 0))
            if not layers[-1].wanted:
                source.notes.add("Layers of grammar left out", layers[-1].name.rpartition(".")[2])
        elif line.startswith("#Text="):
            sentence.append(_unescape(line[6:]))
        elif match := TOKEN_LINE.fullmatch(line):
            start, end, cells = int(match[2]), int(match[3]), match[5].split("\t")
            if sentence:
                if not reached <= start <= reached + LONGEST_GAP:
                    raise source.error("this sentence does not start where the one before it ends. Export it again")
                # The file does not keep what stood between two sentences.
                pieces += [" " * (start - reached), "\n".join(sentence)]
                reached, sentence = start + _units(pieces[-1]), []
            if layers and len(cells) < layers[-1].columns.stop:
                raise source.error("this line has fewer columns than the header announces. Export the file again")
            for layer in layers:
                if layer.wanted and layer.is_relation:
                    relations += _relations(layer, match[1], cells[layer.columns][-1])
                elif layer.wanted:
                    _extend(marks, relations, layer, match[1], Span(start, end, ""), cells[layer.columns])
        elif line.strip() and not line.startswith("#"):
            raise source.error("this is not a line of WebAnno TSV, such as “1-1 0-4 Word _”")
    yield _section(source, "".join(pieces), marks, list(dict.fromkeys(relations)))


def _key(layer: str, token: str, number: str | None) -> Hashable:
    """A tag has a number only if it covers several tokens or shares one."""
    return (layer, int(number)) if number and int(number) else (layer, token)


def _relations(layer: _Layer, token: str, cell: str) -> Relations:
    items = [] if cell == "_" else ITEM.findall(cell)
    return [(_key(layer.base, origin, head), _key(layer.base, token, tail)) for origin, head, tail in items]


def _extend(
    marks: dict[Any, Span], relations: Relations, layer: _Layer, token: str, at: Span, cells: list[str]
) -> None:
    columns = [[] if cells[c] == "_" else ITEM.findall(cells[c]) for c in layer.label_columns or [0]]
    for rank, (_, number, _) in enumerate(columns[0]):
        values = [items[rank][0] for items in columns if layer.label_columns and rank < len(items)]
        label = next((_unescape(value) for value in values if value != "*"), layer.name.rpartition(".")[2])
        key = _key(layer.name, token, number)
        known = marks.get(key, at)
        marks[key] = Span(min(known.start, at.start), max(known.end, at.end), label)
        for slot in layer.slots:
            fillers = "".join(cells[slot].split("|")[rank : rank + 1])
            for filler, filler_number in re.findall(r"(\d+-[\d.]+)(?:\[(\d+)\])?", fillers):
                relations.append((key, _key(layer.features[slot], filler, filler_number)))


def read_xmi(source: Source) -> Iterator[SectionData]:
    from lxml import etree

    text = None
    marks: dict[Any, Span] = {}
    features: dict[str, dict[str, str]] = {}
    fillers: dict[str, str] = {}
    relations: Relations = []
    try:
        with source.path.open("rb") as stream:
            for _, element in etree.iterparse(stream, resolve_entities=False, no_network=True):
                name, given, key = etree.QName(element), dict(element.attrib), element.get(XMI_ID, "")
                if name.localname == "Sofa":
                    text = given.get("sofaString") if text is None else text
                elif GRAMMAR.search(name.namespace or "") or not key:
                    pass
                elif "Governor" in given and "Dependent" in given:
                    relations.append((given["Governor"], given["Dependent"]))
                elif "target" in given and "sofa" not in given:
                    fillers[key] = given["target"]
                elif "end" in given:
                    marks[key] = Span(int(given.get("begin", 0)), int(given["end"]), name.localname)
                    features[key] = {k: v for k, v in given.items() if k not in NOT_LABELS and k != XMI_ID and v}
                element.clear()
    except (etree.XMLSyntaxError, ValueError) as error:
        raise source.error(f"the XML is damaged ({error}). Export it again as UIMA CAS XMI (XML 1.0)") from None
    if text is None:
        raise source.error("the file holds no text. Export it again as UIMA CAS XMI")
    for key, given in features.items():
        slots = {name: value.split() for name, value in given.items() if set(value.split()) <= fillers.keys()}
        relations += [(key, fillers[link]) for links in slots.values() for link in links]
        names = [value for name, value in given.items() if name not in slots and value not in ("true", "false")]
        label = given.get("value") or given.get("label") or next(iter(names), marks[key].label)
        marks[key] = Span(marks[key].start, marks[key].end, label)
    yield _section(source, text, marks, relations)
