"""Rules for a book that no preset knows, proposed from a sample of its pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import mean

from msgspec import Struct, structs
from rapidfuzz.distance import Levenshtein

from annotation.reading.page import Page
from annotation.sectioning import chapters
from annotation.sectioning.book import cut
from annotation.sectioning.chapters_numbering import marker_of
from annotation.sectioning.entry import CutEntry
from annotation.sectioning.flow import CHINESE, join
from annotation.sectioning.headings import LONGEST, find_headings
from annotation.sectioning.rows import rows_of
from annotation.sectioning.rules import Rules
from annotation.sectioning.vocabulary import Vocabulary, fold, is_capitals, tolerance

MOST = 60  # headings proposed
# A few words between the end of a sentence and a colon, or at the start of a line.
RUN_IN = re.compile(
    r"(?:^|(?<=[\w)—][.—] ))([^\W\d_a-zà-ÿ][^\W\d][^:：,;.()\d]{0,45}?(?: \d[^:：;]{3,22})?) ?[:：](?: |$)"
)


class Recurring(Struct):
    heading: str
    count: int
    example: str  # the beginning of the text under it


def recurring(pages: Sequence[Page], rules: Rules) -> list[Recurring]:
    """Whatever is set like a heading more than once, the commonest first. Misread ones count for the right spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    examples: dict[str, str] = {}
    vocabulary = Vocabulary(structs.replace(rules, cut_unlisted=True, inner_headings=()))
    found = _chapters(pages) if rules.entries == "chapters" else _headings(pages, vocabulary)
    for printed, example in found:
        # "Bilanz am 30. Juni 1913" recurs with other dates.
        heading = re.sub(r" \d.*", " *", printed.strip(" .:："))
        if len(key := fold(heading)) > 1 and len(heading) <= LONGEST:
            spellings[key][heading] += 1
            examples[key] = examples.get(key) or example
    merged: dict[str, Recurring] = {}
    for key in sorted(spellings, key=lambda key: -spellings[key].total()):
        count = spellings[key].total()
        alike = (each for other, each in merged.items() if Levenshtein.distance(key, other) <= tolerance(other))
        if (right := next(alike, None)) and right.count >= 3 * count:
            right.count += count
        elif count > 1 and len(merged) < MOST:
            merged[key] = Recurring(spellings[key].most_common(1)[0][0], count, examples[key])
    return sorted(merged.values(), key=lambda each: -each.count)


def _headings(pages: Sequence[Page], vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    for index, page in enumerate(pages):
        rows = rows_of(page, index)
        if not rows:
            continue
        flow = join(rows)
        found = {each.end: each.printed for each in find_headings(flow, vocabulary)}
        for row, start in zip(rows, flow.starts, strict=True):
            for match in RUN_IN.finditer(row.text):
                found.setdefault(start + len(row.text[: match.end()].rstrip()), match[1])
            alone = row.short and len(row.words) <= 4 and ":" not in row.text
            if alone and (row.bold or is_capitals(row.text) or (row.gap and row.text[-1].isalpha())):
                found.setdefault(start + len(row.text), row.text)
        for end, following in pairwise([*sorted(found), len(flow.text) + 1]):
            under = flow.text[end:following].rstrip(":： ").removesuffix(found.get(following, ""))
            yield found[end], under[:70].strip()


def _chapters(pages: Sequence[Page]) -> Iterator[tuple[str, str]]:
    for entry in chapters.cut_chapters(pages, Rules(entries="chapters")):
        for section in entry.sections:
            marker = marker_of(section.heading)
            yield marker.title if marker else section.heading.removeprefix(entry.name), section.text[:70]


def propose(pages: Sequence[Page], known: Sequence[Rules]) -> Rules:
    """A first set of rules. Headings that the `known` rules list keep the meaning that they have there."""
    text = "".join(line.text for page in pages[:10] for line in page.lines)
    if len(CHINESE.findall(text)) > len(text) / 3:
        return next((rules for rules in known if rules.entries == "chapters"), Rules(entries="chapters"))
    found = recurring(pages, Rules())
    if not found:
        return Rules()
    vocabularies = [Vocabulary(rules) for rules in known if rules.entries != "chapters"]
    vocabularies.sort(key=lambda each: -sum(one.count for one in found if fold(one.heading) in each.whole))
    typed: dict[str, tuple[str, ...]] = defaultdict(tuple)
    other, inner = [], []
    for each in found:
        matches = (vocabulary.lookup(each.heading) for vocabulary in vocabularies)
        listed = next((match[0] for match in matches if match and not match[1]), None)
        if listed and listed.type:
            typed[listed.type] += (each.heading,)
        elif listed and listed.inner:
            inner.append(each.heading)
        elif listed or each.count >= found[0].count / 10:
            other.append(each.heading)
    # A sample lacks the rarer wordings, such as "Stammkapital", which the rules of a similar book have.
    similar = [each.rules for each in vocabularies[:1] if sum(fold(one.heading) in each.whole for one in found) > 5]
    for type_id, headings in (pair for rules in similar for pair in rules.headings.items()):
        seen = set(map(fold, typed[type_id]))
        typed[type_id] += tuple(heading for heading in headings if fold(heading) not in seen)
    rules = Rules(
        headings=dict(typed),
        other_headings=tuple(other),
        inner_headings=tuple(inner),
        capitals=2 * sum(each.count for each in found if is_capitals(each.heading)) > sum(each.count for each in found),
        alias_words=tuple(word for rules in similar or known for word in rules.alias_words if len(word) > 2),
    )
    rules = structs.replace(rules, openers=_openers(pages, rules))
    companies, best = _whole_entries(pages, rules), rules
    for trial in (structs.replace(rules, entries="page"), structs.replace(rules, entries="run-in")):
        if len(others := _whole_entries(pages, trial)) > 1.1 * len(companies):
            companies, best = others, trial
    with_address = structs.replace(best, address_in_title=True)
    housed = [entry for entry in _whole_entries(pages, with_address) if "town" in entry.details]
    has_address = "address" in typed and sum("town" in entry.details for entry in companies) > len(companies) / 2
    return with_address if not has_address and len(housed) > 0.6 * len(companies) > 0 else best


def _whole_entries(pages: Sequence[Page], rules: Rules) -> list[CutEntry]:
    """The entries that look like one company each: they have a name, and no heading comes twice."""
    return [
        entry
        for entry in cut(pages, rules)
        if entry.kind == "company" and entry.name and (keys := _keys(entry)) and len(set(keys)) == len(keys)
    ]


def _keys(entry: CutEntry) -> list[str]:
    return [fold(section.heading) for section in entry.sections if section.heading]


def _openers(pages: Sequence[Page], rules: Rules) -> tuple[str, ...]:
    """The common headings that stand first in an entry, in their usual order."""
    listed = {fold(each): each for group in (rules.other_headings, *rules.headings.values()) for each in group}
    entries = [_keys(entry) for entry in _whole_entries(pages, rules)]
    places: dict[str, list[int]] = defaultdict(list)
    for keys in entries:
        for place, key in enumerate(keys):
            places[key].append(place)
    common = [key for key in listed if len(places[key]) > max(len(entries) / 2, 2)]
    first = sorted(common, key=lambda key: mean(places[key]))[:4]
    # Only where the order is kept does a heading out of its turn show that another entry has begun.
    turns = [a < b for keys in entries for a, b in pairwise(first.index(key) for key in keys if key in first)]
    return tuple(listed[key] for key in first) if turns and mean(turns) > 0.95 else ()
