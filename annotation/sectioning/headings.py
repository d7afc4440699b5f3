"""Where the headings stand in the running text of one entry."""

import re
from collections.abc import Iterator

from msgspec import Struct

from annotation.sectioning.flow import Flow
from annotation.sectioning.vocabulary import Listed, Vocabulary, fold, is_capitals

LONGEST = 70  # characters in a heading
COLON = re.compile(r"[:：]")
WORD_START = re.compile(r"(?<![^\s:])\S|(?<=[\d)a-zß][.—])[A-ZÄÖÜÉ](?=\w\w)")
SENTENCE_ENDS = '.!?»“”"—–)。'
# A noun after one of these is part of a sentence, whatever follows it.
IN_SENTENCE = re.compile(
    r"\b(d[ae][smnr]|die|ein|sein|ihr|[azv][uo]?m|mit|[a-zäöü]+[tn]es|l[ea]|d[eu]|au|son|the|of|its)(?: [a-zäöüß]+e)? $"
)
LINKING_WORD = re.compile(r"\b(DE|DU|DES|ET|AUX?|SUR|EN|LE|LES|OF|AND|DER|UND) $")
CAPITALS_RUN = re.compile(r"(?<!\S)[A-ZÀ-Þ][A-ZÀ-Þ0-9'’-]{3,}(?: [A-ZÀ-Þ][A-ZÀ-Þ0-9'’-]+)*")
MISREAD_COLON = re.compile(r" ?[;,.!•·*]+(?= )| [îïi](?= )")
FIRST_WORD = re.compile(r"[A-ZÀ-Þ][^\W\d]{4,}")
PLAIN_WORDS = re.compile(r"[^\W\d_][^\W\d]*(?:(?:[-'’]| u\. |\.-| )[^\W\d]+){0,4} ?")
# An entry states these once. A second one is a quotation, or another firm's.
SINGLE_TYPES = ("capital", "constitution", "purpose")


SURE, ODDLY_SET, MID_LINE, NO_COLON = range(4)


class Heading(Struct, gc=False):
    start: int
    end: int  # after its colon
    printed: str
    listed: Listed | None
    starts_line: bool
    doubt: int = SURE  # a doubtful heading is believed only where the entry has no better one

    @property
    def type(self) -> str:
        return self.listed.type if self.listed else ""

    @property
    def topic(self) -> str:
        if self.listed is None:
            return fold(self.printed)
        return self.type if self.type in SINGLE_TYPES else self.listed.key


def find_headings(flow: Flow, vocabulary: Vocabulary) -> list[Heading]:
    found = list(with_colons(flow, vocabulary))
    covered = {offset for heading in found for offset in range(heading.start, heading.end)}
    for heading in _without_colons(flow, vocabulary):
        if covered.isdisjoint(range(heading.start, heading.end)):
            covered.update(range(heading.start, heading.end))
            found.append(heading)
    found.sort(key=lambda heading: heading.start)
    return _believed(
        [heading for heading in found if not (heading.listed and heading.listed.inner)], flow, vocabulary.rules.capitals
    )


def with_colons(flow: Flow, vocabulary: Vocabulary) -> Iterator[Heading]:
    floor, previous = 0, None
    for colon in COLON.finditer(flow.text):
        starts = [
            word.start() for word in WORD_START.finditer(flow.text, max(floor, colon.start() - LONGEST), colon.start())
        ]
        # A telephone number or a cable address ends without a full stop.
        after_opener = bool(previous and previous.listed and previous.listed.rank is not None and not previous.type)
        heading = _listed(flow, vocabulary, starts, colon.start(), after_opener)
        settled = heading and heading.starts_line
        if vocabulary.rules.cut_unlisted and not settled and (other := _unlisted(flow, starts, colon.start())):
            heading = _longer(flow.text, heading, other) if heading else other
        if heading:
            yield (previous := heading)
        floor = colon.end()


def _starts_line(flow: Flow, start: int) -> bool:
    return start == 0 or (flow.starts[flow.row_at(start)] == start and flow.text[start - 1] in " 。")


def _ends_sentence(text: str, start: int) -> bool:
    before = text[max(0, start - 2) : start].rstrip()
    return not before or before[-1] in SENTENCE_ENDS


def _starts_paragraph(flow: Flow, start: int) -> bool:
    at = flow.row_at(start)
    return _starts_line(flow, start) and (at == 0 or flow.rows[at].gap or flow.rows[at - 1].short)


def _listed(flow: Flow, vocabulary: Vocabulary, starts: list[int], colon: int, after_opener: bool) -> Heading | None:
    text = flow.text
    best, best_score = None, 0.0
    for start in reversed(starts):
        printed = text[start:colon].rstrip()
        starts_line, after_sentence = _starts_line(flow, start), _ends_sentence(text, start)
        in_capitals = not printed[1:3].islower() and is_capitals(printed)
        if in_capitals or after_sentence:
            placed = True
        elif starts_line:
            in_sentence = printed[0].islower() or IN_SENTENCE.search(text, max(0, start - 30), start)
            placed = after_opener or not in_sentence or _starts_paragraph(flow, start)
        else:
            # In a book whose headings are capitals, such a heading counts only if the entry has no better one.
            set_off = vocabulary.rules.capitals and text[start - 2].isalpha()
            placed = not printed[0].islower() and (after_opener or set_off or text[start - 2].isdigit())
        # The first word of "gesamte Nutzfläche" is not where a heading could be, yet the whole is a known phrase.
        if not (placed or printed.count(" ") == 1) or not (match := vocabulary.lookup(printed)):
            continue
        listed, errors = match
        if not (placed or listed.inner) or (errors and "; " in printed):
            continue
        score = len(listed.key) - 2.5 * errors + (3 if after_sentence and not errors else 0)
        score /= 4 if listed.open_ended else 1
        if score > best_score:
            doubt = SURE if in_capitals or starts_line else MID_LINE
            best, best_score = Heading(start, colon + 1, printed, listed, starts_line, doubt), score
            if starts_line and after_sentence and not errors:
                break
    return best


def _unlisted(flow: Flow, starts: list[int], colon: int) -> Heading | None:
    """Words in capitals, or a few words that open a paragraph."""
    text = flow.text
    start, end = None, colon
    for candidate in reversed(starts):
        word = text[candidate:end].strip()
        end = candidate
        if start is None and len(word) < 3 and not word.isupper():  # a speck before the colon
            continue
        if not (is_capitals(word) or word in ("A", "À", "&", "-")) or (start is not None and word[-1] in ".,;)"):
            break
        if word[0] in "(«" or word.count(".") > 1 or word in ("NF", "CFA", "RM", "DM"):
            break
        if len(word) > 1:
            start = candidate
        if _starts_line(flow, candidate) and (_ends_sentence(text, candidate) or _starts_paragraph(flow, candidate)):
            break
    if start is not None:
        printed = text[start:colon].rstrip()
        letters = sum(map(str.isalpha, printed))
        apart = _starts_paragraph(flow, start) or _ends_sentence(text, start)
        # Inside a sentence, a short word in capitals is a firm's initials.
        if letters >= (4 if apart else 6 if not text[start - 2].isalpha() else 9):
            return Heading(start, colon + 1, printed, None, _starts_line(flow, start))
    start = flow.starts[flow.row_at(colon)]
    if start in starts and not text[start].islower() and PLAIN_WORDS.fullmatch(text, start, colon):
        opens = _starts_paragraph(flow, start) or (_starts_line(flow, start) and _ends_sentence(text, start))
        if opens and text[max(0, start - 2)] not in ",;:" and (colon - start > 3 or not text[start].isascii()):
            return Heading(start, colon + 1, text[start:colon].rstrip(), None, True)
    return None


def _longer(text: str, listed: Heading, other: Heading) -> Heading:
    """`AUGMENTATION DU CAPITAL` is not `CAPITAL`; but a name or initials may stand right before a heading."""
    if other.start >= listed.start:
        return listed
    if LINKING_WORD.search(text, other.start, listed.start):
        return other
    opener = listed.listed is not None and listed.listed.rank is not None
    whole_sentence = other.start > 0 and _ends_sentence(text, other.start)
    return other if whole_sentence and not opener and " " not in listed.printed else listed


def _without_colons(flow: Flow, vocabulary: Vocabulary) -> Iterator[Heading]:
    """Listed headings that have a line to themselves, or whose colon was misread."""
    text = flow.text
    for at, row in enumerate(flow.rows):
        start = flow.starts[at]
        if row.text[0].islower() or not _starts_line(flow, start):
            continue
        if len(row.text) < LONGEST and ":" not in row.text and (row.short or is_capitals(row.text)):
            listed = vocabulary.line_heading(row.text)
            if listed and (_ends_sentence(text, start) or _starts_paragraph(flow, start) or listed.open_ended):
                yield Heading(
                    start,
                    start + len(row.text),
                    row.text.rstrip(" ."),
                    listed,
                    True,
                    SURE if listed.open_ended else NO_COLON,
                )
                continue
        word = FIRST_WORD.match(row.text)
        listed = vocabulary.whole.get(fold(word[0])) if word else None
        if word and listed and (_ends_sentence(text, start) or _starts_paragraph(flow, start)):
            end = start + word.end()
            colon = MISREAD_COLON.match(text, end)
            figure = listed.type in ("capital", "constitution") and re.match(r" (\d|RM|M\.)", text[end : end + 3])
            if figure or (colon and colon[0][-1] != "," and (listed.type or listed.rank is not None)):
                yield Heading(start, colon.end() if colon else end, word[0], listed, True, NO_COLON)
    for run in CAPITALS_RUN.finditer(text):
        colon = MISREAD_COLON.match(text, run.end())
        starts_line = _starts_line(flow, run.start())
        if (starts_line or _ends_sentence(text, run.start())) and (match := vocabulary.lookup(run[0])):
            yield Heading(run.start(), colon.end() if colon else run.end(), run[0], match[0], starts_line, NO_COLON)


def _believed(found: list[Heading], flow: Flow, capitals_expected: bool) -> list[Heading]:
    """Keep the headings that make sense beside the entry's other headings."""
    in_capitals = [heading for heading in found if is_capitals(heading.printed)]
    capitals = capitals_expected and (len(in_capitals) > 5 or 2 * len(in_capitals) >= len(found))
    least_doubt: dict[str, int] = {}
    for heading in found:
        if capitals and not is_capitals(heading.printed):
            heading.doubt = max(heading.doubt, ODDLY_SET)
        least_doubt[heading.topic] = min(heading.doubt, least_doubt.get(heading.topic, NO_COLON))
    kept: list[Heading] = []
    topics: set[str] = set()
    for at, heading in enumerate(found):
        within = kept[-1].type if kept else ""
        if heading.doubt and (heading.doubt > least_doubt[heading.topic] or heading.topic in topics):
            continue
        if heading.doubt >= MID_LINE and within == "balance-sheet" and heading.type in (*SINGLE_TYPES, within):
            continue
        if capitals and not heading.type and not is_capitals(heading.printed):
            opens = _starts_paragraph(flow, heading.start) and _ends_sentence(flow.text, heading.start)
            if not heading.listed or not (opens or within in ("capital", "constitution")):
                continue
        if within == "holdings":
            if heading.topic in topics or not (
                heading.listed or is_capitals(heading.printed) or _starts_paragraph(flow, heading.start)
            ):
                continue
            if heading.type in SINGLE_TYPES and not _is_own(
                heading, kept, found[at + 1 : at + 40], flow, capitals_expected
            ):
                continue
        kept.append(heading)
        topics.add(heading.topic)
    return kept


def _is_own(heading: Heading, before: list[Heading], after: list[Heading], flow: Flow, capitals_expected: bool) -> bool:
    """Whether a heading in a list of holdings ends the list, or describes one of the firms in it."""
    if any(other.topic == heading.topic and other.doubt <= heading.doubt for other in after):
        return False
    if capitals_expected:
        return is_capitals(heading.printed) or not is_capitals(before[-1].printed)
    # A firm's own capital can follow its holdings, but it comes before its board and its fiscal year.
    later = ("board", "fiscal-year")
    in_order = not any(other.type in later for other in before) and any(other.type in later for other in after)
    return in_order and _ends_sentence(flow.text, heading.start)
