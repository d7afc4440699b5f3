"""Printed amounts and counts as exact decimals. Whatever could be read in two ways gives no value."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct

from annotation.records.currencies import Currencies
from annotation.records.words import CHINESE_NUMERAL, chinese_number, fold, misspelt, spelt_number

LONGEST = 80  # characters; no amount is printed longer
MOST_DIGITS = 24  # keeps sums within the 28 digits to which Decimal is exact
LONG_SCALES = {
    **dict.fromkeys(("million", "millions", "millionen"), 6),
    **dict.fromkeys(("milliard", "milliards", "milliarde", "milliarden"), 9),
}
SCALES = {  # word → power of ten
    **LONG_SCALES,
    **dict.fromkeys(("mille", "millier", "milliers", "tausend", "tsd", "thousand", "thousands", "千"), 3),
    **dict.fromkeys(("mio", "mill", "mln", "mn", "百万"), 6),
    **dict.fromkeys(("mrd", "md", "mds", "mia", "milld", "bn"), 9),
    **{"万": 4, "萬": 4, "十万": 5, "千万": 7, "亿": 8, "億": 8, "万亿": 12},
}
BILLION = {"en": 9, "de": 12}
THOUSANDS_OF = {"tdm": "dm", "trm": "rm", "teur": "eur"}
FILLERS = ("", "de", "d", "of", "et", "und", "整")
COUNTED = re.compile(
    r"(?i)\s*(actions?|parts?|titres?|voix|st(ü|ue)ck|aktien?|kuxen?|stimmen?|shares?|shs|votes?|股|名|人)\W*$"
)

PLAIN = re.compile(r"[1-9]\d{0,17}|[1-9]\d{0,2}(?:(?:\.\d{3}){2,5}|(?: \d{3}){1,5})", re.ASCII)
NO_CENTS = re.compile(r"(?<=\d)\s?[.,]?\s?[-–—―−=_]+[.,]?(?=\s*[^\d\s]|\s*$)")
# A speck or a dash for one point of several: "72-000.000". On its own, a dash makes a range.
SPECK = r"(?:\.\.|[•·:]|-(?=0))"
BLOTTED_POINT = re.compile(rf"(?<=\d){SPECK}(?=\d{{3}}\.\d{{3}})|(?<=\.\d{{3}}){SPECK}(?=\d{{3}})")
FRACTIONS = {"½": "5", "1/2": "5", "¼": "25", "1/4": "25", "¾": "75", "3/4": "75"}
FRACTION = re.compile(r"(?<![\d.,])(\d{1,3})(?: ?([½¼¾])| (1/2|1/4|3/4))(?!\d)")
HALF_AFTER = re.compile(r"(?<![\d.,])(\d{1,3}) (milli\w+) (?:et demi|1/2|½)(?!\d)")
CENTIMES = re.compile(r"(\d) ?(fr\.?|francs?|F|NF) (\d\d)$")
CHINESE_DECIMAL = re.compile("([零一二两三四五六七八九十百千]+)点([零一二三四五六七八九]+)")
FIGURES = re.compile(r"([0-9](?:[0-9 .,']*[0-9])?)")
PIECE = re.compile(r"[A-Za-zÀ-ÿ]+|\S")
MISREAD_MARK = re.compile(r"31\.(?: |(?=[1-9]\d{3}))(?=[1-9])")
MISREAD_ONE = re.compile(r"^[Il] (?=[Mm]il)")
SIGN = re.compile(r"[-−]\s?(?=\d)")


class Amount(Struct, frozen=True, gc=False):
    number: Decimal
    unit: str = ""  # the currency's form, where it is printed within the amount
    scaled: bool = False  # printed with a word such as "millions"


def plain(number: Decimal) -> str:
    """Without exponent, separators or trailing zeros."""
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def read_amount(printed: str, language: str, currencies: Currencies, stated_scale: bool = False) -> Amount | None:
    """`stated_scale` says that a scale applies from outside the text, which makes "1,250" a decimal in French."""
    if PLAIN.fullmatch(printed):
        return Amount(Decimal(printed.replace(".", "").replace(" ", "")))
    if len(printed) > LONGEST or re.search("[²³¹°%]", printed):
        return None
    mark = "." if language in ("en", "zh") else ","
    text = HALF_AFTER.sub(r"\1½ \2", printed)
    text = FRACTION.sub(lambda half: half[1] + mark + FRACTIONS[half[2] or half[3]], text)
    text = CHINESE_DECIMAL.sub(_chinese_decimal, CENTIMES.sub(r"\1,\3 \2", text))
    text = " ".join(unicodedata.normalize("NFKC", re.sub("[’‘`´]", "'", text)).split())
    text = MISREAD_ONE.sub("1 ", NO_CENTS.sub(" ", BLOTTED_POINT.sub(".", text)))
    if language == "de" and (misread := MISREAD_MARK.match(text)):
        text = "M. " + text[misread.end() :]
    negative = SIGN.match(text)
    before, *rest = FIGURES.split(text)
    amount = (
        _in_figures(before, rest, language, currencies, stated_scale) if rest else _in_words(text, language, currencies)
    )
    if amount is None or len(plain(amount.number)) > MOST_DIGITS:
        return None
    if language == "fr" and amount.unit == "m" and not amount.scaled and not fold(before):
        return None  # "1.400 M." may be millions or marks
    return Amount(-amount.number, amount.unit, amount.scaled) if negative else amount


def _chinese_decimal(parts: re.Match[str]) -> str:
    whole = chinese_number(parts[1])
    return parts[0] if whole is None else f"{whole}." + "".join(str(chinese_number(digit)) for digit in parts[2])


def read_count(printed: str, language: str, currencies: Currencies) -> Decimal | None:
    amount = read_amount(COUNTED.sub("", printed), language, currencies)
    if amount is None or amount.unit or amount.number < 0 or amount.number != amount.number.to_integral_value():
        return None
    return amount.number


@lru_cache(maxsize=4096)
def scale_and_unit(words: str, language: str, currencies: Currencies) -> tuple[int, str] | None:
    """Read what stands beside figures, such as "mil- lions de fr.", as a power of ten and a currency's form."""
    pieces = PIECE.findall(words)
    for tolerant in (False, True):
        for cut in range(len(pieces) + 1):
            power = _power(fold("".join(pieces[:cut])), language, tolerant)
            if power is None:
                continue
            after = [piece for piece in map(fold, pieces[cut:]) if piece]
            unit = "".join(after[1:] if after and after[0] in FILLERS else after).removesuffix("整")
            if unit in THOUSANDS_OF and not power:
                return 3, THOUSANDS_OF[unit]
            if not unit or unit in currencies.by_form:
                return power, unit
    return None


def _power(word: str, language: str, tolerant: bool) -> int | None:
    if tolerant:
        # A stray letter before the word is a misread digit ("1.35O millions"), and a billion is no slip for a million.
        if len(word) < 6 or "mil" in word[1:5] or word[0] == "b" or word in SCALES:
            return None
        return misspelt(word, LONG_SCALES)
    if word in ("billion", "billions", "billionen"):
        return BILLION.get(language or ("de" if word == "billionen" else "en"))
    return SCALES.get(word) if word else 0


def _in_figures(before: str, rest: list[str], language: str, currencies: Currencies, stated: bool) -> Amount | None:
    """Add up "6 milliards 100 millions". `rest` holds figures and the words after them in turn."""
    lead = scale_and_unit(before, language, currencies)
    if lead is None or before.strip() in (".", ","):  # the digits before the separator are lost
        return None
    unit, total, room = lead[1], Decimal(0), None
    for place in range(0, len(rest), 2):
        figures, words = rest[place : place + 2]
        last = place + 2 == len(rest)
        tail = (
            (6, "") if unit and language == "en" and fold(words) == "m" else scale_and_unit(words, language, currencies)
        )
        if tail is None or (tail[0] and lead[0]) or (not last and (tail[1] or not tail[0])):
            return None
        if unit and tail[1] and currencies.by_form[unit].units[0] != currencies.by_form[tail[1]].units[0]:
            return None
        power, unit = tail[0] or lead[0], unit or tail[1]
        number = _number(figures, language or _language_of(words), scaled=bool(power) or stated)
        if number is None:
            return None
        number = number.scaleb(power)
        # "1 million 500" may mean 1,000,500 or 1,500,000.
        if room is not None and (number >= room or (not power and number < 1000)):
            return None
        total, room = total + number, Decimal(1).scaleb(power)
    return Amount(total, unit, scaled=len(rest) > 2 or bool(power))


def _language_of(words: str) -> str:
    word = fold(words)
    if not word.isascii():
        return "zh"
    return "fr" if re.match("mil+(ions|iard|ionen)|mio|mrd", word) else ""


def _number(figures: str, language: str, scaled: bool) -> Decimal | None:
    whole, fraction = figures, ""
    if parts := re.fullmatch(r"(.*\d) ?([.,]) ?(\d+)", figures):
        head, mark, tail = parts.groups()
        decimal_mark = {"en": ".", "zh": ".", "": ""}.get(language, ",")
        if mark in head:
            is_decimal = False
        elif len(tail) <= 2:
            # German books used both marks. Elsewhere the other one is a thousands separator that has lost a digit.
            if mark != decimal_mark and (language in ("en", "zh") or (language == "fr" and not scaled)):
                return None
            is_decimal = " " not in figures[len(head) :] or mark == decimal_mark == ","
        elif head == "0" or (mark == decimal_mark and scaled) or (language == "zh" and mark == "."):
            is_decimal = True
        elif mark == decimal_mark or (scaled and not language):
            return None  # three decimals, or the OCR took one separator for the other
        else:
            is_decimal = False
        if is_decimal:
            whole, fraction = head, tail
    digits = _grouped(whole, language)
    return None if digits is None else Decimal(f"{digits}.{fraction or 0}")


def _grouped(whole: str, language: str) -> str | None:
    """The digits, if the separators stand where thousands do. A misplaced one betrays a lost or an added digit."""
    if whole[0] == "0" and whole != "0":
        return None
    # Continental books of the time set four figures solid, also before a separator: "7500 000".
    first = r"\d{1,3}" if language in ("en", "zh") else r"\d{1,4}"
    unspaced = whole.replace(" ", "")
    if (
        whole.isdigit()
        or re.fullmatch(first + r"(?:(?: ?[.,'] ?| )\d{3})+", whole)
        or re.fullmatch(r"\d{1,3}(?:[.,]\d{3})+", unspaced)  # a stray space between well-placed separators
        or re.fullmatch(r"\d{1,3}[ .']\d{6}", whole)
    ):
        return re.sub(r"\D", "", whole)
    return None


def _in_words(text: str, language: str, currencies: Currencies) -> Amount | None:
    if numeral := CHINESE_NUMERAL.search(text):
        around = [scale_and_unit(words, "zh", currencies) for words in (text[: numeral.start()], text[numeral.end() :])]
        number = chinese_number(numeral[0])
        if number is None or None in around:
            return None
        return Amount(Decimal(number), next((side[1] for side in around if side and side[1]), ""), scaled=True)
    words = text.rstrip(". ").split()
    if not words or fold(words[0]) in SCALES.keys() - {"mille", "tausend"}:  # "millions" whose figures are lost
        return None
    for cut in range(len(words), 0, -1):
        tail = scale_and_unit(" ".join(words[cut:]), language, currencies)
        if tail and (number := spelt_number(" ".join(words[:cut]), language)):
            return Amount(Decimal(number).scaleb(tail[0]), tail[1], scaled=True)
    return None
