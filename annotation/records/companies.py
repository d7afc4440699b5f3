"""Companies by name: their legal form, and which entries of different editions may be the same one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from msgspec import Struct

from annotation.records.words import fold

LEGAL_FORM = re.compile(
    r"(?<![^\W\d])(?:(?i:soci[ée]t[ée] (?:anonyme|[àa] responsabilit[ée] limit[ée]e|en commandite(?: par actions)?)"
    r"|kommandit-?ges(?:\.|ellschaft)(?: auf aktien)?|a[kc]t(?:\.|ien)[- ]*ges(?:\.|ellschaft)?|komm?\.-? ?ges\.?"
    r"|ges(?:\.|ellschaft) mit beschränkter haftung|(?:e\. ?)?g(?:es\.|esellschaft|\.)? ?m\.? ?b\.? ?h\.?"
    r"|m\. ?b\. ?h\.?|offene handelsgesellschaft|gewerkschaft|incorporated|limited|ltd\.?|inc\.?)"
    r"|S\.? ?A\.? ?R\.? ?L\.?|S\. ?A\.|A\.?-? ?G\.?|K\.?-? ?G\.?(?: ?a\.? ?A\.?)?|[oO]\.? ?H\.?-? ?G\.?|N\. ?V\.)"
    r"(?![^\W\d])|股份有限公司|有限责任公司|有限公司"
)
WORD = re.compile(r"[一-鿿]|[^\W一-鿿]+")
SPELLINGS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
SHORT_FOR = {"gebr": "gebrueder", "ets": "etablissements", "st": "saint", "masch": "maschinen", "mfg": "manufacturing"}
UNTELLING = {
    *("de", "des", "du", "la", "le", "les", "l", "d", "et", "societe", "ste", "compagnie", "cie"),
    *("und", "u", "der", "die", "fuer", "co", "the", "of", "and", "company"),
}
ALIKE = 0.85  # names at least so alike are proposed
COMMON = 60  # a piece of a name that more entries share is no lead
LEADS = 12  # entries compared in full with each new one


class Listing(Struct, frozen=True):
    """A company as one edition lists it."""

    id: int
    name: str
    town: str = ""
    code: str = ""  # a stock code, which outlives changes of name


class Proposal(Struct, frozen=True):
    earlier: int
    later: int
    likeness: float
    clear: bool  # the same name and town, or the same code, and no rival on either side


def legal_form(name: str) -> str:
    """The legal form that a name holds, as printed."""
    return ", ".join(LEGAL_FORM.findall(name))


def name_key(name: str) -> str:
    """A name without its legal form, small words and word order: "Valbrune (Forges de)" is "Forges de Valbrune"."""
    bare = re.sub(r"(?<=[a-zà-ÿ])- (?=[a-zà-ÿ])", "", LEGAL_FORM.sub(" ", name)).lower().translate(SPELLINGS)
    words = [SHORT_FOR.get(word, word) for word in map(fold, WORD.findall(bare)) if word not in UNTELLING]
    return " ".join(sorted(words)) if all(word.isascii() for word in words) else "".join(words)


def _pieces(key: str, town: str) -> set[str]:
    """What a misread name still shares with the right one: words, the ends of words, and pairs of them."""
    words = key.split() if key.isascii() else [key[at : at + 2] for at in range(len(key) - 1)]
    ends = {end for word in words if len(word) > 4 for end in (word[:4] + "-", "-" + word[-4:])}
    pairs = {f"{one} {other}" for at, one in enumerate(words[:6]) for other in (*words[at + 1 : 6], town) if other}
    return {key, *words, *ends, *pairs}


class Spelt(Struct, frozen=True, gc=False):
    """A listing's name and town in the forms that are compared."""

    key: str
    town: str
    folded: str
    form: str  # the first letter of its legal form
    pieces: tuple[str, ...]


@lru_cache(maxsize=32768)  # each edition is compared twice, and most names return in the next
def _spelt(name: str, town: str) -> Spelt:
    key, town = name_key(name), name_key(town)
    return Spelt(key, town, fold(name), fold(legal_form(name))[:1], tuple(sorted(_pieces(key, town))))


def propose(
    earlier: Sequence[Listing], later: Iterable[Listing], refused: frozenset[tuple[int, int]] = frozenset()
) -> list[Proposal]:
    """Pair each later listing with at most one earlier one. An index of rare pieces keeps the work linear."""
    from rapidfuzz.fuzz import ratio

    spellings = [_spelt(listing.name, listing.town) for listing in earlier]
    index: dict[str, list[int]] = defaultdict(list)
    for place, listing in enumerate(earlier):
        for piece in {*spellings[place].pieces, f"#{listing.code}"} - {"", "#"}:
            index[piece].append(place)
    candidates = []
    for listing in later:
        one = _spelt(listing.name, listing.town)
        leads = (places for piece in one.pieces if len(places := index.get(piece, ())) <= COMMON)
        shared = Counter(chain.from_iterable(leads))
        for place in {
            *sorted(shared, key=shared.__getitem__, reverse=True)[:LEADS],
            *index.get(f"#{listing.code}", ()),
        }:
            other, two = earlier[place], spellings[place]
            if listing.code and other.code:
                likeness = float(listing.code == other.code)
            elif not one.key or not two.key:
                continue
            else:
                # A misread first letter or legal form upsets the key, but not the name in its printed order.
                likeness = max(ratio(one.key, two.key), min(ratio(one.folded, two.folded), 99)) / 100
                if one.town != two.town:
                    likeness -= 0.01 if not one.town or not two.town or ratio(one.town, two.town) >= 80 else 0.14
                elif one.town and _extends(one.key, two.key):
                    likeness = max(likeness, ALIKE)
                if one.form and two.form and one.form != two.form:
                    likeness -= 0.01  # a parent and its subsidiary often differ in nothing else
            if likeness >= ALIKE and (other.id, listing.id) not in refused:
                candidates.append((likeness, other.id, listing.id))
    return _one_to_one(candidates)


def _extends(key: str, other: str) -> bool:
    """Editions add and drop a trade or a former name: "Lindner & Voss" becomes "Lindner & Voss Maschinenfabrik"."""
    shorter, longer = sorted((set(key.split()), set(other.split())), key=len)
    return len(shorter) > 1 and shorter <= longer


def _one_to_one(candidates: list[tuple[float, int, int]]) -> list[Proposal]:
    perfect = Counter(side for likeness, one, other in candidates if likeness == 1 for side in ((0, one), (1, other)))
    taken: set[tuple[int, int]] = set()
    proposals = []
    for likeness, one, other in sorted(candidates, key=lambda pair: (-pair[0], pair[1:])):
        if taken.isdisjoint(sides := ((0, one), (1, other))):
            taken.update(sides)
            proposals.append(Proposal(one, other, likeness, all(perfect[side] == 1 for side in sides)))
    return proposals
