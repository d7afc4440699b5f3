"""What people decide about double annotation: how much of it, and whose reading stands."""

from contextlib import suppress

from django.contrib.auth.models import User

from annotation.models import Pair, Project, Revision, SectionType, State
from annotation.models.sections import BOXES
from annotation.services.doubles import tags_of, unsettled
from annotation.services.revisions import StaleRevision, save_revision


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


def release_waiting(project: Project, admin: User) -> None:
    """Let the first readings stand where no second is to come, as when a colleague has left."""
    for pair in list(unsettled(project.pk).filter(second=None)):
        with suppress(StaleRevision):  # the second reading came after all
            settle(pair, pair.first, admin, pair.first.version)


def set_share(section_type: SectionType, share: float) -> None:
    section_type.double_share = share
    section_type.save(update_fields=["double_share"])
