"""Letting the model reconsider the untouched tags of a section, around a person's choices."""

import msgspec
from django.urls import path

from annotation.access import Request, fetch
from annotation.models import Role, Section
from annotation.text import TaggedText
from annotation.views.review_json import body, endpoint


class Choices(msgspec.Struct):
    tagged: TaggedText  # a tag without a confidence is the person's, and stays
    cleared: list[tuple[int, int]] = []  # where the person took a tag away

    def __post_init__(self) -> None:
        self.tagged.validate()


@endpoint
def redecode(request: Request, pk: int) -> object:
    # These load NumPy, which a start should not wait for.
    from learning.services.training import teachable
    from learning.services.versions import model_in_use

    section_type = fetch(request.user, Section, pk, Role.HISTORIAN).type
    choices = body(request, Choices)
    model = model_in_use(section_type) if section_type else None
    if model is None or section_type is None:
        return None
    fixed = [span for span in choices.tagged.spans if span.confidence is None]
    return teachable(model.redecode(choices.tagged, fixed, choices.cleared), section_type.tagset)


urlpatterns = [path("review/<int:pk>/redecode/", redecode)]
