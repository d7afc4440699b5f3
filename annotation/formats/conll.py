"""CoNLL: a token a line with its tag, and an empty line between sections."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from annotation.formats.marks import one_word, settle, tokens_of
from annotation.formats.notes import Notes
from annotation.formats.source import Source
from annotation.text import SectionData, Span, TaggedText

PREFIXED = re.compile(r"([BIESMLU])-(.+)")
CHINESE = re.compile("[\u3000-\u303f\u3400-\u9fff\uff00-\uffef\U00020000-\U0003ffff]")
PHRASES = frozenset({"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", "NC", "VC", "PC"})
OUTSIDE = ("O", "_", "-")
SAMPLE = 500  # sentences from which the columns are worked out

Sentence = list[list[str]]


def looks_like(lines: list[str]) -> bool:
    rows = [row for line in lines if len(row := line.split()) > 1 and row[0] != "#"]
    tagged = sum(row[-1] == "O" or bool(PREFIXED.fullmatch(row[-1])) for row in rows)
    return bool(rows) and tagged >= len(rows) * 0.4 and len({len(row) for row in rows}) <= 3


def _sentences(source: Source) -> Iterator[Sentence]:
    sentence: Sentence = []
    for line in source.lines():
        row = [cell.strip() for cell in line.rstrip().split("\t")] if "\t" in line.rstrip() else line.split()
        if not row or row[0] == "-DOCSTART-":
            if sentence:
                yield sentence
            sentence = []
        elif row[0].startswith("#") and not sentence and (len(row) == 1 or not _is_tag(row[-1])):
            continue  # a comment
        elif len(row) == 1 and line[0].isspace() and _is_tag(row[0]):
            sentence.append([" ", *row])  # corpora of single characters tag their spaces too
        elif len(row) < 2 or (sentence and len(row) != len(sentence[0])):
            raise source.error("this line has other columns than those around it. Each needs a token and a tag")
        else:
            sentence.append(row)
    if sentence:
        yield sentence


def _is_tag(cell: str) -> bool:
    return cell == "O" or bool(PREFIXED.fullmatch(cell))


def _columns(sample: list[Sentence]) -> tuple[int, list[int]]:
    """The token's column, and those of the tags counted from the right, outermost first."""
    width = min(len(sentence[0]) for sentence in sample)
    numbered = width > 2 and all(row[0] == str(at) for sentence in sample for at, row in enumerate(sentence, 1))
    columns = [-1]
    for column in range(-2, int(numbered) - width, -1):
        cells = {row[column] for sentence in sample for row in sentence}
        if not all(map(_is_tag, cells)) or any(cell[2:] in PHRASES for cell in cells):
            break
        columns.insert(0, column)
    return int(numbered), columns


def read(source: Source) -> Iterator[SectionData]:
    sample = list(islice(_sentences(source), SAMPLE))
    if not sample:
        return
    token_column, tag_columns = _columns(sample)
    # In a file with tags, a sentence without any says that there is nothing to tag, which a model must learn too.
    annotated = any(row[column] not in OUTSIDE for sentence in sample for row in sentence for column in tag_columns)
    for number, sentence in enumerate(_sentences(source), 1):
        if len(sentence[0]) < token_column + len(tag_columns) + 1:
            raise source.error("the lines above have fewer columns than the rest of the file")
        text, places = _join([row[token_column] for row in sentence])
        marks = [span for column in tag_columns for span in _spans([row[column] for row in sentence], places)]
        spans, _ = settle(source, text, dict(enumerate(marks)))
        yield SectionData(tagged=TaggedText(text, spans), id=number, status="verified" * (annotated and not spans))


def _join(tokens: list[str]) -> tuple[str, list[tuple[int, int]]]:
    """The tokens with a space between them, except in Chinese."""
    chinese = [bool(CHINESE.search(token)) for token in tokens]
    by_character = any(chinese) and all(len(token) == 1 for token in tokens)
    pieces, places, reached = [], [], 0
    for at, token in enumerate(tokens):
        gap = "" if not at or by_character or chinese[at] or chinese[at - 1] else " "
        pieces.append(gap + token)
        reached += len(pieces[-1])
        places.append((reached - len(token), reached))
    return "".join(pieces), places


def _spans(tags: list[str], places: list[tuple[int, int]]) -> list[Span]:
    """One rule reads IO, IOB1, IOB2, BIOES, BILOU and BMES."""
    spans: list[Span] = []
    running = None
    for tag, (start, end) in zip(tags, places, strict=True):
        if tag in OUTSIDE:
            running = None
            continue
        prefix, label = match.groups() if (match := PREFIXED.fullmatch(tag)) else ("I", tag)
        if label == running and prefix in "IMEL":
            start = spans.pop().start
        spans.append(Span(start, end, label))
        running = None if prefix in "ELSU" else label
    return spans


def write(sections: Iterable[SectionData], notes: Notes, scheme: str) -> Iterator[bytes]:
    for section in sections:
        tagged = section.tagged
        tokens = list(tokens_of(section, notes))
        if not tokens:
            notes.add("Sections left out because they have no text", f"section {section.id}")
            continue
        labels = [one_word(span.label, notes) for span in tagged.spans]
        owners = [None, *(at for _, _, at in tokens), None]
        lines = []
        for (start, end, at), before, after in zip(tokens, owners, owners[2:], strict=False):
            tag = "O"
            if at is not None:
                first = at != before
                touches = first and before is not None and labels[before] == labels[at]
                if touches and scheme == "io":
                    notes.add("Tags joined to the one before, which IO cannot tell apart", f"section {section.id}")
                tag = f"{_prefix(scheme, first, at != after, touches)}-{labels[at]}"
            # A tab, because flair takes a line that starts with "# " for a comment.
            lines.append(f"{tagged.text[start:end]}\t{tag}\n")
        if tagged.records:
            notes.add("Sections that lost their records")
        yield "".join([*lines, "\n"]).encode()


def _prefix(scheme: str, first: bool, last: bool, touches: bool) -> str:
    if scheme == "bioes" and last:
        return "S" if first else "E"
    begins = {"io": False, "iob1": touches}.get(scheme, first)
    return "B" if begins else "I"
