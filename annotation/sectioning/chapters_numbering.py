"""The numbers that open headings and list items: 第一节, 一、, （一）, 1., （1）, 2.3, IV., Chapter 4."""

import re
from typing import NamedTuple


class Marker(NamedTuple):
    style: str
    rank: int  # the customary order of styles, from the outermost
    number: int
    title: str  # what follows the number


_HAN = "[一二三四五六七八九十百零〇]{1,5}"
_STOP = r"\s*[、.．]"
_UNIT = r"(?![\d.%％]|\s*(?:[元万亿倍股吨米]|个月|个百分点))"  # 1.9元 is an amount
_ROMAN = "(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})"
_NAMED = rf"\s+(\d{{1,3}}|{_ROMAN})[A-C]?(?:\s*[.:–—-]\s*|\s+(?=[A-ZÀ-Þ])|$)"
_STYLES = [
    (style, rank, re.compile(pattern))
    for style, rank, pattern in (
        ("第一部分", 0, rf"第\s*({_HAN}|\d{{1,2}})\s*(?:部分|篇)[、:：]?"),
        ("Part", 0, rf"(?i:part|partie|teil){_NAMED}"),
        ("第一章", 1, rf"第\s*({_HAN}|\d{{1,2}})\s*章[、:：]?"),
        ("Chapter", 1, rf"(?i:chapter|chapitre|kapitel){_NAMED}"),
        ("第一节", 2, rf"第\s*({_HAN}|\d{{1,2}})\s*[节節][、:：]?"),
        ("Section", 2, rf"(?i:section|item|abschnitt){_NAMED}"),
        ("§", 2, r"§\s*(\d{1,2})(?![\d.])"),
        ("一、", 3, rf"({_HAN})(?:{_STOP}|\s(?=\S\S))"),
        ("I.", 3, rf"({_ROMAN})(?:\.\s|、)"),
        ("（一）", 4, rf"[(（]\s*({_HAN})\s*[)）](?:{_STOP})?"),
        ("Note", 5, r"(?:注释|附注|Note|NOTE)\s*(\d{1,3})\s*[、.．:：–—-]"),
        ("1.1.1.1", 8, rf"(?:\d{{1,2}}\.){{3}}([1-9]\d?)\.?{_UNIT}"),
        ("1.1.1", 7, rf"(?:\d{{1,2}}\.){{2}}([1-9]\d?)\.?{_UNIT}"),
        ("1.1", 6, rf"[1-9]\d?\.([1-9]\d?)[.、]?{_UNIT}(?!\s*[a-z])"),
        ("1.", 5, r"([1-9]\d{0,2})\s*(?:、|[.．](?=\D|(?:19|20)\d\d\s*年))"),
        ("1", 5, r"([1-9]\d?)\s+(?=[A-ZÀ-Þ]|(?![年月日个名元万亿股])[\u4e00-\u9fff])"),
        ("（1）", 9, rf"[(（]\s*([1-9]\d?)\s*[)）](?:{_STOP})?"),
        ("1）", 10, rf"([1-9]\d?)[)）](?:{_STOP})?"),
        ("①", 11, "([①-⑳])"),
        ("A.", 12, r"([A-H])(?:\.\s|[、．]|\.(?=[\u4e00-\u9fff]))"),
        ("(a)", 13, r"[(（]?([a-h])[)）]"),
    )
]
CHAPTER_RANK = 2  # up to here, the number itself says that it opens a chapter


def marker_of(text: str) -> Marker | None:
    for style, rank, pattern in _STYLES:
        if found := pattern.match(text):
            return Marker(style, rank, _value(found[1]), text[found.end() :].strip())
    return None


def _value(printed: str) -> int:
    if printed.isdecimal():
        return int(printed)
    if "①" <= printed <= "⑳":
        return ord(printed) - ord("①") + 1
    if printed[0] in "IVX":
        values = [{"I": 1, "V": 5, "X": 10}[letter] for letter in printed]
        return sum(-value if value < max(values[at:]) else value for at, value in enumerate(values))
    if printed.isascii():
        return ord(printed.lower()) - ord("a") + 1
    total = digit = 0
    for character in printed:
        if character in "十百":
            total, digit = total + (digit or 1) * (10 if character == "十" else 100), 0
        else:
            digit = "一二三四五六七八九".find(character) + 1
    return total + digit
