"""A firm's name and town, out of the lines printed above its entry."""

import re
from itertools import pairwise

from annotation.sectioning.flow import Flow

LEGAL_FORM = re.compile(
    r"(?:m\. ?b\. ?H|mbH|\b[AK]\.? ?-? ?G|\b(?:Akt|Kom+(?:and)?)\.?-Ges|\bGes|\bC(?:o|ie|omp)|\bNa?chf(?:l?g)?"
    r"|\b[oO]\. ?H\.?(?: ?G)?|\bS\. ?A|\b(?:Inc|Ltd|Corp|jun|jr|sen|Wwe|vorm|Gebr|Ing|Inh))\b\.?"
)
TRADE = re.compile(
    r"(?i)fabrik|werke?\b|gesellschaft|maschinen|gie(?:ß|ss)erei|\w{4}bau\b|\bbau\b|anstalt|industrie\b|büro\b|werkst|&|söhne"
)
STREET = re.compile(
    r"(?i)str\b|(?<!d\. wein)(?<!d\. berg)stra(?:ß|ss|b)e|industriegel"
    r"|(?:weg|platz|allee|gasse|damm|ufer|chaussee|ring|markt|graben|tor|wall)\b\.? ?\d"
    r"|(?:weg|platz|allee|gasse|ufer|chaussee)\b|post(?:schlie(?:ß|ss))?fach|schließfach|^(?:am|an der|im|auf de[mr]) "
)
FOREIGN_STREET = re.compile(
    r"(?i)\b(?:rue|avenue|av|boulevard|bd|place|quai|faubourg|ch|chemin|route|cours|square|impasse|allée|immeuble"
    r"|street|ave|road|broadway|bldg|building)\b|\w St$"
)
QUALIFIER = re.compile(r"\(|(?:b\.|bei|i\.|a\.|Post:?|Kr\.|Krs\.|Kreis|Bez\.|über|Station|Amt) |[NSOWC]{1,2}\.? ?\d")
DISTRICT = re.compile(
    r"(?:[ -]+[NSOWCA08]{1,2}\.?)?[ -]*(?<![NS])\d{1,3}(?: [NSOW0]{1,2})?\.?$|(?<!\.)[ -](?:[NSOWCA]|[NS][OW0])\.?$"
)
ABBREVIATED = re.compile(r"(?:\b\w{1,2}|(?:\bi\. |/)\w{1,6}|\b(?:CORP|INC|LTD|ASSN|CIE|Liqu?))\.$")
PART = re.compile(r"[,;](?![^(]*\)) ?(?!$)")
SEATED = re.compile(r",? (?:(?:mit )?Sitz(?: in|:)?|in|zu) (?=[A-ZÄÖÜ])(?!Liq|Konk|Abwickl)")


def tidy(name: str) -> str:
    """Without the punctuation that joins it to what follows. An abbreviation keeps its full stop."""
    bare = name.strip(" ,;:*†|_—–")
    if name.rstrip().endswith((",", ":")) or ABBREVIATED.search(bare) or LEGAL_FORM.search(bare[-12:]):
        return bare
    return bare.removesuffix(".")


def names_a_firm(text: str) -> bool:
    return bool(LEGAL_FORM.search(text) or TRADE.search(text))


def is_firm_line(text: str) -> bool:
    """A firm's name, perhaps with its seat, and no sentence: its only small words are short ones."""
    if len(text) > 120 or not re.match(r"\W{0,2}[A-ZÀ-Þ]", text) or re.search(r"[:;]|\d{4}|\b[a-zäöü]{5}", text):
        return False
    return names_a_firm(text) or bool(SEATED.search(text))


def address_start(title: Flow) -> int:
    """Where the address begins in a title; its length where it has none."""
    text = title.text
    found = _address_line(title) or _address_after_comma(text)
    for seated in SEATED.finditer(text):
        if seated.start() >= found - 2 and seated.start() > 0 and "Sitz" not in seated[0]:
            break
        if seated.start() <= found and not names_a_firm(text[seated.end() : found]):
            return seated.end()
    return found


def _address_line(title: Flow) -> int | None:
    """The start of the line that begins with the town."""
    starts = [start for start in title.starts[1:] if title.text[start - 1] == " "]
    lines = [title.text[start:end].strip() for start, end in pairwise([0, *starts, len(title.text)])]
    for at in range(len(starts), 0, -1):
        first = PART.split(lines[at])[0]
        # "Abgunst 24" alone on the last line is a street if a town's line stands above it.
        lone = at > 1 and first == lines[at] and re.search(r"\d", first) and not names_a_firm(lines[at - 1])
        if not (
            STREET.search(first) or QUALIFIER.match(first) or ":" in first or (lone and lines[at - 1].endswith(","))
        ):
            return None if names_a_firm(first) else starts[at - 1]
    return None


def _address_after_comma(text: str) -> int:
    """The town is the last part that is neither a street nor a part of the name."""
    starts = [comma.end() for comma in PART.finditer(text)]
    found = len(text)
    for start, end in reversed(list(pairwise([*starts, len(text)]))):
        part = text[start:end].strip(" ,")
        if not part or (names_a_firm(part) and not STREET.search(part)):
            break
        found = start
        if not (STREET.search(part) or QUALIFIER.match(part) or (end == len(text) and re.search(r"\d", part))):
            break
    return found


def name_before(text: str, start: int) -> str:
    seated = [match.start() for match in SEATED.finditer(text) if match.end() == start]
    return tidy(text[: seated[0] if seated else start])


def town_of(title: Flow, start: int) -> str:
    line_ends = [offset for offset in title.starts if offset > start and title.text[offset - 1] == " "]
    end = next((offset for offset in line_ends if not QUALIFIER.match(title.text, offset)), len(title.text))
    town, *street = PART.split(title.text[start:end].strip())
    if STREET.search(town) and re.search(r"\d", town):
        return ""
    return tidy(DISTRICT.sub("", town.rstrip(",")) + ("," if street or town.endswith(",") else ""))


def town_in(address: str) -> str:
    """The town in a section such as "12, rue Haute, Lille (Nord). Tél. 52" or "40 Main St., Dayton, O.", if any."""
    for part in PART.split(re.split(r"(?i)\. ?t[eéè][l!1]|(?<=[a-z)]{4})\. [A-Z]", address[:200])[0]):
        town = re.sub(r" ?\( ?[\dIl][^)]*\)", "", part).strip(" .'")
        if not re.search(r"[a-zA-Z]{3}", town):
            continue
        if re.fullmatch(r"[A-ZÀ-Þ][^\d:]{2,50}", town) and not (FOREIGN_STREET.search(town) or STREET.search(town)):
            return town
    return ""
