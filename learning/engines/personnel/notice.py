"""A notice made ready for rules: its sentences, its people, and whom each place in it speaks of."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection
from typing import NamedTuple

from annotation.text.chinese import simplified
from learning.engines.personnel.names import APPOINT, DISMISS, Mention, mentions_in
from learning.engines.personnel.posts import HEAD, Range, posts_at
from learning.engines.personnel.tables import Row, tables_in

# Asides in brackets, and spaces but those within a Latin name.
SKIPPED = re.compile(r"[（(][^（()）。]{0,60}[)）]|(?<![A-Za-z.])[^\S\n]+|[^\S\n]+(?![A-Za-z])")
# A long line that is no header and no title, and stops in mid-sentence.
WRAPPED = re.compile(r"^(?!.*(?:编号|代码|简称)\s?[：:]).{18,}[^。：\s](?<!公告)(?<!议案》)[^\S\n]*\n", re.MULTILINE)
FULL_WIDTH = str.maketrans(",;:@", "，；：＠")
BIOGRAPHY = re.compile(
    r"(?:[，：](?:[男女][，。、；]|中国国籍|中国籍|\w{1,3}族，|(?:出?生于)?(?:19|20)\d\d年(?:\d+月)?(?:\d+日)?出?生|出?生于)|简历(?:如下)?：)"
    r"(?:(?!收到|同意|决定).)*|(?:曾任|历任|曾担任|曾于)(?!\w?(?:先生|女士))(?:(?!收到|同意|决定|申请|现因)[^。\n])*"
)
CONJUNCTION = re.compile("(?:、|以?及|和|与)(?:本?公司)?原?")
COMMA = re.compile("，")
LEAD = re.compile(
    rf".*(?:收到|接到|获悉|得知|报道称|鉴于|由于|关于|因\w{{2,12}}、|因(?=(?:本?公司)?(?:原|副?总?{HEAD}))|产生了?|[向对]|(?<![总副品务目])经(?![理营济])|由|同意|接受|批准|接替|{DISMISS}|(?:{APPOINT})(?!委员)|[，。；：\n《]|^)"
)
ADDRESSED = re.compile("向本?(?:公司)?$")
PLURAL = re.compile("上述(?!职|辞)|以上|[两二三四五几][位人名]|他们|均|分别|各自")
RESPECTIVELY = re.compile("分别(?!收到|接到)|依次")
EACH = re.compile("分别|均(?=申请|提出|辞|因|不再)|[两二三]人")
LOOK_BACK = 300  # characters within which a sentence without a name takes the subject of an earlier one


class Party(NamedTuple):
    """People named in one breath: 董事甲先生、监事乙女士."""

    start: int
    end: int
    people: list[Mention]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(person.name for person in self.people))


class Notice:
    """Offsets are into `text`, which is in simplified characters and lacks asides, spaces and wrapping.

    In `masked`, a party is a run of @, and biographies and tables are commas.
    """

    def __init__(self, printed: str, known: Collection[Range] = ()) -> None:
        """`known` are names that are tagged already, as offsets into the printed text."""
        printed = simplified(printed)
        tables = dict(tables_in(printed))
        rows = [row for own in tables.values() for row in own]
        known = [*known, *(row.name for row in rows)]
        skipped = {at for found in SKIPPED.finditer(printed) for at in range(*found.span())}
        skipped |= {found.end() - 1 for found in WRAPPED.finditer(printed)}
        skipped -= {row.rest[1] for row in rows} | {own[0].name[0] - 1 for own in tables.values() if own}
        skipped -= {at for start, end in known for at in range(start, end) if not printed[at].isspace()}
        self.places = [at for at in range(len(printed)) if at not in skipped]
        self.text = text = "".join(printed[at] for at in self.places).translate(FULL_WIDTH)
        self.mentions = mentions_in(text, frozenset(filter(None, (self[self.inner(one)] for one in known))))
        self.introduced: dict[Mention, list[Range]] = {}  # the posts that stand before a name
        self.parties: list[Party] = []
        for person in self.mentions:
            self._add(person)
        masked = list(BIOGRAPHY.sub(lambda found: "，" * len(found[0]), text))
        self.rows = [Row(*map(self.inner, row)) for row in rows]
        for start, end in map(self.inner, tables):
            masked[start:end] = "，" * (end - start)
        for start, end, _ in self.parties:
            masked[start:end] = "@" * (end - start)
        self.masked = "".join(masked)
        self._stops = [found.end() for found in re.finditer("[。！\n]", text)]
        self._pauses = [found.end() for found in re.finditer("[。！\n，；：]", text)]
        self._starts = [party.start for party in self.parties]

    def _add(self, person: Mention) -> None:
        reached = self.parties[-1].end if self.parties else 0
        joint = CONJUNCTION.match(self.text, reached, person.start) if self.parties else None
        if not joint and self.parties and self.text.endswith(("收到", "接到"), 0, self.parties[-1].start):
            joint = COMMA.match(self.text, reached, person.start)
        first = max(joint.end() if joint else reached, person.start - 80)
        lead = LEAD.match(self.text[first : person.start].replace("\n", "。"))
        first += lead.end() if lead else 0
        # After words that are not known to end a phrase, the company's name shows where the posts begin.
        for start in (first, max(self.text.rfind("公司", first, person.start), first)):
            posts = posts_at(self.text, start, person.start)
            if posts and posts[-1][1] == person.start:
                self.introduced[person] = posts
                break
        else:
            start = person.start
        if joint and start == joint.end():
            last = self.parties.pop()
            if person not in self.introduced and last.people[-1] in self.introduced:  # 独立董事甲先生、乙女士
                self.introduced[person] = self.introduced[last.people[-1]]
            self.parties.append(Party(last.start, person.title_end, [*last.people, person]))
        else:
            self.parties.append(Party(start, person.title_end, [person]))

    def __getitem__(self, where: Range) -> str:
        return self.text[slice(*where)]

    def inner(self, printed: Range) -> Range:
        return bisect_left(self.places, printed[0]), bisect_left(self.places, printed[1])

    def outer(self, where: Range) -> Range:
        return self.places[where[0]], self.places[where[1] - 1] + 1

    def sentence(self, at: int) -> Range:
        return self._between(self._stops, at)

    def clause(self, at: int) -> Range:
        return self._between(self._pauses, at)

    def _between(self, marks: list[int], at: int) -> Range:
        index = bisect_right(marks, at)
        return marks[index - 1] if index else 0, marks[index] if index < len(marks) else len(self.text)

    def parties_in(self, start: int, end: int, among: Collection[str] | None = None) -> list[Party]:
        parties = self.parties[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        return [party for party in parties if among is None or any(name in among for name in party.names)]

    def subject(self, at: int, among: Collection[str] | None = None) -> list[Mention]:
        """Whom the words at this place speak of: those last named, unless only as the people addressed."""
        first = self.sentence(at)[0]
        earlier = self.parties_in(max(first - LOOK_BACK, 0), at, among)
        earlier = [
            party for party in earlier if not ADDRESSED.search(self.text, party.start - 3, party.start)
        ] or earlier
        if not earlier:
            return []
        last = earlier[-1]
        if (
            PLURAL.search(self.text, first, at)
            if last.start < first
            else len(last.people) == 1 and EACH.search(self.text, last.end, at)
        ):
            people = (
                one for party in self.parties_in(self.sentence(last.start)[0], last.end, among) for one in party.people
            )
            return list({person.name: person for person in people}.values())
        return last.people

    def respectively(self, at: int) -> bool:
        """Whether 分别 governs this place. In 分别收到, it only says that the letters came apart."""
        first = self.sentence(at)[0]
        start = min([self.clause(at)[0], *(party.end for party in self.parties_in(first, at)[-1:])])
        return RESPECTIVELY.search(self.text, start, at) is not None
