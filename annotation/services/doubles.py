"""Double annotation: a share of sections is tagged by two people, the second blind to the first.

Each reading is an ordinary revision. Until the two agree or are settled the section stays queued, and so out of
training, with a reason that begins with "double", which keeps it out of exports.
"""

import random
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotation.models import Membership, Pair, Revision, Role, Section, SectionType, State
from annotation.models.planning import Unindexed
from annotation.records.agreement import Agreement, identical
from annotation.text import TaggedText
from annotation.text.edit import carry

WAITING, DIFFERING = "double", "double-differs"


class Standing(NamedTuple):
    state: str
    rank: float | None
    reason: str


# Early in the queue, since the first reading teaches the model nothing until the second is in.
FOR_A_SECOND = Standing(State.QUEUED, -0.5, WAITING)
TO_SETTLE = Standing(State.QUEUED, None, DIFFERING)


def hold_back(revision: Revision) -> Standing | None:
    """Where a section stands after this save, if it is not yet to take the revision's own state."""
    section = revision.section
    if section.reason not in (WAITING, DIFFERING):
        if not drawn(revision):
            return None
        Pair.objects.create(section=section, first=revision)
        return FOR_A_SECOND
    pair = Pair.objects.get(section=section)
    if revision.origin == Revision.Origin.SETTLED:
        standing = None
    elif pair.second is None and revision.author_name == pair.first.author_name:
        pair.first, standing = revision, FOR_A_SECOND
    else:
        pair.second = pair.second or revision
        both = readings(pair)
        # A third person has seen the tags that they saved, and so has the last word.
        standing = TO_SETTLE if revision in both and not agree(*both) else None
    pair.settled = standing is None
    pair.save()
    return standing


def drawn(revision: Revision) -> bool:
    """The lot falls at the first save, so that the first reader cannot know of it and take more care."""
    section = revision.section
    first_look = (revision.version, revision.origin, revision.state) == (1, Revision.Origin.REVIEW, State.VERIFIED)
    if not first_look or not section.type or not section.type.labels or random.random() >= section.type.double_share:
        return False
    return readers(section.project_id).exclude(user=revision.author_id or 0).exists()


def readers(project_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(project=project_id, role__gte=Role.HISTORIAN, user__is_active=True)


def readings(pair: Pair) -> list[Revision]:
    """Each reader's latest word."""
    revisions = pair.section.revisions.order_by("-version")
    return [revisions.filter(author_name=blind.author_name)[0] for blind in (pair.first, pair.second) if blind]


def tags_of(revision: Revision) -> TaggedText:
    return revision.section.relabelled(revision.tagged)


def agree(one: Revision, other: Revision) -> bool:
    return one.state == other.state and identical(tags_of(one), tags_of(other))


def awaiting_another(user: User) -> QuerySet[Pair]:
    """This person has given the first reading, and someone else must give the second."""
    return Pair.objects.alias(author=Unindexed("first__author")).filter(settled=False, author=user.pk)


def blind(section: Section, user: User) -> bool:
    """Whether the section's revisions are to be kept from this person."""
    return section.reason == WAITING and section.author_id != user.pk


def tags_for(section: Section, user: User) -> TaggedText:
    """The tags that this person starts from. A second reader gets the machine's, as the first did."""
    if blind(section, user):
        if section.suggestion is None:
            return TaggedText(section.text)
        return carry(section.relabelled(section.suggestion.tagged), section.text)
    own = section.reason == DIFFERING and section.revisions.filter(author=user).order_by("version").last()
    return tags_of(own) if own else section.tagged


def unsettled(project_id: int) -> QuerySet[Pair]:
    pairs = Pair.objects.alias(project=Unindexed("section__project"))  # there are far fewer pairs than sections
    return pairs.filter(project=project_id, section__retired=False, settled=False).order_by("pk")


def agreement(section_type: SectionType) -> Agreement:
    """Over the blind readings that both people verified."""
    found = Agreement()
    pairs = Pair.objects.alias(type=Unindexed("section__type")).filter(type=section_type.pk)
    pairs = pairs.filter(first__state=State.VERIFIED, second__state=State.VERIFIED)
    for pair in pairs.select_related("first", "second").defer("first__box_data", "second__box_data"):
        found.add(*(section_type.tagset.merged(each.tagged) for each in (pair.first, pair.second) if each))
    return found
