"""Records as the arrows between two spans that other tools call relations, and back."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from annotation.formats.source import Source
from annotation.text import Record, Span

Link = tuple[int, int]
RELATION = "record"  # the name of the relations that we write


def links_of(records: Sequence[Record] | None) -> list[Link]:
    """Arrows from one tag of each record to its others. They start at a tag that no other record shares."""
    uses = Counter(member for record in records or () for member in record.spans)
    links: dict[Link, None] = {}
    for record in records or ():
        head = min(record.spans, key=uses.__getitem__)
        links.update(((head, member), None) for member in record.spans if member != head)
    return list(links)


def resolve(
    source: Source, relations: Iterable[tuple[Hashable, Hashable]], index: Mapping[Hashable, int]
) -> list[Link]:
    """A file's relations as arrows between the spans that were kept."""
    links = []
    for head, tail in relations:
        if head in index and tail in index:
            links.append((index[head], index[tail]))
        else:
            source.note("Relations left out because one end is not a tag that was kept")
    return links


def records_of(spans: Sequence[Span], links: Iterable[Link]) -> tuple[Record, ...]:
    """Tags joined by arrows make a record, but two amounts that point at one date make two records that share it."""
    targets = defaultdict(list)
    for head, tail in links:
        targets[head].append(tail)
    pointed_at = {tail for tails in targets.values() for tail in tails}
    groups: list[set[int]] = []
    seen: set[int] = set()
    for head in sorted(targets, key=lambda head: (head in pointed_at, head)):
        if head in seen:
            continue
        group = _reachable(head, targets)
        if not seen.isdisjoint(group):
            for other in [other for other in groups if other & group]:
                if {spans[at].label for at in group - other}.isdisjoint(spans[at].label for at in other - group):
                    groups.remove(other)
                    group |= other
        groups.append(group)
        seen |= group
    return tuple(Record(members) for members in sorted(tuple(sorted(group)) for group in groups))


def _reachable(head: int, targets: Mapping[int, list[int]]) -> set[int]:
    found, waiting = {head}, [head]
    while waiting:
        for tail in targets.get(waiting.pop(), ()):
            if tail not in found:
                found.add(tail)
                waiting.append(tail)
    return found
