"""Ending a double annotation."""

from django.contrib.auth.models import User

from annotation.models import Pair, Revision, State
from annotation.models.sections import BOXES
from annotation.services.doubles import tags_of
from annotation.services.revisions import save_revision


def settle(pair: Pair, chosen: Revision, author: User, based_on: int, *, to_correct: bool = False) -> Revision:
    """Make one reading the section's own, as it is or for further correction. The other stays in the history."""
    return save_revision(
        pair.section,
        author,
        tags_of(chosen),
        based_on,
        state=State.QUEUED if to_correct else chosen.state,
        note=chosen.note,
        boxes=BOXES.decode(chosen.box_data),
        origin=Revision.Origin.SETTLED,
    )
