"""Lists of posts: where one stands, what it is made of, and when two notices' words mean the same post."""

import re
from collections.abc import Iterable

Range = tuple[int, int]

HEAD = (
    "(?:董事长|监事长|理事长|董事|监事|经理|总裁|行长|总监|负责人|秘书长?|董秘|主席|书记|主任|委员|召集人|法定代表人|法人代表"
    "|(?:事务|授权)代表|(?:工程|会计|经济|审计|设计|精算|农艺|建筑|工艺|畜牧|飞行|药)师|总编辑|[部厂院所矿社台处科校]长|主管|常委|顾问|助理|科学家"
    "|(?:执行|财务|运营|技术|信息|风险|合规|战略|投资|营销|市场|行政|产品|资源|人才|安全|科学|医学|商务|数据)官|稽核"
    "|核心技术人员|高级管理人员|(?<=委员会)成员|C[A-Z]O)"
)
# What may stand before a post without being part of it.
EMPLOYER = re.compile(
    r"(?:[其了的]|本人|在本?公司|在董事会(?=担任|兼任)|[所原现]?(?:担任|兼任|任)的|所任|本次|新一?任|继任|新的|现任|原|[本我]?公司|[本我]行|“|本?集团(?!公司)"
    r"|(?:(?![子及和、])\w){2,16}?股份有限公司"
    r"|(?:第\w{1,3}|本|新一|[一二三四五六七八九十]{1,2})届(?:[董监]事[会局](?!秘书|副?主席|召集人))?"
    r"|[董监]事会(?=的?(?:非|独立|副?董事|监事|职工|股东|执行|外部)))*+"
)
_STOP = "辞|[担兼出接聘]任|任何|其[他它]|继续|仍|职务|[的后为在由并因于向对已将]|收到|先生|女士"
_WORD = rf"(?:(?!{_STOP})(?:\w|(?<=委员会)、)|(?<=下[设属])的|对外)"
ITEM = re.compile(
    rf"{EMPLOYER.pattern}(?P<post>{_WORD}{{0,30}}?{HEAD}(?:(?:常务|副|总)*{HEAD})*+(?![会局]|办公))",
)
# A post that is not listed shows by the word after it.
UNLISTED = re.compile(
    rf"{EMPLOYER.pattern}(?!.{{0,6}}(?:[上前]述|以上|相[关应]|有关|所有|全部|一切|各自|各项|现有|管理|行政|[该此本]))"
    rf"(?P<post>{_WORD}{{2,12}}?)(?=的?职务|一职)"
)
JOINT = re.compile(f"(?:候选人|的?职务|一职)?(?:、|，?以?及|和|与|并?兼任?|暨)|，(?=副?总?{HEAD}职务)")
NEGATIVE = re.compile("非(?:职工代表|职工|独立)(?=[董监]事)")  # says only what a post is not

_SYNONYMS = {
    "总裁": "总经理",
    "董秘": "董事会秘书",
    "财务负责人": "财务总监",
    "首席财务官": "财务总监",
    "总会计师": "财务总监",
    "监事长": "监事会主席",
    "监事会召集人": "监事会主席",
    "董事局主席": "董事长",
    "独立非执行": "独立",
}
_GRADE = re.compile(r"非?职工(?:代表)?|股东(?:代表)?|非独立|非?执行|常务|高级|外部|^董事会(?!秘书)")


def posts_at(text: str, start: int, end: int | None = None) -> list[Range]:
    """The posts of the list that begins at `start`, each without the company's name or the board's number."""
    end = len(text) if end is None else end
    posts: list[Range] = []
    while found := ITEM.match(text, start, end) or (None if posts else UNLISTED.match(text, start, end)):
        posts.append(found.span("post"))
        if not (joint := JOINT.match(text, found.end(), end)):
            break
        start = joint.end()
    return posts


def runs_of(text: str, posts: Iterable[Range]) -> list[Range]:
    """Posts with only a conjunction between them make one tag."""
    runs: list[Range] = []
    for start, end in posts:
        if runs and re.fullmatch("、|以?及|[和与兼暨]", text[runs[-1][1] : start]):
            start = runs.pop()[0]
        runs.append((start, end))
    return runs


def names_of(printed: str) -> list[str]:
    """The single posts in a tag. A person may have tagged one that the rules do not know."""
    return [printed[start:end] for start, end in posts_at(printed, 0)] or [printed]


def plain(post: str) -> str:
    """The post without its grade, under the commonest of its names."""
    for name, usual in _SYNONYMS.items():
        post = post.replace(name, usual)
    return _GRADE.sub("", post)
