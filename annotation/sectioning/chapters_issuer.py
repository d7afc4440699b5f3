"""Who issued an announcement, and what it is called, from its header or cover."""

import re
from collections.abc import Sequence

from annotation.reading.page import Page
from annotation.sectioning.chapters_paragraphs import Paragraph, width_of

_FRONT = 12  # pages; an annual report may give its stock code only in the company profile
_NAME = re.compile(
    r"(?!关于|本公司)[\u4e00-\u9fffA-Za-z（）()·]{2,30}?(?:有限公司|有限责任公司|股份公司)"
    r"|[A-Z][\w&'.,() -]{2,70}? (?i:limited|ltd|inc|corporation|plc)\b\.?"
)
_CODE = re.compile(r"(?:(?:证券|股票|公司|A ?股) ?代 ?码|(?i:stock code))(?:[（(]A ?股[）)])?[：: ]*(\d{4,6})(?!\d)")
_SHORT_NAME = re.compile(
    r"(?:证券|股票|公司|A ?股) ?简 ?称(?:[（(]A ?股[）)])?[：: ]+(\S.{1,15}?)"
    r" *(?=[、，,；;/（(]|(?:公告|临时)?编号|(?:证券|股票|公司|债券|转债|[ABH] ?股)(?:代码|简称)| \S{2,}[：:]|$)"
)
_FIELD = re.compile(r"(?:代 ?码|简 ?称|编 ?号|(?i:stock code)) ?[：:]")
_PROFILE_ROW = re.compile(
    r"A ?股 \S+交易所 (\S+(?: [A-Z])?) (\d{6})"
)  # Shanghai's form puts the labels in the row above
_DISCLAIMER = re.compile("保证|[。：:]")


def issuer_of(pages: Sequence[Page]) -> tuple[str, dict[str, str]]:
    """The company's name, and its stock code and short name where they are printed."""
    front = [[line for line in page.lines if line.words] for page in pages[:_FRONT]]
    details: dict[str, str] = {}
    # Further down, a notice's prose may give another company's code.
    labelled = [line.text for lines in front for at, line in enumerate(lines) if at < 12 or line.role == "table"]
    for text in labelled:
        if found := _PROFILE_ROW.match(text):
            text = f"股票简称：{found[1]} 股票代码：{found[2]}"
        if _CODE.match(text) or _SHORT_NAME.match(text) or not re.search("[。，“（]", text):
            for key, pattern in (("stock_code", _CODE), ("short_name", _SHORT_NAME)):
                if found := pattern.search(text):
                    details.setdefault(key, found[1].replace(" ", "") if key == "short_name" else found[1])
    # The title or cover; failing that, the signature.
    candidates = [line for lines in front[:2] for line in lines[:12]] + (pages[-1].lines[-6:] if pages else [])
    names = [found[0] for line in candidates if (found := _NAME.match(_closed_up(line.text)))]
    return (names[0] if names else details.get("short_name", "")), details


def title_of(opening: Sequence[Paragraph]) -> list[int]:
    """Which of a document's first paragraphs make up its title."""
    title: list[int] = []
    for at, paragraph in enumerate(opening):
        if _FIELD.search(paragraph.text) and not title:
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
