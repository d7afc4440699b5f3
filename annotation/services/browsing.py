"""Choosing sections by plain query parameters, for the section browser and the API."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.models import Project, Section, State
from annotation.models.planning import Unindexed
from annotation.presets import TagSet
from annotation.records import MESSAGES
from annotation.services import search
from annotation.text.folding import needles

FEW = 15_000  # candidates of a search; with more, walking through the books in order fills a page sooner
CHECK_TITLES = {
    "unreadable": _("Unreadable value"),
    "typed": _("Unreadable typed value"),
    "cut-short": _("Tag on part of a number"),
    "doubtful-digit": _("Doubtful digit"),
    "shares-times-par": _("Shares × par value"),
    "increase": _("Increase does not add up"),
    "date-order": _("Dates out of order"),
    "after-edition": _("Date after the edition"),
    "jump": _("Unusual jump"),
    "last-change": _("Last change is not the capital"),
}


def confidence_input(placeholder: str) -> forms.NumberInput:
    return forms.NumberInput({"placeholder": placeholder, "step": "0.05"})


class SectionFilter(forms.Form):
    q = forms.CharField(label=_("Search"), max_length=200, widget=forms.SearchInput)
    state = forms.ChoiceField(label=_("State"))
    type = forms.ChoiceField(label=_("Type"))
    document = forms.ChoiceField(label=_("Document"))
    label = forms.ChoiceField(label=_("Label"))
    author = forms.ChoiceField(label=_("Last saved by"))
    failed = forms.ChoiceField(label=_("Failed check"))
    min_confidence = forms.FloatField(
        label=_("Confidence from"), min_value=0, max_value=1, widget=confidence_input("0")
    )
    max_confidence = forms.FloatField(
        label=_("Confidence up to"), min_value=0, max_value=1, widget=confidence_input("1")
    )
    order = forms.ChoiceField(
        label=_("Order"), choices=[("book", _("As printed")), ("confidence", _("Least sure first"))]
    )

    def __init__(self, project: Project, parameters: Mapping[str, Any]) -> None:
        super().__init__(parameters)
        self.types = {kind.key: kind for kind in project.types.all()}
        self.documents = {document.pk: document for document in project.documents.all()}
        # Those who have left the project are still its authors.
        people = Q(pk__in=project.memberships.values("user")) | Q(username=self._asked("author"))
        self.authors = dict(User.objects.filter(people | Q(is_superuser=True)).values_list("username", "pk"))
        choices: dict[str, Any] = {
            "state": State.choices,
            "type": [(key, str(kind)) for key, kind in self.types.items()],
            "document": [(pk, document.title) for pk, document in self.documents.items()],
            "label": [(str(kind), offered) for kind in self.types.values() if (offered := self._labels(kind.worded))],
            "author": [(name, name) for name in sorted(self.authors)],
            "failed": [("any", _("Any check")), *((code, CHECK_TITLES.get(code, code)) for code in MESSAGES)],
        }
        for name, field in self.fields.items():
            field.required = False
            if isinstance(field, forms.ChoiceField) and name in choices:
                field.choices = [("", _("All")), *choices[name]]

    def _asked(self, name: str) -> str:
        return str(self.data.get(name, "")).replace("\0", "")

    def _labels(self, tagset: TagSet) -> list[tuple[str, str]]:
        """A merged label is no longer offered, but a link that names it still works."""
        offered = [label for label in tagset.labels if not label.merged_into or label.id == self._asked("label")]
        return [(label.id, label.title or label.id) for label in offered]

    @property
    def needles(self) -> list[str]:
        return needles(self.cleaned_data["q"])

    def sections(self) -> QuerySet[Section]:
        """Those that a valid filter chooses, in its order."""
        asked = self.cleaned_data
        # All of these columns are in the index that holds the books' order, so a rare case never reads the table.
        found = Section.objects.alias(
            of_type=Unindexed("type_id"), by_author=Unindexed("author_id"), in_document=Unindexed("document_id")
        )
        conditions = {
            "state": asked["state"] or None,
            "of_type": self.types[asked["type"]].pk if asked["type"] else None,
            "by_author": self.authors.get(asked["author"]),
            "confidence__gte": asked["min_confidence"],
            "confidence__lte": asked["max_confidence"],
            "failed__contains": {"": None, "any": "|"}.get(asked["failed"], f"|{asked['failed']}|"),
        }
        found = found.filter(**{lookup: value for lookup, value in conditions.items() if value is not None})
        found = found.filter(self._labelled(asked["label"]), search.holding(self.needles))
        documents = [int(asked["document"])] if asked["document"] else list(self.documents)
        if few := search.candidates(self.needles, FEW):
            found = found.filter(pk__in=few, in_document__in=documents)
        else:
            found = found.filter(document__in=documents)
        if asked["order"] == "confidence":
            return found.filter(confidence__isnull=False).order_by("confidence", "pk")
        return found.order_by("document_id", "position")

    def _labelled(self, wanted: str) -> Q:
        """Stored tags keep the ids that they were given, so a label stands for all that are merged with it."""
        condition = Q()
        for kind in self.types.values():
            read_as = {label.id: label.merged_into or label.id for label in kind.tagset.labels}
            for label, target in read_as.items():
                if target == read_as.get(wanted):
                    condition |= Q(of_type=kind.pk, labels__contains=f"|{label}|")
        return condition
