"""Why someone leaves, and whose reason it is."""

import re
from collections.abc import Collection, Iterator

from learning.engines.personnel.names import DISMISS, Mention
from learning.engines.personnel.notice import Notice
from learning.engines.personnel.posts import Range
from learning.engines.personnel.tables import REASON

DEATH = "去世|逝世|病逝(?!世)|离世|辞世|病故|身故"
GIVES_UP = (
    f"辞去|辞任|辞掉|请辞(?![去职任掉])|卸任|退任|离任|{DISMISS}"
    "|不再(?:续聘|续任|连任)|(?:不再|不能继续|无法继续|不再继续)(?:[担兼出]任|任(?!何)|履行)"
)
LEAVES = re.compile(
    rf"(?:{GIVES_UP}|辞职|辞呈|{DEATH}|(?:已经?|申请|提出|因[^，。]{{1,20}}|正式|办理)(?:离职|退休))(?!后|之|生效|时)"
)

_END = (
    r"(?=[，。；：\n@]|$|(?:[已现特故将拟而均并]|已经|特此|正式|书面|主动|自愿|分别|本人)*"
    rf"(?:申请|请求|提请|提出|决定|(?<!的)要求|辞|不再|(?<!长期|暂时|持续)(?:不能|无法)|离任|离职|(?:{DISMISS})(?!劳动)"
    r"|向\w{0,6}[董监]事会|向本?公司|[于自]\d|于[近日]))"
)
_BODY = (
    rf"(?:@+的?)?+(?:其(?![他它]))?+(?:本人)?+(?![因辞]|(?<=其)离[职任]"
    r"|[已现]?经?(?:申请|提出|辞|于|向)|不再(?![^，。]*，[^，。]*辞))"
    rf"(?P<why>[^，。；：\n@]{{2,60}}?){_END}"
)
# The surest wording first.
WORDINGS = [
    re.compile(
        rf"(?P<why>(?:因[病故]\w{{0,6}}?|意外|(?<=因)[^\W\d]{{2,10}}?)?(?:不幸)?(?:{DEATH})|因病(?=[，辞申提不无]))"
    ),
    re.compile(
        rf"(?:(?<!原)因为?(?![此而素])|由于|(?:辞职的?|离职的?|辞任的?|离任的?|，)(?:原因(?:均|分别|主要)?[为是系：]++(?!否)|系)(?![因由])){_BODY}"
    ),
    re.compile(rf"(?:鉴于|基于|出于|考虑到){_BODY}"),
    re.compile(
        r"(?P<why>另有任用|(?:已经?)?(?:达到?|到|届)(?:法定)?退休年龄|到龄退休|任期已?届满(?![之时前日止为])|退休(?![年后])"
        r"|(?:连续?[任担]|任[期职])[^，。；@]{0,14}?[满达到][六6]年)"
    ),
    re.compile(rf"(?:(?<![^，。；\n])|(?<=@)(?=为(?:了|更|集中|专[注心])))为了?{_BODY}"),
    re.compile(
        r"(?P<why>(?:根据|按照|依据)(?![^，。]*(?:公司法|章程))[^，。；\n@]{0,50}"
        r"(?:安排|需要|调整|(?:兼职|任职|干部|组织部|中组部|教育部)[^，。；\n@]{0,40}?(?:规定|要求|精神)))"
    ),
]
# What follows from a departure is not its reason.
CONSEQUENCE = re.compile("导致|低于|少于|法定(?:最低)?人数|空缺|(?:保证|确保|保障).*(?:正常|顺利)|上述|以上")
LAST_WORD = re.compile("原因(?![、和及与]|以及)")
TAIL = re.compile("(?:(?:等|的|之)(?:方面的?)?(?:原因|缘故|因素|考虑)|[等的、])$")


def reasons_in(notice: Notice) -> Iterator[Range]:
    """The reasons given in sentences that tell of a departure, the surest first."""
    yield from (cell.span("why") for row in notice.rows if (cell := REASON.match(notice.text, *row.rest)))
    for wording in WORDINGS:
        for found in wording.finditer(notice.masked):
            start, end = found.span("why")
            first, last = notice.sentence(start)
            if LEAVES.search(notice.masked, first, last) and not CONSEQUENCE.search(found["why"]):
                if word := LAST_WORD.search(notice.text, start + 1, end):
                    end = word.end()
                elif "从" in found["why"] and notice.text.startswith("离职", end):  # from the shareholder's employ
                    end += 2
                tail = TAIL.search(notice.text, start + 2, end)
                yield start, tail.start() if tail else end


def leads(notice: Notice, at: int, among: Collection[str] | None = None) -> list[Mention]:
    """The people named after a reason that opens its statement: 因工作调整，甲先生辞去…"""
    if notice.parties_in(notice.clause(at)[0], at, among):
        return []
    last = notice.sentence(at)[1]
    verb = LEAVES.search(notice.masked, at, last)
    if not verb:
        return []
    limit = notice.clause(verb.start())[1] if re.match(DISMISS, verb[0]) else verb.start()
    following = notice.parties_in(at, limit, among)
    return following[-1].people if following else []


def whose_reason(notice: Notice, at: int, among: Collection[str] | None = None) -> list[Mention]:
    return leads(notice, at, among) or notice.subject(at, among)
