"""brat's standoff format: a text in NAME.txt and its tags in NAME.ann."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import pairwise
from urllib.parse import quote, unquote

from annotation.formats import luggage
from annotation.formats.links import RELATION, links_of, records_of, resolve
from annotation.formats.marks import from_utf16, one_word, settle
from annotation.formats.notes import Notes
from annotation.formats.source import Source
from annotation.text import Record, SectionData, Span, TaggedText

TAG = re.compile(r"(T\w+)\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\s(.*))?")
LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
FRAGMENT = re.compile(f"[^{LINE_BREAKS}]+")
ALONE = "Record"  # the attribute of a tag that is a record by itself
OUR_NAME = re.compile(r"\d{6,}_(.*)")

Fragments = list[tuple[int, int]]


def decode(source: Source, stem: str, standoff: str, text: str) -> SectionData:
    tags: dict[str, tuple[str, Fragments, str]] = {}
    others: list[list[str]] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", standoff), 1):
        source.position = f"line {number}"
        if match := TAG.fullmatch(line.lstrip()):
            offsets = [int(offset) for offset in re.split("[ ;]", match[3])]
            tags[match[1]] = (match[2], list(zip(offsets[::2], offsets[1::2], strict=True)), match[4] or "")
        elif len(words := line.split()) > 1 and words[0][0] in "RE*AMN#":
            others.append(words)
        elif words:
            raise source.error("this is not a line of brat's format, such as “T1 amount 8 11 500”")
    source.position = ""
    text, marks = _marks(source, text, tags)
    spans, index = settle(source, text, marks)
    relations, events = _structure(source, others)
    groups = [record.spans for record in records_of(spans, resolve(source, relations, index))]
    groups += [tuple(sorted({index[key] for key in keys if key in index})) for keys in events]
    records = tuple(Record(group) for group in sorted(set(groups)) if group)
    ours = OUR_NAME.fullmatch(stem)
    return SectionData(tagged=TaggedText(text, spans, records or None), id=unquote(ours[1]) if ours else stem)


def _marks(source: Source, text: str, tags: dict[str, tuple[str, Fragments, str]]) -> tuple[str, dict[str, Span]]:
    """The text and tags, counted in the way that puts the quoted words where the file says that they are."""
    unix = text.replace("\r\n", "\n")
    for version, utf16 in ((text, False), (unix, False), (text, True), (unix, True)):
        move = from_utf16(version) if utf16 else int
        misfits = [
            key
            for key, (_, fragments, words) in tags.items()
            if words and " ".join(version[move(a) : move(b)] for a, b in fragments).split() != words.split()
        ]
        if not misfits:
            break
    else:
        raise source.error(f"the words of {misfits[0]} are not at its offsets. Use the .txt that was annotated")
    marks = {}
    for key, (label, fragments, _) in tags.items():
        pieces = sorted((move(start), move(end)) for start, end in fragments)
        if any(version[before[1] : after[0]].strip() for before, after in pairwise(pieces)):
            source.note("Tags in several pieces, which now also cover the words between", key)
        marks[key] = Span(pieces[0][0], pieces[-1][1], label)
    return version, marks


def _structure(source: Source, lines: list[list[str]]) -> tuple[list[tuple[str, str]], list[list[str]]]:
    """Relations, and the groups of tags that are a record as they stand: events and tags marked as one."""
    trigger = {words[0]: words[1].partition(":")[2] for words in lines if words[0][0] == "E"}
    relations: list[tuple[str, str]] = []
    groups = []
    for key, name, *arguments in lines:
        ends = [trigger.get(end, end) for end in (argument.rpartition(":")[2] for argument in arguments)]
        if key[0] == "E":
            groups.append([trigger[key], *ends])
        elif key[0] in "R*":
            relations += pairwise(ends)
            if name != RELATION:
                source.notes.add(luggage.RELATION_NAMES, name)
        elif key[0] == "A" and name == ALONE:
            groups.append(ends[:1])
        else:
            source.notes.add("Attributes, normalisations and notes left out", name)
    return relations, groups


class _Sink(io.RawIOBase):
    """Collects what the ZIP writer writes, to be handed on piece by piece."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        pieces, self.pieces = self.pieces, []
        return b"".join(pieces)


def write(sections: Iterable[SectionData], notes: Notes) -> Iterator[bytes]:
    """A ZIP that is a brat collection. File names start with a number, which keeps the order."""
    sink = _Sink()
    labels: dict[str, None] = {}
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, section in enumerate(sections, 1):
            stem = f"{number:06}_{quote(str(section.id), safe='')[:200]}"
            archive.writestr(f"{stem}.txt", section.tagged.text)
            archive.writestr(f"{stem}.ann", "".join(_standoff(section, notes, labels)))
            yield sink.take()
        configuration = ["[entities]", *labels, "[relations]", f"{RELATION}\tArg1:<ENTITY>, Arg2:<ENTITY>", "[events]"]
        archive.writestr("annotation.conf", "\n".join([*configuration, "[attributes]", f"{ALONE}\tArg:<ENTITY>\n"]))
    yield sink.take()


def _standoff(section: SectionData, notes: Notes, labels: dict[str, None]) -> Iterator[str]:
    tagged = section.tagged
    for at, span in enumerate(tagged.spans, 1):
        label = one_word(span.label, notes)
        labels[label] = None
        # A line of the file cannot hold a line break, so brat cuts a tag at each.
        pieces = list(FRAGMENT.finditer(tagged.text, span.start, span.end))
        offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces) or f"{span.start} {span.end}"
        yield f"T{at}\t{label} {offsets}\t{' '.join(piece[0] for piece in pieces)}\n"
    links = links_of(tagged.records)
    for at, (head, tail) in enumerate(links, 1):
        yield f"R{at}\t{RELATION} Arg1:T{head + 1} Arg2:T{tail + 1}\t\n"
    groups = {tuple(sorted(record.spans)) for record in tagged.records or ()}
    alone = sorted(group for group in groups if len(group) == 1)
    for at, (member,) in enumerate(alone, 1):
        yield f"A{at}\t{ALONE} T{member + 1}\n"
    if groups != {record.spans for record in records_of(tagged.spans, links)} | set(alone):
        notes.add("Sections whose records share tags in a way that relations cannot show", f"section {section.id}")
