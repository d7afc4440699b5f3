"""Work that arrives from the correction screen, finished or not. Any request may arrive twice, or late."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Draft, Revision, Section, State, Suggestion
from annotation.models.sections import BOXES, as_json
from annotation.services import doubles
from annotation.services.revisions import StaleRevision, as_persons, check_tags, save_revision
from annotation.services.sections import storable
from annotation.text import InputError, TaggedText


@transaction.atomic
def keep_draft(section: Section, user: User, tagged: TaggedText, based_on: int, suggestion_id: int | None) -> None:
    check_tags(tagged, section.type)
    # Overtaken by its own save, a draft would come back as unfinished work.
    if repeated(section, user, tagged, based_on):
        return
    seen = Suggestion.objects.filter(pk=suggestion_id or 0, section=section).first()
    fields = {"data": as_json(tagged), "based_on": based_on, "suggestion": seen}
    Draft.objects.update_or_create(section=section, user=user, defaults=fields)


def discard_draft(section: Section, user: User) -> None:
    Draft.objects.filter(section=section, user=user).delete()


def repeated(section: Section, user: User, tagged: TaggedText, based_on: int) -> Revision | None:
    """The revision that already holds this very work."""
    return section.revisions.filter(version=based_on + 1, author=user, data=as_json(as_persons(tagged))).first()


def submit(
    section: Section,
    user: User,
    tagged: TaggedText,
    based_on: int,
    *,
    state: str = State.VERIFIED,
    note: str = "",
    suggestion_id: int | None = None,
) -> Revision:
    """Save a person's work. If it is stale, it is kept as their draft and `StaleRevision` is raised."""
    try:
        return save_revision(section, user, tagged, based_on, state=state, note=note, suggestion_id=suggestion_id)
    except StaleRevision:
        # The answer to an earlier try may have been lost on the way.
        earlier = repeated(section, user, tagged, based_on)
        if earlier and (earlier.state, earlier.note) == (state, storable(note)):
            return earlier
        keep_draft(section, user, tagged, based_on, suggestion_id)
        raise


def restore(section: Section, user: User, version: int, based_on: int) -> Revision:
    """Make an earlier revision the newest one again. Those in between stay in the history."""
    revision = section.revisions.filter(version=version).first()
    if revision is None or doubles.blind(section, user):
        raise InputError(_("This section has no such version."))
    return save_revision(
        section,
        user,
        doubles.tags_of(revision),
        based_on,
        state=revision.state,
        note=revision.note,
        boxes=BOXES.decode(revision.box_data),
        origin=Revision.Origin.RESTORE,
    )
