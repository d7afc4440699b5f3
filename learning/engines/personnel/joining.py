"""Making records of a notice's tags, whoever set them: a post or a reason belongs to the subject of its clause, and a
successor to the leaver whose post they take.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from annotation.text import Span
from learning.engines.personnel.doubts import doubts_on
from learning.engines.personnel.notice import Notice
from learning.engines.personnel.posts import Range, names_of, plain
from learning.engines.personnel.reasons import leads, whose_reason

SIDES = {
    "leaver": ("leaver-sex", "leaver-post", "reason"),
    "successor": ("successor-sex", "successor-post"),
}
# These guesses put crowded, incomplete and odd notices first in the queue, and calibration turns them into chances of
# being right.
PER_PERSON, PER_GAP = 0.97, 0.6
REPLACES = re.compile("接替(?=@)")


@dataclass
class Person:
    name: str
    tags: list[int] = field(default_factory=list)
    posts: list[str] = field(default_factory=list)


def join_tags(text: str, spans: Sequence[Span]) -> tuple[list[tuple[int, ...]], float]:
    """A record for each leaver and successor who belong together and for each who stands alone, and a probability."""
    notice = Notice(text, [(span.start, span.end) for span in spans if span.label.endswith("-name")])
    tags = [(span.label, notice.inner((span.start, span.end))) for span in spans]
    leavers, successors = (_people(notice, tags, side) for side in SIDES)
    pairs = list(dict.fromkeys(_successions(notice, leavers, successors)))
    records = [leavers[one].tags + successors[other].tags for one, other in pairs]
    for side, paired in ((leavers, {one for one, _ in pairs}), (successors, {other for _, other in pairs})):
        records += [person.tags for name, person in side.items() if name not in paired]
    linked = {index for record in records for index in record}
    people = [*leavers.values(), *successors.values()]
    gaps = (
        (not people)
        + doubts_on(notice, tags)
        + _rivals(leavers, pairs, notice)
        + (len(spans) - len(linked))
        + sum(not person.posts for person in people)
        + sum(all(tags[index][0] != "reason" for index in person.tags) for person in leavers.values())
        + len({person.name for person in notice.mentions} - {*leavers, *successors}) / 2
    )
    return sorted(tuple(sorted(set(record))) for record in records), PER_PERSON ** len(people) * PER_GAP**gaps


def _rivals(leavers: dict[str, Person], pairs: list[tuple[str, str]], notice: Notice) -> bool:
    """Whether several left a post that is filled, so that only the order of the text tells who follows whom."""
    holders = Counter(post for person in leavers.values() for post in set(map(plain, person.posts)))
    shared = any(holders[plain(post)] > 1 for name, _ in pairs for post in leavers[name].posts)
    return shared and not REPLACES.search(notice.masked)


def _people(notice: Notice, tags: list[tuple[str, Range]], side: str) -> dict[str, Person]:
    people: dict[str, Person] = {}
    lists = defaultdict(list)  # the tags of one label that one clause gives the same people
    for index, (label, where) in enumerate(tags):
        if label == f"{side}-name":
            people.setdefault(notice[where], Person(notice[where])).tags.append(index)
    for index, (label, where) in enumerate(tags):
        if label in SIDES[side]:
            lists[label, notice.clause(where[0]), _owners(notice, label, where, people)].append(index)
    for (label, _, owners), indexes in lists.items():
        dealt = len(indexes) == len(owners) and notice.respectively(tags[indexes[0]][1][0])
        for place, name in enumerate(owners):
            if name in people:
                own = indexes[place : place + 1] if dealt else indexes
                people[name].tags += own
                people[name].posts += [post for at in own if "post" in label for post in names_of(notice[tags[at][1]])]
    if side == "leaver":
        _share_reasons(notice, tags, people)
    return people


def _owners(notice: Notice, label: str, where: Range, people: dict[str, Person]) -> tuple[str, ...]:
    start, end = where
    if label == "reason":
        found = whose_reason(notice, start, people)
    else:
        clause = notice.clause(start)
        around = notice.parties_in(notice.sentence(start)[0], start + 1)
        inside = [one for party in around if end <= party.end for one in party.people]
        if label.endswith("-sex"):
            found = [one for one in inside if one.end <= start][-1:]
        elif inside:  # 董事长甲先生
            following = [one for one in inside if one.start >= end]
            own = notice.introduced.get(following[0]) if following else None
            found = following[:1] + [one for one in following[1:] if own and notice.introduced.get(one) is own]
        elif not notice.parties_in(clause[0], start, people) and (later := notice.parties_in(end, clause[1], people)):
            found = later[0].people  # 总经理一职由乙女士接任
        else:
            found = notice.subject(start, people)
    return tuple(dict.fromkeys(person.name for person in found)) or tuple(people if len(people) == 1 else ())


def _share_reasons(notice: Notice, tags: list[tuple[str, Range]], leavers: dict[str, Person]) -> None:
    """A reason that opens a sentence holds for all who leave in it and give none of their own."""
    reasons = [index for index, (label, _) in enumerate(tags) if label == "reason"]
    for index in reversed(reasons):
        start = tags[index][1][0]
        if leads(notice, start, leavers):
            for party in notice.parties_in(start, notice.sentence(start)[1]):
                for name in party.names:
                    if name in leavers and {*reasons}.isdisjoint(leavers[name].tags):
                        leavers[name].tags.append(index)


def _successions(
    notice: Notice, leavers: dict[str, Person], successors: dict[str, Person]
) -> Iterator[tuple[str, str]]:
    """Each post is filled once: by whoever is said to replace its holder, or else in the order of the text."""
    vacant = {name: list(person.posts) for name, person in leavers.items()}
    taken = {name: list(person.posts) for name, person in successors.items()}
    paired: list[tuple[str, str]] = []
    for found in REPLACES.finditer(notice.masked):
        before, after = notice.subject(found.start(), successors), notice.subject(found.end() + 1, leavers)
        for new, old in zip(before, after, strict=False):
            if old.name in vacant and new.name in taken and old.name != new.name:
                vacant[old.name], taken[new.name] = [], []
                paired.append((old.name, new.name))
    for spelling in (str, plain):
        for successor, posts in taken.items():
            for post in list(posts):
                holders = ((name, old) for name, own in vacant.items() if name != successor for old in own)
                if same := next((pair for pair in holders if spelling(pair[1]) == spelling(post)), None):
                    vacant[same[0]].remove(same[1])
                    posts.remove(post)
                    paired.append((same[0], successor))
    yield from paired
    # Where a post is not printed, only a lone leaver and a lone successor can be told to belong together.
    gone = [person for name, person in leavers.items() if all(name != one for one, _ in paired)]
    come = [person for name, person in successors.items() if all(name != other for _, other in paired)]
    if len(gone) == len(come) == 1 and gone[0].name != come[0].name and not (gone[0].posts and come[0].posts):
        yield gone[0].name, come[0].name
