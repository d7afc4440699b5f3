"""How every form is drawn."""

from typing import Any

from django.forms import BoundField
from django.forms.renderers import TemplatesSetting
from django.utils.safestring import SafeString


class Field(BoundField):
    def label_tag(self, contents: Any = None, attrs: Any = None, label_suffix: Any = "", tag: Any = None) -> SafeString:
        """Without Django's colon: a label stands above its field, or after its checkbox."""
        return super().label_tag(contents, attrs, "", tag)


class Renderer(TemplatesSetting):
    bound_field_class = Field
