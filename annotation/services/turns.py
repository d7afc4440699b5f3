"""Sharing the database between long work and people's saves."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from django.utils import timezone

from annotation.models import Lease

T = TypeVar("T")
ALONE, IN_COMPANY = 500, 60  # rows in one transaction


def in_company() -> bool:
    return Lease.objects.filter(expires__gt=timezone.now()).exists()


def turn_size() -> int:
    return IN_COMPANY if in_company() else ALONE


def paced(writes: Iterable[T]) -> Iterator[T]:
    """While anyone is correcting, each is followed by a pause as long as it took.

    SQLite keeps no queue for its write lock: without the pause, a waiting save would seldom find it free.
    """
    for write in writes:
        began = time.perf_counter()
        yield write
        if in_company():
            time.sleep(min(time.perf_counter() - began, 1))


def in_turns(items: Iterable[T], report: Callable[[int], None] = lambda done: None) -> Iterator[list[T]]:
    """Batches to write, which are small and paced while anyone is correcting."""
    remaining, done = iter(items), 0
    for batch in paced(iter(lambda: list(islice(remaining, turn_size())), [])):
        report(done)
        yield batch
        done += len(batch)
