"""Lists of persons read by regular expressions, as in Swaileh et al. (2020), section 4.

A list is cut at its punctuation, and each piece is an office, a firm, a town or a name.
"""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from annotation.text import Record, Span, TaggedText
from learning.core.batch import Batch
from learning.core.states import states_of

CAPITAL = "[A-ZÀ-ÖØ-Þ]"
PIECE = re.compile(r"(?!\.\s)[^,;:()\s](?:(?!(?<=[a-z]{3})\.\sStellv\w*\.?:)[^,;:()])*")
LAST_STOP = re.compile(r"\.(?:\s\d+)?\s*$")  # a stray page number may follow
ABBREVIATED = re.compile(r"(?:(?<![\w'])\w|/\w{1,4}|\b(?:jun|sen|[JjS]r|Wwe|Co|Ges|Pres|Sec|Treas|Vors|Sa|Br))$")
AND = re.compile(r"\s(?:et|und|u\.|and)\s")
TITLE = re.compile(
    r"""(?:(?:
        (?:le\s)?(?:comte|comtesse|vicomte|baron|marquis|duc|prince|général|colonel|amiral|docteur)
        |vte|cte|me|sir|lord|dr\.?|direktor|bankier|senator|fabrikant|ingenieur|major|rentier|notar|professor
        |syndikus|oberst|hauptmann|(?:general|oberst)(?:leutnant|major)
        |[\w.-]{2,}(?:rat|direktor|meister|anwalt|besitzer|assessor|minister|präsident|sekretär)
        |[\w.-]*(?:konsul|kaufmann|architekt)
        |(?:[\w.-]*(?:ing|dir|bes|anw|mstr|kons|kfm)|prof|geh|kaufm|col|gen|hon|capt|jur|phil|med|rer|pol|sc|techn)\.
        |(?-i:R(?:\.-)?A\.(?=\s\w\w+\.?\s)|[ae]\.\s?[Dh]\.|E\.\s?h\.|h\.\s?c\.)
    )(?:\s+|$))+""",
    re.VERBOSE | re.IGNORECASE,
)
OFFICE = re.compile(
    r"""(?:(?:
        (?:vice|sous)?\s?-?\s?(?:pr[ée]sident|gouverneur|direct(?:eur|or)|secr[ée]taire|administrateur|gérant)s?
        |(?:suppléant|titulaire|adjoint|censeur|délégué|honoraire|conseiller|membre)s?|général|adm|secr
        |(?:ehren)?vors(?:itzender|itzer)?|stellv(?:ertreter|ertr)?|betriebsführer|prok(?:urist)?|geschäfts(?:führer|leiter)
        |(?:vice-)?pres|sec(?:retary|s|y)?|treas(?:urer)?|chairman(?:\sof\s(?:the\s)?board)?|cashier|auditor
        |comptroller|asst|(?:gen\.\s)?mgr|manager|counsel|exec|\d(?:st|nd|rd)(?=\svice)|trust\sofficer|actuary
    )\b\.?(?:\s(?:and|&|et)\b)?[\s-]*+)+""",
    re.VERBOSE | re.IGNORECASE,
)
OFFICE_INITIALS = re.compile(r"[PVDAS](?:[\s.•-]+(?:[A-Z0]|Adj))*\.?")  # P.-D.G.
FIRM = re.compile(
    r"""\b(?:Soci[ée]t[ée]|Sté|Cie|Compagnie|Banque|Union|Comptoir|Omnium|Crédit|Caisse|[EÉ]tablissements|Ets|Fédération
        |Forges|Mines|Familie|Erben\w*|Firma|\w*[Gg]esellschaft|Bankhaus|Ltd|Corp|Co)\b
        |&|\b[AK]\.-G\.|G\.\s?m\.\s?b\.\s?H""",
    re.VERBOSE,
)
REMARK = re.compile(  # a post held elsewhere, or a maiden name
    r"""[\w-]*(?:dir\.|dire[ck]t|pr[éeä]sident|inspect|mitgl|inhaber|secrétaire|conseiller)\S*+\s(?:\S+\s){0,3}
    (?:(?:de[rs]?|du|au|à)\s|d')|geb\.|i\.\s?Fa\.""",
    re.VERBOSE | re.IGNORECASE,
)
SUFFIX = re.compile(
    r"(?:^|\s)((?:jun|sen|[JjSs]r|Wwe|2nd|3rd|I{1,3}(?!\.)|V\.?\s?D\.?\s?I)\b\.?|(?:geb\.|verw\.|genannt)\s.+)$"
)
STREET = re.compile(
    r"\S*(?:\s\S+)?(?:[Ss]tr\.|[Ss]traße|[Ww]eg|[Pp]latz|[Aa]llee|[Gg]asse|[Dd]amm|[Rr]ing)\s?\d[\w/ .-]*"
)
# What follows a first name that shares a family name: "Ernst, Otto u. Karl Trebbach".
SIBLINGS = re.compile(rf"(?:,\s{CAPITAL}[\w.]+){{0,6}}{AND.pattern}")
TOWN = re.compile(
    rf"(?:(?:Bad|New|San|Los|St\.)\s)?{CAPITAL}(?:\.|[\w.']{{2,}}|(?=-))(?:-\s?[\w.]+)*"
    r"(?:(?:\s[NOSWC]{1,2})?\s\d\d?|\s?/\s?\S+|\s(?:[abi]\.|am|bei|im)\s?.+)?"
)
STATE = re.compile(r"[A-Z]\.(?:\s?[A-Z]\.)?|(?:Mass|Mich|Ill|Pa|Cal|Conn|Md|Mo|Va|Wis|Ind|Minn)\.")
ADDRESS = re.compile(
    r"(?:(?:MM|Mmes?|Mlle|Mrs?|Frau|Fr(?=\.\sW\w*we)|Frl|Wwe?|Witwe|verw|Brüder|Gebr|und|et|and)\b\.?\s*|représentée?\spar\s(?:M\.\s)?)+"
)
MONSIEUR = re.compile(
    r"(?:\S{0,2}\s|\W+)??(?:M\.?M[.,]?\s|M[.,]\s(?=\S))|\W+"
)  # with what OCR left of a heading's colon
INITIALS = re.compile(rf"(?:(?:{CAPITAL}[a-z]{{0,5}}\.|[A-Z1](?=[\s.-])\.?)[\s-]*)+(?=\S)")
PARTICLE = re.compile(r"(?<!\S)(?:(?:de|du|des|vo[nm]|v\.|[Vv]an|ter|zu|Le|La|Freiherr|Frhr\.|Graf)\s|d['’])")
LAST_WORD = re.compile(r"\S+(?:\s?-\s\S+)*$")
NOBODY = re.compile(
    r"(?:Die|Der|The|Le\s[a-z]\w+|La\s[a-z]\w+|Sohn|Söhne|Kommanditisten|\w+e\sMitglieder|Ehefrau|wie|sonst\.|Mitgl\w*\.?)(?:\s|$)|[\W\d]*$|\d+\s[a-z]"
)

Tag = tuple[int, int, str]


def lists_persons(labels: Collection[str]) -> bool:
    return "given-name" in labels and "family-name" in labels


def favour_persons(scores: np.ndarray, batch: Batch, labels: Sequence[str], weight: float) -> None:
    """Raise an engine's score for the state that the rules give each token, so that the two decide together."""
    readings = [read_persons(text, labels) for text in batch.texts]
    known = [TaggedText(one.text, tuple(span for span in one.spans if span.label in labels)) for one in readings]
    scores[np.arange(len(scores)), states_of(batch, known, labels)] += weight


def read_persons(text: str, labels: Collection[str]) -> TaggedText:
    """Tag a list with the labels of the presets' boards, a record for each member."""
    french = "residence" not in labels  # French lists name no towns, and give firms no label of their own
    members: list[list[Tag]] = []
    waiting: list[Tag] = []  # an office that stands before its holder
    for start, end in _pieces(text, french):
        piece, before = text[start:end], text[max(start - 3, 0) : start].rstrip()[-1:]
        last = members[-1] if members and before in ",(" else None
        if OFFICE.fullmatch(piece) or (french and last and OFFICE_INITIALS.fullmatch(piece)):
            (last if last and not text.startswith(":", end) else waiting).append((start, end, "position"))
        elif TITLE.fullmatch(piece):
            (last or waiting).append((start, end, "title"))
        elif not french and STREET.fullmatch(piece):
            continue
        elif last and not french and (place := _residence(text, start, end, last)):
            last.append(place)
        elif last and (before == "(" or REMARK.match(piece) or SUFFIX.match(piece)):
            last.append((start, end, "comment"))
        elif not NOBODY.match(piece):
            firm = [(start, end, "comment" if french else "firm")]
            members.append([*waiting, *(firm if FIRM.search(piece) else _name(text, start, end, french))])
            waiting = []
    tags = sorted(tag for member in members for tag in member)
    places = {tag: index for index, tag in enumerate(tags)}
    records = (Record(tuple(sorted(places[tag] for tag in member))) for member in members)
    return TaggedText(text, tuple(Span(*tag) for tag in tags), tuple(records))


def _pieces(text: str, french: bool) -> Iterator[tuple[int, int]]:
    """What stands between punctuation, without forms of address and the full stop that ends the list."""
    opening = MONSIEUR.match(text) if french else None
    stop = LAST_STOP.search(text)
    limit = stop.start() + bool(ABBREVIATED.search(text, 0, stop.start())) if stop else len(text)
    for found in PIECE.finditer(text, opening.end() if opening else 0, limit):
        start, end = found.start(), found.start() + len(found[0].rstrip())
        whole = FIRM.search(found[0]) or OFFICE.fullmatch(found[0].rstrip()) or REMARK.match(found[0])
        joints = [] if whole else [joint.span() for joint in AND.finditer(text, start, end)]
        edges = [start, *(edge for joint in joints for edge in joint), end]
        for first, last in zip(edges[::2], edges[1::2], strict=True):
            address = ADDRESS.match(text, first, last)
            if (first := address.end() if address else first) < last:
                yield first, last


def _residence(text: str, start: int, end: int, member: list[Tag]) -> Tag | None:
    """The member's town, or the town found before with its region added."""
    if member[-1][2] == "residence":
        bracket = text[start - 1] == "("
        if bracket or STATE.fullmatch(text, start, end):
            return member.pop()[0], end + (bracket and text[end : end + 1] == ")"), "residence"
    elif member[-1][2] != "given-name" and text[start - 1] != "(" and TOWN.fullmatch(text, start, end):
        return None if SUFFIX.match(text[start:end]) or SIBLINGS.match(text, end) else (start, end, "residence")
    return None


def _name(text: str, start: int, end: int, french: bool) -> Iterator[Tag]:
    if title := TITLE.match(text, start, end):
        yield start, start + len(title[0].rstrip()), "title"
        start = title.end()
    if suffix := None if french else SUFFIX.search(text, start, end):
        yield *suffix.span(1), "comment"
        end = start + len(text[start : suffix.start()].rstrip())
    if not (name := text[start:end]):
        return
    if not french and " " not in name and SIBLINGS.match(text, end):
        yield start, end, "family-name" if suffix else "given-name"  # "Ernst u. Karl Trebbach"
        return
    initials, particle, word = INITIALS.match(name), PARTICLE.search(name), LAST_WORD.search(name)
    # French lists give initials and long family names; elsewhere the family name is the last word.
    family = initials.end() if initials and french else particle.start() if particle else word.start() if word else 0
    if family:
        yield start, start + len(name[:family].rstrip()), "given-name"
    yield start + family, end, "family-name"
