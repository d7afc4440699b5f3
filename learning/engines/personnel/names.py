"""Finding people. Chinese marks no word's edges, so a name is the reading that holds up best over all its mentions."""

import re
from collections import Counter
from typing import NamedTuple

from learning.engines.personnel.posts import HEAD

COMMON_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范金石廖贾夏"
    "韦傅付方白邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔汤康易乔赖文施洪辛柯庄温牛樊葛邢安齐伍庞颜倪聂章鲁"
    "岳翟殷詹申耿兰焦俞左柳甘祝包宁尚符舒阮纪梅童凌毕单季裴霍涂苗谷盛曲翁冉骆蓝路游靳欧管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤穆卓古吉"
    "缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂佟臧闵苟邬卞姬仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩佘池查麻苑迟邝封谈匡鞠"
    "惠荆乐冀郁胥南班储栗燕楚鄢劳谌奚皮粟冼蔺楼盘满闻厉伊仝区郜海阚花权强帅屠豆朴盖练廉禹井祖漆巴丰支卿狄计索宣晋芮扈晁阙浦戈伏"
    "鹿薄邸雍辜羊乌母裘亓修邰赫杭况那宿鲜印逯隆茹诸战慕危玉银亢嵇哈湛宾戎勾茅利呼居揭干但尉冶斯元束檀衣信展阴昝智幸奉植衡富尧闭萧"
    "高于任常向秋濮郦钮酆糜竺习邴贲郗钭宓蓬仰甫沃寿桓璩佴眭庾滑忻水凤云缐邝鄂訾麴敬苻藏咸莘逄蹇雒檀淦綦俸宦过承贝汲丘占"
)
# These are also everyday words, so they begin a name only where no better reading does.
RARE_SURNAMES = "和时成关应明全都平国相初门来原司师农阳位官经其化操山东步候刚从由於励谯能双生普代公容苍通别员充须终"
COMPOUND_SURNAMES = (
    "欧阳|司马|上官|诸葛|司徒|夏侯|皇甫|令狐|慕容|尉迟|东方|公孙|端木|长孙|宇文|轩辕|南宫|闻人|独孤|西门|申屠|澹台|呼延|赫连"
    "|濮阳|淳于|太史|钟离|司空|鲜于|万俟|第五|百里|东郭|拓跋|完颜|仲孙|宗政|公冶|闾丘|左丘|单于"
)
COMPOUND = re.compile(COMPOUND_SURNAMES)
TITLE = re.compile("(?:等?[两二三四五六七八九]位)?(?:先生|女士|同志)|小姐|博士|教授")
APPOINT = "聘任|聘请|聘用|改聘|续聘|选聘|选举|补选|增补|增选|改选|提名|推选|推举|推荐|任命|委任|委派"
DISMISS = "免去|免除|解聘|解除|罢免|撤销"
_BEFORE = f"{HEAD}|{APPOINT}|{DISMISS}|收到|接到|同意|接替|候选人"
EDGE = re.compile(
    rf"(?:^|\W|[\d]|{_BEFORE}|鉴于|由于|关于|批准|接受|获悉|得知|感谢|指定|决定|确定|授权|提议|公司|本行|股东|控制人|[董监]事会"
    r"|期间|[对向由经和及与因为了的日后前请中原系是现])\Z"
)
NEVER = re.compile(
    "先生|女士|[的了该各们]|公司|董事|监事|经理|[担兼]任|辞|职务|委员|人员|以[上下]|上述|两位|高管"
    f"|{APPOINT}|{DISMISS}|[收接]到|同意|决定"
)
FOREIGN = re.compile(r"(?:[A-Za-z][A-Za-z.'’-]{0,20}[ ·]?){1,5}\Z|[·•・‧][一-鿿·•・‧]{1,12}\Z")
_SURNAME = f"(?:{COMPOUND_SURNAMES}|[{COMMON_SURNAMES}])"
_AFTER = "的?(?:书面|辞)|因|由于|[提递]交|申请|提出|不再|为|[担出]任|先生|女士|同志|等?[两二三四五六七八九][位名人]"
# Without 先生 or 女士, only the words on both sides show a name.
BARE_LIST = re.compile(
    rf"(?:{_BEFORE}|^|[，。；\n])(?=((?:{_SURNAME}\w{{1,2}}?、){{0,12}}{_SURNAME}\w{{1,2}}?)"
    rf"(?P<then>{_AFTER}|的?(?:公司)?副?总?{HEAD}职务))"
)
NO_BARE_NAME = re.compile(
    "任[期职何命]|高级|管理|方[案式]|程序|符合|申请|连[续任]|常务|董秘|其|本人|期|时|项|等|已|将|于.*[日月]"
)


class Mention(NamedTuple):
    name: str
    start: int
    end: int
    title_end: int  # of 先生 or the like; `end` where there is none


def mentions_in(text: str, known: frozenset[str] = frozenset()) -> list[Mention]:
    """Every place where a person is named. `known` are names that are tagged already."""
    readings = [list(_readings(text, title.start())) for title in TITLE.finditer(text) if _is_address(text, title)]
    support = Counter(name for own in readings for name, clean in own if clean)
    names = set(known)
    for own in readings:
        if own and not any(name in known for name, _ in own):
            best = max((name for name, _ in own), key=lambda name: (_merit(name, support[name]), len(name)))
            if _merit(best, support[best]) > 1:
                names.add(best)
    for found in BARE_LIST.finditer(text):
        listed = found[1].split("、")
        if found[0].isalpha() or len(listed) > 1:
            names.update(
                name
                for name in listed
                if not (NEVER.search(name) or NO_BARE_NAME.match(name) or any(one in name for one in names))
                and not (name == listed[-1] and TITLE.match(found["then"]))
            )
    if not names:
        return []
    anyone = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return [
        Mention(found[1], *found.span(1), found.end()) for found in re.finditer(f"({anyone})(?:{TITLE.pattern})?", text)
    ]


def looks_like_a_name(name: str) -> bool:
    """Whether it is Latin, or a known surname and a given name. Where any other name begins is a guess."""
    return name.isascii() or bool(re.fullmatch(rf"{_SURNAME}\w\w?", name))


def _is_address(text: str, title: re.Match[str]) -> bool:
    """博士 and 教授 mostly stand in a biography, after a subject."""
    return title[0] not in ("博士", "教授") or bool(re.match(_AFTER, text[title.end() : title.end() + 4]))


def _readings(text: str, end: int) -> list[tuple[str, bool]]:
    """What the name that ends here could be, and whether a word is known to end just before it."""
    foreign = FOREIGN.search(text, max(end - 60, 0), end)
    if foreign and foreign[0][0].isascii():
        return [(foreign[0], True)]
    last = foreign.start() if foreign else end
    starts = (start for start in range(last - 2, max(last - 7, -1), -1) if text[start:last].isalpha())
    return [
        (text[start:end], bool(EDGE.search(text[max(start - 8, 0) : start])))
        for start in starts
        if not NEVER.search(text, start, end) and not text.endswith(("聘任", "担任"), 0, start + 1)
    ]


def _merit(name: str, clean_mentions: int) -> float:
    if COMPOUND.match(name) and 2 < len(name) < 5:
        look = 2.5
    elif len(name) > 3:  # a foreign name, or a wife's with both surnames
        look = 1 if not name.isalpha() or name.isascii() or {*name[:2]} <= {*COMMON_SURNAMES} - {*"向于任"} else -0.5
    else:
        look = 2 if name[0] in COMMON_SURNAMES else 0.9 if name[0] in RARE_SURNAMES else 0
    return look + 2 * clean_mentions
