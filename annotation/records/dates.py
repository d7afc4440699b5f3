"""Printed dates, kept as precise as they are printed ("1949", "1951-03", "1947-03-28"), and durations in years."""

import datetime
import re
import unicodedata

from annotation.records.words import chinese_number, fold, misspelt, spelt_number

LONGEST = 60  # characters
YEARS = range(1200, 2200)
MONTH_NAMES = {
    "fr": "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "de": "januar februar marz april mai juni juli august september oktober november dezember",
    "en": "january february march april may june july august september october november december",
}
MONTHS = {language: {name: n for n, name in enumerate(names.split(), 1)} for language, names in MONTH_NAMES.items()}
ANY_MONTH = {name: number for months in MONTHS.values() for name, number in months.items()}
ANY_MONTH |= {
    "janner": 1,
    "feber": 2,
    "maerz": 3,
    "mrz": 3,
    "sptbr": 9,
    "septbr": 9,
    "oktbr": 10,
    "novbr": 11,
    "dezbr": 12,
    "mch": 3,
    "jany": 1,
    "feby": 2,
    "xbre": 12,
}

AT_FOUNDING = re.compile(
    r"(?:des|a)?l?.?ori?g[il]n(?:e|airement|al|ally)|urspr\w*|anfangl\w*|anfangs|initial(?:ement|ly)"
    r"|(?:ala|lorsdela)(?:constitution|creation|fondation)|bei(?:der)?grundung|at(?:incorporation|organi[sz]ation)"
)
SAME_YEAR = re.compile(r"(?:la|en|im|in|inthe|the)?(?:memeannee|(?:dem)?(?:selben|gleichen)jahre?|sameyear)|同年")
AT_PRESENT = re.compile(
    r"actuel(?:lement)?|aujourdhui|jetzt|jetzig\w*|heute|derzeit|z(?:ur)?z(?:ei)?t|now|(?:at)?present|目前"
)
UNLIMITED = re.compile(
    r"illimit|indetermin|unbe(?:schrankt|stimmt|grenzt|fristet)|perpetu|unlimited|indefinite|长期|永久"
)

LEAD = re.compile(
    r"(?i)^(?:(?:en|le|du|au|de|dès|fin|début|courant|depuis|printemps|été|automne|am|im|vom|ab|seit|per|ende|anfang"
    r"|mitte|jahre?|frühjahr|sommer|herbst|on|in|the|of|end|early|late|spring|summer|autumn)\s+|v\.\s*)+"
)
TRAIL = re.compile(r"(?<=\d)(?:\s*à|\s+[a-zà-ÿ]{2,5})?[\s.,;:)*•'\"»-]*$")
LAST_YEAR = re.compile(r"(.*?)(?<!\d)([12Il](?:[ ']?\d){3})", re.ASCII)
YEAR_FIRST = re.compile(r"(\d{4}) ?([-/.]) ?(\d\d?) ?\2 ?(\d\d?)|(\d{4})-(0\d)")
IN_FIGURES = re.compile(r"(?:(\d\d?)(?:er)?( ?\.\.? ?[/'+J|l,]? ?| ?[-/] ?| ))?(\d\d?|[IVX]{1,4})( ?[-./,] ?| )")
MONTH_FIRST = re.compile(r"(\D{3,}?) ?(\d\d?) ?(?:st|nd|rd|th|d)?[ ,.]+")
DAY = re.compile(r"(\d\d?|[1-3] \d) ?(?:\.|st|nd|rd|th|d|ten)?(?: day)?(?: of)?")
# The raised "er" of "1er" defeats the OCR, which also reads its 1 as a letter.
FIRST_DAY = re.compile(
    r"(?!1 ?[OolISBZG]\W*$)(?i:premier|1 ?\D{1,3}|[iltz] ?[^\w\s]?(?:e[^\d\s]?|[^\d\s]?r)\W{0,2}|[il][.,]*|pr)"
)
LOST_DAY = re.compile(r"(?:In |(?:le )?[.,*•] )[^\W\d]{3}")  # what is left of a day, before its month
CHINESE = re.compile(r"(\w{4})年(?:度|末|底|初|(\w{1,2})月(?:份|末|底|(\w{1,3})[日号])?)?")
AROUND_DURATION = re.compile(r"(?i)^(?:(?:une )?durée de |pour |auf |for )| (?:entières?|consécuti\w+|et consécuti\w+)")
YEARS_AND_MONTHS = re.compile(
    r"(?:(.+?)(?: et | und | and |,? |(?<=年)零?))??([^\W年]+?) ?(?:mois|Monaten?|months?|个月)\W*"
)
YEAR_WORDS = dict.fromkeys(("an", "ans", "annee", "annees", "jahr", "jahre", "jahren", "year", "years", "yrs", "年"), 1)


def read_date(printed: str, language: str, edition: int | None) -> str | None:
    if len(printed) > LONGEST:
        return None
    text = " ".join(unicodedata.normalize("NFKC", printed).replace("’", "'").split())
    if "年" in text:
        return _chinese(text)
    if language == "fr" and LOST_DAY.match(text):
        return None
    text = LEAD.sub("", TRAIL.sub("", text)).lstrip("('\"« ")
    if parts := YEAR_FIRST.fullmatch(text):
        return _iso(*(int(part) for part in parts.group(1, 3, 4, 5, 6) if part))
    parts = LAST_YEAR.fullmatch(text)
    if not parts:
        return None
    rest, year = parts[1], int(re.sub("[ ']", "", re.sub("[Il]", "1", parts[2])))
    if not fold(rest):
        return _iso(year)
    if figures := IN_FIGURES.fullmatch(rest):
        return _in_figures(figures, year, language, edition)
    return _with_month_name(rest, year, language)


def _iso(year: int, month: int | None = None, day: int | None = None) -> str | None:
    if year not in YEARS:
        return None
    try:
        whole = datetime.date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return whole[: 4 if month is None else 7 if day is None else 10]


def _in_figures(figures: re.Match[str], year: int, language: str, edition: int | None) -> str | None:
    printed_day, between, printed_month, after = figures.groups()
    romans = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]
    month = (
        int(printed_month)
        if printed_month.isdigit()
        else romans.index(printed_month) + 1
        if printed_month in romans
        else 0
    )
    if not printed_day:
        return _iso(year, month) if after.strip() in ("/", "-") else None  # in "3. 1899" the day may be lost
    day = int(printed_day)
    if language == "en" and day != month:
        # American books print the month first, British ones the day.
        return None if max(day, month) <= 12 else _iso(year, min(day, month), max(day, month))
    if (edition or 9999) < 1925 and (between, after) == (".", ". ") and month > 10:
        return None  # these books print "9./1. 1901", and the OCR often reads the stroke as a 1
    return _iso(year, month, day)


def _with_month_name(rest: str, year: int, language: str) -> str | None:
    if parts := MONTH_FIRST.fullmatch(rest):
        month = _month(parts[1], language, tolerant=False) or _month(parts[1], language, tolerant=True)
        return _iso(year, month, int(parts[2])) if month and language in ("en", "") else None
    cuts = [0, *(gap.end() for gap in re.finditer(r"[\s.,'-]+|(?<=\d)(?=[^\W\d])", rest))]
    for tolerant in (False, True):
        for cut in cuts:
            day = rest[:cut].strip()
            if rest[cut : cut + 1].isdigit() or not (month := _month(rest[cut:], language, tolerant)):
                continue
            if not day:
                return _iso(year, month)
            if number := DAY.fullmatch(day):
                return _iso(year, month, int(number[1].replace(" ", "")))
            if FIRST_DAY.fullmatch(day) and (language in ("fr", "") or day[0] in "1Il"):
                return _iso(year, month, 1)
            if not tolerant:
                return None
    return None


def _month(printed: str, language: str, tolerant: bool) -> int | None:
    word = fold(printed)
    if len(word) < 3:
        return None
    months = {number for name, number in ANY_MONTH.items() if name.startswith(word)}
    if tolerant and not months:
        return misspelt(word, MONTHS.get(language, ANY_MONTH))
    return months.pop() if len(months) == 1 else None


def _chinese(text: str) -> str | None:
    parts = CHINESE.fullmatch(fold(re.sub("[○OoΟО]", "〇", text)))
    if not parts:
        return None
    numbers = [int(part) if part.isdecimal() else chinese_number(part) for part in parts.groups() if part]
    return _iso(*(number or 0 for number in numbers))


def read_duration(printed: str, language: str) -> str | None:
    """In years. Months count only where they make a whole number of quarters, which a decimal holds exactly."""
    if len(printed) > LONGEST:
        return None
    text = AROUND_DURATION.sub("", " ".join(unicodedata.normalize("NFKC", printed).split()))
    parts = YEARS_AND_MONTHS.fullmatch(text)
    years, months = parts.groups() if parts else (text, None)
    whole = _years(years, language) if years else 0
    extra = _small_number(months, language) if months else 0
    if whole is None or extra is None or extra % 3 or not whole + extra:
        return None
    return f"{whole + extra / 12:g}"


def _small_number(text: str, language: str) -> int | None:
    if re.fullmatch(r"[1-9](?: ?\d){0,2}", text, re.ASCII):
        return int(text.replace(" ", ""))
    number = None if any(map(str.isdigit, text)) else spelt_number(text, language)
    return number if number and number < 1000 else None


def _years(text: str, language: str) -> int | None:
    if figures := re.fullmatch(r"(\d[\d ]*)(\D*)", text):
        number, unit = figures[1].strip(), fold(figures[2])
        known = not unit or unit in YEAR_WORDS or (len(unit) >= 3 and misspelt(unit, YEAR_WORDS))
        if unit[1:] in YEAR_WORDS and unit not in YEAR_WORDS:
            return None  # in "9g ans" the stray letter is a digit
    else:
        number, _, unit = text.replace("年", " 年").rstrip(".,; ").rpartition(" ")
        known = fold(unit) in YEAR_WORDS
    return _small_number(number.strip(), language) if known else None


def earlier(one: str, other: str) -> bool:
    """Whether `one` is certainly before `other`: "1951" is not before "1951-03"."""
    return one < other and not other.startswith(one)
