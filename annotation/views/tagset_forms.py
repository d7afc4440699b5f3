"""A label and a record shape, as an admin types them."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.presets import Label, Shape, TagSet

KINDS = {
    "text": _("Text"),
    "amount": _("Amount of money"),
    "currency": _("Currency"),
    "date": _("Date"),
    "duration": _("Duration"),
    "count": _("Count"),
}
LABEL_KEYS = "1234567890abcdghiklopqtvwy"  # the other letters are the correction screen's commands


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class TitleForm(forms.Form):
    title = forms.CharField(label=_("Name"), max_length=100)


class LabelForm(TitleForm):
    kind = forms.ChoiceField(label=_("Kind"), choices=KINDS, help_text=_("How the tagged words are read as a value."))
    key = forms.ChoiceField(label=_("Key"), required=False, help_text=_("Gives this label on the correction screen."))
    guideline = forms.CharField(
        label=_("Guideline"),
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("What to include, and what to leave out."),
    )
    examples = forms.CharField(
        label=_("Examples"),
        required=False,
        max_length=4000,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("One a line, with the tagged words in square brackets: Porté en [1949] à 72 millions."),
    )

    def __init__(self, data: Any, tagset: TagSet, label: Label) -> None:
        taken = {other.key for other in tagset.labels if other.id != label.id and not other.retired}
        free = [key for key in dict.fromkeys([*LABEL_KEYS, label.key]) if key and key not in taken]
        initial = {name: getattr(label, name) for name in ("kind", "guideline")}
        initial["title"] = label.title or label.id
        initial["key"] = label.key if label.id else next(iter(free), "")
        initial["examples"] = "\n".join(example.replace(f"|{label.id}]", "]") for example in label.examples)
        super().__init__(data, initial=initial)
        self.fields["key"].choices = [("", _("None")), *((key, key) for key in free)]  # type: ignore[attr-defined]
        self.label_id = label.id

    def clean_examples(self) -> list[str]:
        examples = lines_of(self.cleaned_data["examples"])
        for example in examples:
            if not re.search(r"\[[^\[\]]+\]", example):
                raise forms.ValidationError(_("Put the tagged words of “%(line)s” in [ ].") % {"line": example})
        return examples

    def label(self) -> Label:
        typed = self.cleaned_data
        return Label(self.label_id, typed["kind"], typed["title"], typed["key"], typed["guideline"], typed["examples"])


class ShapeForm(TitleForm):
    labels = forms.MultipleChoiceField(label=_("Labels"), widget=forms.CheckboxSelectMultiple)
    attributes = forms.CharField(
        label=_("Attributes"),
        required=False,
        max_length=4000,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("What a person may say of a record, one a line: capital: authorised, issued, paid up"),
    )

    def __init__(self, data: Any, tagset: TagSet, shape: Shape) -> None:
        read_as = {label.id: label.merged_into or label.id for label in tagset.labels}
        self.shape_id, self.held = shape.id, [read_as.get(label, label) for label in shape.labels]
        attributes = "\n".join(f"{name}: {', '.join(values)}" for name, values in shape.attributes.items())
        super().__init__(
            data, initial={"title": shape.title or shape.id, "labels": self.held, "attributes": attributes}
        )
        offered = [(label.id, label.title or label.id) for label in tagset.labels if not label.merged_into]
        self.fields["labels"].choices = offered  # type: ignore[attr-defined]

    def clean_attributes(self) -> dict[str, tuple[str, ...]]:
        attributes = {}
        for line in lines_of(self.cleaned_data["attributes"]):
            name, _colon, listed = line.replace("：", ":").partition(":")
            values = tuple(dict.fromkeys(value.strip() for value in re.split("[,，、]", listed) if value.strip()))
            if not name.strip() or not values or name.strip() in attributes:
                problem = _("“%(line)s” needs a name of its own, a colon, and the choices with commas between them.")
                raise forms.ValidationError(problem % {"line": line})
            attributes[name.strip()] = values
        return attributes

    def shape(self) -> Shape:
        ticked = self.cleaned_data["labels"]
        # The order of the labels is that of the table's columns, so those that it had keep their places.
        labels = tuple(label for label in dict.fromkeys([*self.held, *ticked]) if label in ticked)
        return Shape(self.shape_id, labels, self.cleaned_data["title"], self.cleaned_data["attributes"])
