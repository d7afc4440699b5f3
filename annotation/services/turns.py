"""Sharing the database between long work and people's saves."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from django.utils import timezone

from annotation.models import Lease

T = TypeVar("T")
ALONE, IN_COMPANY = 500, 60  # rows in one transaction


def in_turns(items: Iterable[T]) -> Iterator[list[T]]:
    """Batches to write. While anyone is correcting they are small, and each is followed by a pause as long as it took.

    SQLite keeps no queue for its write lock: without the pause, a waiting save would seldom find it free.
    """
    remaining = iter(items)
    while True:
        company = Lease.objects.filter(expires__gt=timezone.now()).exists()
        batch = list(islice(remaining, IN_COMPANY if company else ALONE))
        if not batch:
            return
        began = time.perf_counter()
        yield batch
        if company:
            time.sleep(min(time.perf_counter() - began, 1))
