"""Who issued an announcement, and what it is called, from its header or cover."""

import re
import unicodedata
from collections.abc import Sequence

from annotation.reading.page import Page
from annotation.sectioning.chapters_paragraphs import Paragraph, width_of
from annotation.text.chinese import simplified

_FRONT = 12  # pages; an annual report may give its stock code only in the company profile
_NAME = re.compile(
    r"(?!关于|關於|本公司)[\u4e00-\u9fffA-Za-z（）()·]{2,30}?(?:有限公司|有限责任公司|股份公司)"
    r"|[A-Z][\w&'.,() -]{2,70}? (?i:limited|ltd|inc|corporation|plc)\b\.?"
)
# These read a line in its plain forms, with half-width signs.
_LABEL = r"(?<![BH]股)(?<![BH] 股)(?:证 ?券|股 ?票|股份|公司|A ?股) ?(?:{})(?: ?\([ABH股/ ]+\))?[: ]*(?:A ?股[: ]*)?"
_CODE = re.compile(rf"(?:{_LABEL.format('代 ?[码号]')}|(?i:stock code)[: ]*)(\d{{4,6}})(?!\d)")
_SHORT_NAME = re.compile(
    rf"{_LABEL.format('简 ?称|(?<=股票|证券)名称')}(?<=[: ])([^\s:].{{1,19}}?)"
    r" *(?=[、,;/(]|(?:公 ?告|临时)? ?编 ?号|(?:证券|股票|公司|债券|转债|[ABH] ?股)(?:代码|简称)"
    r"| \S{2,}:| 临? ?20\d\d|$)"
)
_TWO_CODES = re.compile(r"\d{6} (?:[BH] ?股[: ]*)?\d{5}")
_OTHER_SHARE = re.compile(r" (?:\S{2,4}|\S \S) ?[BH] ?股?$")  # 证券简称：青岚陶瓷 青岚B
_FIELD = re.compile(r"(?:代 ?[码号]|简 ?称|编 ?号|(?i:stock code))(?:[（(][ABH股/ ]+[）)])? ?[：:]")
_HEADER = re.compile(rf"[\w ]{{2,8}}{_FIELD.pattern}")
_PROFILE_ROW = re.compile(
    r"A ?股 \S+交易所 (\S+(?: [A-Z])?) (\d{6})"
)  # Shanghai's form puts the labels in the row above
_DISCLAIMER = re.compile("保[证證]|[。：:]")


def issuer_of(pages: Sequence[Page]) -> tuple[str, dict[str, str]]:
    """The company's name, and its stock code and short name where they are printed."""
    front = [[line for line in page.lines if line.words] for page in pages[:_FRONT]]
    details: dict[str, str] = {}
    # Further down, a notice's prose may give another company's code.
    labelled = [line.text for lines in front for at, line in enumerate(lines) if at < 12 or line.role == "table"]
    for text in labelled:
        if found := _PROFILE_ROW.match(text):
            text = f"股票简称：{found[1]} 股票代码：{found[2]}"
        if _HEADER.match(simplified(text)) or not re.search("[。，“（]", text):
            details = _codes_in(unicodedata.normalize("NFKC", text)) | details
    # The title or cover; failing that, the signature.
    candidates = [line for lines in front[:2] for line in lines[:12]] + (pages[-1].lines[-6:] if pages else [])
    names = [found[0] for line in candidates if (found := _NAME.match(_closed_up(line.text)))]
    return (names[0] if names else details.get("short_name", "")), details


def _codes_in(line: str) -> dict[str, str]:
    details = {}
    if code := _CODE.search(simplified(line)):
        details["stock_code"] = code[1]
    if name := _SHORT_NAME.search(simplified(line)):
        printed = line[slice(*name.span(1))]
        details["short_name"] = (_OTHER_SHARE.sub("", printed) if _TWO_CODES.search(line) else printed).replace(" ", "")
    return details


def title_of(opening: Sequence[Paragraph]) -> list[int]:
    """Which of a document's first paragraphs make up its title."""
    title: list[int] = []
    for at, paragraph in enumerate(opening):
        if _FIELD.search(simplified(paragraph.text)) and not title:
            continue
        if (
            paragraph.table
            or paragraph.rows[0].page > opening[0].rows[0].page
            or width_of(paragraph.text) > 80
            or len(title) == 4
        ):
            break
        if _DISCLAIMER.search(paragraph.text) or (paragraph.text.endswith(".") and not _NAME.fullmatch(paragraph.text)):
            break
        title.append(at)
    return title


def _closed_up(text: str) -> str:
    """Covers space their Chinese out."""
    return re.sub(r"(?<=[^\x00-\x7f]) | (?=[^\x00-\x7f])", "", text)
