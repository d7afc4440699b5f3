"""How a book is cut, as data that a form can edit."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from annotation.presets import FOLDER, load_preset

EntryMode = Literal["title", "page", "run-in", "pattern", "chapters"]
# Patterns are never regular expressions, and are few and short, so no rule can keep the server busy.
LONGEST_RULE = 100  # characters
MOST_RULES = 400  # in one list
Words = Annotated[tuple[Annotated[str, Meta(min_length=1, max_length=LONGEST_RULE)], ...], Meta(max_length=MOST_RULES)]


class Rules(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Headings are written without their colon. A final `*` stands for any further words: `Bilanz am *`."""

    entries: EntryMode = "title"
    headings: dict[str, Words] = {}  # section type → its headings
    other_headings: Words = ()  # they cut, and give a section of no type
    inner_headings: Words = ()  # they never cut
    capitals: bool = False  # headings are printed in capitals, so the same words in small letters are mostly text
    cut_unlisted: bool = True  # words before a colon that are set like a heading cut, though no rule lists them
    openers: Words = ()  # the headings with which an entry can begin, in their printed order
    name_patterns: Words = ()  # for entries by pattern: `*` is any text, `?` any character, `#` a digit
    alias_words: Words = ()  # "see", in a cross-reference from one name to another
    address_in_title: bool = False  # the name is followed by the town and street
    lead_type: str = ""  # the type of the text between the name and the first heading
    phrases: dict[str, Words] = {}  # for chapters: section type → words that mark its text


def load_rules(preset_name: str) -> Rules:
    return msgspec.toml.decode((FOLDER / load_preset(preset_name).id / "rules.toml").read_bytes(), type=Rules)
