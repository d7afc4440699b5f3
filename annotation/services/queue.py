"""Who corrects which section next."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.models import Lease, Project, Section, SectionType, Skip
from annotation.services.doubles import awaiting_another

LEASE_TIME = timedelta(minutes=5)  # the screen renews it every minute while someone works there
SKIP_TIME = timedelta(hours=12)

Scope = Project | SectionType


def offered(user: User, scope: Scope) -> QuerySet[Section]:
    """This person's queue in a project or a section type, in order."""
    taken = Lease.objects.filter(expires__gt=timezone.now()).exclude(user=user)
    passed = Skip.objects.filter(expires__gt=timezone.now(), user=user)
    free = scope.sections.exclude(pk__in=taken.values("section")).exclude(pk__in=passed.values("section"))
    free = free.exclude(pk__in=awaiting_another(user).values("section"))
    return free.filter(rank__isnull=False).order_by("rank", "pk")


@transaction.atomic  # on SQLite people then take turns, instead of all reaching for the same section
def take_next(user: User, scopes: Sequence[Scope], besides: Collection[int] = ()) -> int | None:
    """Lease the most urgent section that is free, and give its id."""
    while True:
        # A query for each scope, since each is then one step into an index, whatever the project's size.
        heads = [offered(user, scope).exclude(pk__in=besides).values_list("rank", "pk").first() for scope in scopes]
        first = min(filter(None, heads), default=None)
        if first is None:
            return None
        if lease(user, first[1]):
            return first[1]


@transaction.atomic
def lease(user: User, section_id: int) -> bool:
    """Take or renew a lease, unless someone else holds it."""
    now = timezone.now()
    terms = {"user": user, "expires": now + LEASE_TIME}
    free = Lease.objects.filter(Q(user=user) | Q(expires__lte=now), section_id=section_id)
    return bool(free.update(**terms)) or Lease.objects.get_or_create(section_id=section_id, defaults=terms)[1]


def release(user: User, section_ids: Collection[int]) -> None:
    Lease.objects.filter(user=user, section__in=section_ids).delete()


def holder(section: Section, besides: User) -> str:
    """The name of whoever else has this section open."""
    running = Lease.objects.filter(section=section, expires__gt=timezone.now()).exclude(user=besides)
    return running.values_list("user__username", flat=True).first() or ""


@transaction.atomic
def skip(user: User, section: Section) -> None:
    Skip.objects.update_or_create(user=user, section=section, defaults={"expires": timezone.now() + SKIP_TIME})
    release(user, [section.pk])


def skipped(user: User) -> QuerySet[Skip]:
    return Skip.objects.filter(user=user, expires__gt=timezone.now(), section__rank__isnull=False)


def forget_skips(user: User) -> None:
    Skip.objects.filter(user=user).delete()
