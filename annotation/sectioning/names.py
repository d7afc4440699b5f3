"""A firm's name and town, out of the lines printed above its entry."""

import re

from annotation.sectioning.flow import Flow

LEGAL_FORM = re.compile(
    r"(?:m\. ?b\. ?H|mbH|\b[AK]\.? ?-? ?G|\b(?:Akt|Kom+(?:and)?)\.?-Ges|\bGes|\bC(?:o|ie|omp)|\bNa?chf(?:l?g)?"
    r"|\b[oO]\. ?H\.?(?: ?G)?|\bS\. ?A|\b(?:Inc|Ltd|Corp|jun|jr|sen|Wwe|vorm|Gebr|Ing|Inh))\b\.?"
)
TRADE = re.compile(r"(?i)fabrik|werke?\b|gesellschaft|maschinen|gie(?:ß|ss)erei|bau\b|anstalt|industrie|werkst|&|söhne")
STREET = re.compile(
    r"(?i)str\b|stra(?:ß|ss|b)e|(?:weg|platz|allee|gasse|damm|ufer|chaussee|ring|markt|graben|tor|wall)\b\.? ?\d"
    r"|(?:weg|platz|allee|gasse|ufer|chaussee)\b|post(?:schlie(?:ß|ss))?fach|schließfach|^(?:am|an der|im|auf de[mr]) "
)
QUALIFIER = re.compile(r"\(|(?:b\.|bei|i\.|a\.|Post|Kr\.|Krs\.|Kreis|Bez\.|über|Station|Amt) |[NSOWC]{1,2}\.? ?\d")
DISTRICT = re.compile(r"(?:[ -]+(?:[NSOWCA]{1,2}|0)\.?)?[ -]*\d{1,3}(?: [NSOW]{1,2})?\.?$|[ -](?:[NSOWC]|[NS][OW])\.?$")
SEATED = re.compile(r",? (?:(?:mit )?Sitz(?: in|:)?|in|zu) (?=[A-ZÄÖÜ])")


def tidy(name: str) -> str:
    """Without the punctuation that joins it to what follows. An abbreviation keeps its full stop."""
    name = name.strip(" ,;:*†|_—–")
    abbreviated = re.search(r"(?:\b\w{1,2}|[./] ?\w{1,6})\.$", name) or LEGAL_FORM.search(name[-8:])
    return name if abbreviated else name.removesuffix(".")


def names_a_firm(text: str) -> bool:
    return bool(LEGAL_FORM.search(text) or TRADE.search(text))


def address_start(title: Flow) -> int:
    """Where the address begins in a title; its length where it has none."""
    text = title.text
    line_starts = {start for start in title.starts[1:] if text[start - 1] == " "}
    breaks = sorted(line_starts | {comma.end() for comma in re.finditer(r"[,;] (?![^(]*\))", text)})
    parts = [(start, text[start:end].strip(" ,")) for start, end in zip(breaks, [*breaks[1:], len(text)], strict=False)]
    found = len(text)
    for start, part in reversed(parts):
        if names_a_firm(part) and not STREET.search(part):
            break
        found = start
        if start in line_starts and not STREET.search(part) and not QUALIFIER.match(part):
            # "Abgunst 24" alone on the last line is a street if a town's line stands above it.
            above = title.rows[title.row_at(start) - 1].text
            lone = start == parts[-1][0] and re.search(r"\d", part) and above.endswith(",") and len(title.rows) > 2
            if not lone or names_a_firm(above):
                break
    seated = [match for match in SEATED.finditer(text, 0, found + 1) if not names_a_firm(text[match.end() : found])]
    if seated:
        return seated[0].end()
    if found not in line_starts and found < len(text):
        # All on one line: the town is the last part that is not a street.
        towns = [
            start for start, part in parts if start >= found and not (STREET.search(part) or QUALIFIER.match(part))
        ]
        named = [start for start in towns if not re.search(r"\d\S*$", text[start:].split(",")[0])]
        return (named or towns or [found])[-1]
    return found


def name_before(text: str, start: int) -> str:
    seated = [match.start() for match in SEATED.finditer(text) if match.end() == start]
    return tidy(text[: seated[0] if seated else start])


def town_of(title: Flow, start: int) -> str:
    line_ends = [offset for offset in title.starts if offset > start and title.text[offset - 1] == " "]
    end = next((offset for offset in line_ends if not QUALIFIER.match(title.text, offset)), len(title.text))
    town = re.split(r"[,;](?![^(]*\))", title.text[start:end])[0].strip()
    return "" if re.search(r"(?i)str\.|straße", town) else tidy(DISTRICT.sub("", town))
