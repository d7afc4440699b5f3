"""Tagging a notice by rules. Each person is tagged once, where the notice says most about the change."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from annotation.text import Span, TaggedText
from learning.engines.personnel.names import APPOINT, DISMISS, Mention
from learning.engines.personnel.notice import Notice
from learning.engines.personnel.posts import NEGATIVE, Range, plain, posts_at, runs_of
from learning.engines.personnel.reasons import GIVES_UP, LEAVES, reasons_in, whose_reason

LEAVING = re.compile(
    rf"(?:{DISMISS}|(?:接替|不再聘任))(?:本?公司)?(?P<who>@+)(?:[担出]任|为)?|{GIVES_UP}|{LEAVES.pattern}"
)
SUPPOSED = re.compile("如果|若|如(?![下上])|承诺|不存在|未(?:曾|提出|收到|$)|没有|撤回|传[闻言]|报道")
AGENDA = re.compile("关于[^》@]*$")  # the title of a motion does not speak of whoever was named before it
ELSEWHERE = re.compile("(?:(?<!原)因|由于)$")  # a post given up at another company, as the reason
ALSO = re.compile("同时|一并|亦|也")
KEEPS = re.compile("(?:仍然?|继续)将?(?:继续)?(?:在本?公司)?(?:担任|兼任|任|为|是)|留任|保留")
HOLDS = re.compile("@+，?(?:[现原]任|(?:目前|现|原)?担任|[现原]?[系为])")
APPOINTING = re.compile(f"(?:{APPOINT})(?!委员)|同意|决定|确定|批准|核准|聘|由")
TAKING = re.compile(
    r"(?<!@)(?P<who>@+)(?:等\w{1,3}[人位名]|[两二三四]人)?"
    r"(?:分别|[拟将已]|正式|同时|[自于][^，。@]{1,12}?(?:日?起|日)|经[^，。@]{2,20}?(?=选举|聘任|推选|当选))*+"
    r"(?:(?P<sure>(?:当选|获委?任|[获被]?(?:委任|聘任?|选举|推选|提名|任命|补选|增补)(?=为))为?|[接继出升]任|接替(?:@+(?:[担出]任|为)?)?)"
    r"|[作成]?为|[担兼]任|任(?!职|期))"
)
NO_SUCCESSOR = re.compile("(?:接替|不再聘任|(?:辞职|辞任|离任|职务)后)$")
NO_OFFICE = re.compile("子公司|^代理?(?!表)")
POST_FIRST = re.compile("(?:的?职务|一职)?(?:[将拟改现]?由|变更为|调整为)$")
NEWCOMER = re.compile(r"(?:[继接]任[者人]|继任人选|[新继]任(?P<post>\w{2,20}?)|(?P<seat>\w{2,30})候选人)[为是：](?=@)")
SEXES = ("先生", "女士", "小姐")


class Event(NamedTuple):
    person: Mention
    posts: list[Range]
    at: int
    whole: bool = False  # the posts are this person's share of a list, and make one tag


def read_notice(text: str) -> TaggedText:
    notice = Notice(text)
    tags: dict[Range, str] = {}
    successors, leavers = _by_name(_appointments(notice)), _by_name(_departures(notice))
    for events in successors.values():
        person = _tag_person(notice, tags, events[0].person, "successor")
        _tag_posts(notice, tags, _new_posts(notice, events) if person else [], "successor-post")
    for name, events in list(leavers.items()):
        events = _fullest(notice, events)
        if not _tag_person(notice, tags, events[0].person, "leaver"):
            del leavers[name]
        elif events[0].posts:
            _tag_posts(notice, tags, [_as_introduced(notice, event) for event in events], "leaver-post")
        else:
            _tag_posts(notice, tags, [events[0]._replace(posts=_held(notice, name))], "leaver-post")
    unexplained = set(leavers)
    for reason in reasons_in(notice):
        people = whose_reason(notice, reason[0])
        if unexplained & (names := {person.name for person in people}):
            unexplained -= names
            for share in _reason_shares(notice, reason, len(people)):
                tags.setdefault(share, "reason")
    spans: list[Span] = []
    for where, label in sorted(tags.items()):
        start, end = notice.outer(where)
        if not spans or spans[-1].end <= start:
            spans.append(Span(start, end, label))
    return TaggedText(text, tuple(spans))


def _by_name(events: Iterator[Event]) -> dict[str, list[Event]]:
    grouped = defaultdict(list)
    for event in events:
        grouped[event.person.name].append(event)
    return grouped


def _departures(notice: Notice) -> Iterator[Event]:
    for found in LEAVING.finditer(notice.masked):
        at = found.end()
        posts = posts_at(notice.masked, at)
        lead = notice.masked[notice.clause(found.start())[0] : found.start()]
        if SUPPOSED.search(lead) or (posts and ELSEWHERE.search(lead)) or (AGENDA.search(lead) and not found["who"]):
            continue
        # Without a name, 解除 may be said of a pledge, and 不再担任 of "any other post".
        if not posts and not found["who"] and re.match(f"{DISMISS}|.*履行", found[0]):
            continue
        if found["who"] and not posts and re.match("解除|撤销|免除", found[0]):
            continue
        named = notice.parties_in(notice.sentence(found.start())[0], at)
        if named or posts:
            yield from _shared_out(notice, notice.subject(at), posts, at)
    for row in notice.rows:
        for person in notice.subject(row.name[1]):
            yield Event(person, posts_at(notice.text, *row.rest), row.rest[0])


def _appointments(notice: Notice) -> Iterator[Event]:
    appointed = -1  # in 聘任甲为总经理，乙为副总经理 one verb serves both
    for found in TAKING.finditer(notice.masked):
        start = found.start()
        clause = notice.clause(start)[0]
        lead = notice.masked[clause:start]
        if SUPPOSED.search(lead) or NO_SUCCESSOR.search(lead):
            continue
        if not (found["sure"] or APPOINTING.search(lead) or appointed >= notice.sentence(start)[0]):
            continue
        posts = posts_at(notice.masked, found.end())
        if not posts and (joint := POST_FIRST.search(lead)):
            posts = posts_at(notice.masked, clause, clause + joint.start())
        if posts and NO_OFFICE.search(notice[posts[0]]):
            continue
        if posts or re.match("[接继]", found["sure"] or ""):
            appointed = start
            yield from _shared_out(notice, notice.subject(start + 1), posts, found.end())
    for found in NEWCOMER.finditer(notice.masked):
        posts = posts_at(notice.masked, *found.span(found.lastgroup)) if found.lastgroup else []
        if posts or not found.lastgroup:
            yield from _shared_out(notice, notice.subject(found.end() + 1), posts, found.end())
    for found in re.finditer("选举产生了?(?=@)", notice.masked):
        for person in notice.subject(found.end() + 1):
            yield Event(person, notice.introduced.get(person, []), found.end())


def _shared_out(notice: Notice, people: Sequence[Mention], posts: list[Range], at: int) -> Iterator[Event]:
    """Several people share a list of posts, unless 分别 or the posts that they are known by deal it out."""
    if len(people) > 1 and len(posts) > 1:
        if notice.respectively(at) and (shares := _deal(notice, posts, len(people))):
            yield from (Event(person, share, at, whole=True) for person, share in zip(people, shares, strict=True))
            return
        listed = {notice[post] for post in posts}
        held = [listed & {notice[post] for post in _introduction(notice, person.name)} for person in people]
        if all(held) and any(own != held[0] for own in held):
            posts = []
    yield from (Event(person, posts, at) for person in people)


def _deal(notice: Notice, posts: list[Range], count: int) -> list[list[Range]]:
    """Cut a list into so many parts, at the strongest kind of joint that gives as many."""
    joints = [notice[one[1], other[0]] for one, other in pairwise(posts)]
    for kind in ("职", "以及", "和", "[和及与]", "、", ""):
        cuts = [place for place, joint in enumerate(joints, 1) if re.search(kind, joint)]
        if len(cuts) == count - 1:
            shares = [posts[first:end] for first, end in pairwise([0, *cuts, len(posts)])]
            # A seat on a committee goes with the post before it.
            if "委员" in notice[posts[0]] or not any("委员" in notice[share[0]] for share in shares):
                return shares
    return []


def _reason_shares(notice: Notice, reason: Range, count: int) -> list[Range]:
    parts = [found.span() for found in re.compile("[^、和及与]+").finditer(notice.text, *reason)]
    return parts if len(parts) == count and notice.respectively(reason[0]) else [reason]


def _fullest(notice: Notice, events: list[Event]) -> list[Event]:
    """The statement that lists most posts, and those that add to it. The others only repeat it."""
    best = max(events, key=lambda event: len(event.posts))
    sentence = notice.sentence(best.at - 1)
    adding = (
        event
        for event in events
        if notice.sentence(event.at - 1) == sentence or ALSO.search(notice.text, notice.clause(event.at)[0], event.at)
    )
    return _new_posts(notice, [best, *adding]) or [best]


def _new_posts(notice: Notice, events: list[Event]) -> list[Event]:
    seen: set[str] = set()
    kept = []
    for event in events:
        if posts := [post for post in event.posts if plain(notice[post]) not in seen]:
            seen.update(plain(notice[post]) for post in posts)
            kept.append(event._replace(posts=posts))
    return kept


def _introduction(notice: Notice, name: str) -> list[Range]:
    return next((posts for person, posts in notice.introduced.items() if person.name == name), [])


def _as_introduced(notice: Notice, event: Event) -> Event:
    """Someone introduced as 监事 who gives up the post of 非职工代表监事 leaves as 监事."""
    start, end = event.posts[0]
    negative = NEGATIVE.match(notice.text, start, end)
    if negative and notice[negative.end(), end] in map(notice.__getitem__, _introduction(notice, event.person.name)):
        return event._replace(posts=[(negative.end(), end), *event.posts[1:]])
    return event


def _held(notice: Notice, name: str) -> list[Range]:
    """Where a notice does not list what is given up: the posts that the person is known by, but for those kept."""

    def after(wording: re.Pattern[str]) -> list[Range]:
        ends = (found.end() for found in wording.finditer(notice.masked))
        own = (end for end in ends if any(person.name == name for person in notice.subject(end)))
        return [post for end in own for post in posts_at(notice.masked, end)]

    held = _introduction(notice, name) or after(HOLDS)
    kept = {notice[post] for post in after(KEEPS)}
    return [post for post in held if notice[post] not in kept] or held


def _tag_person(notice: Notice, tags: dict[Range, str], wanted: Mention, side: str) -> bool:
    """Someone who leaves one post for another needs a mention for each."""
    free = [one for one in notice.mentions if one.name == wanted.name and (one.start, one.end) not in tags]
    if not free:
        return False
    person = min(free, key=lambda one: (notice[one.end, one.title_end] not in SEXES, one != wanted))
    tags[person.start, person.end] = f"{side}-name"
    if notice[person.end, person.title_end] in SEXES:
        tags[person.end, person.title_end] = f"{side}-sex"
    return True


def _tag_posts(notice: Notice, tags: dict[Range, str], events: list[Event], label: str) -> None:
    for event in events:
        for run in [(event.posts[0][0], event.posts[-1][1])] if event.whole else runs_of(notice.text, event.posts):
            tags.setdefault(run, label)
