"""What the readers of amounts, dates and currencies share: folding, and numbers written out."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

NOT_KEPT = re.compile(r"[^\w$£¥€₣]|_")
CHINESE_NUMERAL = re.compile("[〇○零一二两三四五六七八九十百千万亿壹贰叁肆伍陆柒捌玖拾佰仟]+")


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """Keep only letters, digits and currency signs, so that "Mil- lions" and "D.M." match "millions" and "dm"."""
    return NOT_KEPT.sub("", unicodedata.normalize("NFKD", text.casefold()))


def misspelt(word: str, known: Mapping[str, int]) -> int | None:
    """What a word with a slip of the OCR stands for, provided that only one meaning is nearest."""
    from rapidfuzz.distance import OSA

    if "rn" in word and (mended := word.replace("rn", "m")) in known:
        return known[mended]
    allowed = 2 if len(word) >= 7 else 1
    distances = {name: OSA.distance(word, name, score_cutoff=allowed) for name in known}
    least = min(distances.values(), default=allowed + 1)
    meanings = {known[name] for name, distance in distances.items() if distance == least}
    return meanings.pop() if least <= allowed and len(meanings) == 1 else None


def chinese_number(text: str) -> int | None:
    if not CHINESE_NUMERAL.fullmatch(text):
        return None
    from cn2an import cn2an

    try:
        return int(cn2an(re.sub("[〇○]", "零", text), "normal"))
    except (ValueError, KeyError):
        return None


def spelt_number(text: str, language: str) -> int | None:
    """Read "quatre-vingt-dix-neuf", "fünfzig" or "三十"."""
    if CHINESE_NUMERAL.fullmatch(text):
        return chinese_number(text)
    from text_to_num import text2num

    text = re.sub(r"^eine[rn]?\b", "ein", text.lower())
    for candidate in [language] if language in ("fr", "de", "en") else ["fr", "de", "en"]:
        try:
            return text2num(text, candidate) or None  # a lone "O" is noise, not zero
        except ValueError:
            continue
    return None
