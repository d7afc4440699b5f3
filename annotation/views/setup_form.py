"""Rules as a form: a row for each heading, and a few fields for how entries are found."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django import forms
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext_lazy as _

from annotation.sectioning import Rules
from annotation.sectioning.proposals import Recurring
from annotation.sectioning.rules import LONGEST_RULE, MOST_RULES
from annotation.sectioning.vocabulary import Vocabulary, fold

# What a heading can mean besides a section type, whose key is a slug and so has no such sign.
UNLISTED, OTHER, INNER = "", "*other", "*inner"
SPARE_ROWS = 3
SETTINGS = ("entries", "capitals", "cut_unlisted", "address_in_title", "lead_type")
LISTS = ("openers", "name_patterns", "alias_words")


class HeadingRow(NamedTuple):
    heading: str
    meaning: str
    times: int = 0
    example: str = ""


def check_lines(lines: Sequence[str]) -> None:
    if len(lines) > MOST_RULES:
        raise forms.ValidationError(_("A list can have %(most)s lines at most."), params={"most": MOST_RULES})
    for line in lines:
        if len(line) > LONGEST_RULE or "\0" in line:
            facts = {"start": line[:30].replace("\0", ""), "most": LONGEST_RULE}
            raise forms.ValidationError(
                _("“%(start)s…” is too long: a rule has %(most)s characters at most."), params=facts
            )


def meanings_in(rules: Rules) -> list[tuple[str, str]]:
    groups = {**rules.headings, OTHER: rules.other_headings, INNER: rules.inner_headings}
    return [(heading, meaning) for meaning, headings in groups.items() for heading in headings]


class LinesField(forms.Field):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 3}), validators=[check_lines], **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, tuple) else value

    def to_python(self, value: Any) -> tuple[str, ...]:
        return tuple(filter(None, (" ".join(line.split()) for line in (value or "").splitlines())))


class RulesForm(forms.Form):
    entries = forms.ChoiceField(
        label=_("How a company's entry begins"),
        widget=forms.RadioSelect,
        choices=[
            ("title", _("With its name on a line of its own, several to a page")),
            ("page", _("With its name at the top of a page")),
            ("run-in", _("With its name in capitals, at the start of a paragraph")),
            ("pattern", _("With a line that matches a pattern")),
            ("chapters", _("Each file is one company's announcement or report, with chapters")),
        ],
    )
    name_patterns = LinesField(
        label=_("Patterns of a name's line"),
        help_text=_("One a line. * is any text, ? any character and # a digit, as in “No. #* Ltd.”"),
    )
    address_in_title = forms.BooleanField(label=_("The name is followed by the town and street"), required=False)
    capitals = forms.BooleanField(label=_("Headings are printed in capitals"), required=False)
    cut_unlisted = forms.BooleanField(
        label=_("Other words that are set like a heading also begin a section"), required=False
    )
    lead_type = forms.ChoiceField(label=_("The text between the name and the first heading is"), required=False)
    openers = LinesField(
        label=_("Headings that can come first in an entry"),
        help_text=_("One a line, in their printed order. When they start over, another company has begun."),
    )
    alias_words = LinesField(
        label=_("Words that refer to another company"), help_text=_("One a line, such as “see” or “siehe”.")
    )

    def __init__(self, data: Any, rules: Rules, types: Mapping[str, str]) -> None:
        """`types` are the titles of the section types on offer, by key."""
        super().__init__(data, initial={name: getattr(rules, name) for name in SETTINGS + LISTS})
        self.types = types
        self.fields["lead_type"].choices = [("", _("Of no type")), *types.items()]  # type: ignore[attr-defined]
        for key, title in types.items():
            self.fields[f"phrases-{key}"] = LinesField(label=title, initial=rules.phrases.get(key))
        if data is None:
            pairs = meanings_in(rules)
        else:
            pairs = list(zip(data.getlist("heading"), data.getlist("meaning"), strict=False))
        tidied = ((" ".join(heading.split()).rstrip(":： "), meaning) for heading, meaning in pairs)
        self.listed = [HeadingRow(heading, meaning) for heading, meaning in tidied if heading and meaning != UNLISTED]

    @classmethod
    def holding(cls, rules: Rules, types: Mapping[str, str]) -> "RulesForm":
        """The form as if these rules had been typed into it, so that the API's are checked in the same way."""
        data = MultiValueDict({field.name: [field.value()] for field in cls(None, rules, types)})
        for heading, meaning in meanings_in(rules):
            data.appendlist("heading", heading)
            data.appendlist("meaning", meaning)
        return cls(data, rules, types)

    def phrase_fields(self) -> list[forms.BoundField]:
        return [self[f"phrases-{key}"] for key in self.types]

    def clean(self) -> None:
        check_lines([row.heading for row in self.listed])
        meanings: dict[str, str] = {}
        for row in self.listed:
            if row.meaning not in (OTHER, INNER, *self.types):
                raise forms.ValidationError(_("Choose what “%(heading)s” begins."), params={"heading": row.heading})
            if not fold(row.heading):
                raise forms.ValidationError(_("“%(heading)s” has no letters."), params={"heading": row.heading})
            if meanings.setdefault(fold(row.heading), row.meaning) != row.meaning:
                message = _("“%(heading)s” is listed twice, with different meanings. Keep one.")
                raise forms.ValidationError(message, params={"heading": row.heading})
        if self.cleaned_data.get("entries") == "pattern" and self.cleaned_data.get("name_patterns") == ():
            self.add_error("name_patterns", _("Give at least one pattern."))

    def rules(self) -> Rules:
        groups: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for row in dict.fromkeys(self.listed):
            groups[row.meaning] += (row.heading,)
        other, inner = groups.pop(OTHER, ()), groups.pop(INNER, ())
        return Rules(
            headings=dict(groups),
            other_headings=other,
            inner_headings=inner,
            phrases={key: lines for key in self.types if (lines := self.cleaned_data[f"phrases-{key}"])},
            **{name: self.cleaned_data[name] for name in SETTINGS + LISTS},
        )

    def rows(self, found: Sequence[Recurring]) -> tuple[list[HeadingRow], list[HeadingRow]]:
        """The headings that recur in the book, and the others that the rules list."""
        rest = {fold(row.heading): row for row in self.listed[:MOST_RULES]}
        vocabulary = Vocabulary(Rules(other_headings=tuple(row.heading for row in rest.values())))
        seen: dict[str, HeadingRow] = {}
        for each in found:
            match = vocabulary.lookup(each.heading)
            key = match[0].key if match and fold(each.heading) not in rest else fold(each.heading)
            row = seen.get(key) or rest.get(key) or HeadingRow(each.heading, UNLISTED)
            seen[key] = row._replace(times=row.times + each.count, example=row.example or each.example)
        # A heading that is listed twice stays so until the admin has chosen.
        shown = {row[:2] for row in seen.values()}
        others = [row for row in self.listed[:MOST_RULES] if row[:2] not in shown]
        return [*seen.values(), *[HeadingRow("", OTHER)] * SPARE_ROWS], others
