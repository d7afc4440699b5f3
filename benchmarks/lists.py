"""How long searches and lists take in a large project, as whole pages with their HTML.

    python benchmarks/lists.py --sizes 1000 200000

The sections are invented (see fill.py). Set DATABASE_URL to an empty PostgreSQL database to measure that instead.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from django.db import connection
from django.test import Client
from django.urls import reverse
from fill import company_name, fill, use_folder

QUERIES = {
    "All sections": {},
    "Page 500": {"page": 500},
    "State and type": {"state": "waiting", "type": "board"},
    "Label": {"label": "new-shares"},
    "Failed check": {"failed": "jump"},
    "Author": {"author": "admin"},
    "Narrow confidence": {"min_confidence": 0, "max_confidence": 0.02},
    "Filters that find nothing": {"state": "accepted", "failed": "any", "label": "currency"},
    "Least sure first": {"order": "confidence"},
    "Least sure of a type and state": {"order": "confidence", "type": "capital", "state": "queued"},
    "A company's name": {"q": company_name(30)},
    "Part of a word, without accents": {"q": "coeurmul"},
    "A common word": {"q": "actions"},
    "A phrase": {"q": '"par élévation du nominal"'},
    "A word that is nowhere": {"q": "zeppelin"},
    "One Chinese character": {"q": "泰"},
    "Two Chinese characters": {"q": "公司"},
    "A common word and a rare filter": {"q": "de", "failed": "jump", "state": "verified"},
    "A common word in no such section": {"q": "actions", "type": "board"},
    "A common word, least sure first": {"q": "actions", "order": "confidence"},
}


def milliseconds(client: Client, address: str, query: dict, clock: Callable[[], float]) -> float:
    times = []
    for _ in range(5):
        started = clock()
        response = client.get(address, query)
        times.append(1000 * (clock() - started))
        assert response.status_code == 200, address
    return statistics.median(times)


def measure(size: int, clock: Callable[[], float]) -> dict[str, float]:
    from annotation.models import SearchText
    from annotation.services.search import index_sections

    project = fill(size)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as the server soon does by itself
    client = Client(HTTP_HOST="localhost")
    client.force_login(project.memberships.get().user)
    address = reverse("sections", args=[project.pk])
    times = {name: milliseconds(client, address, query, clock) for name, query in QUERIES.items()}
    times["Company page"] = milliseconds(client, reverse("entry", args=[project.sections.last().entry_id]), {}, clock)
    times["Project overview"] = milliseconds(client, reverse("project", args=[project.pk]), {}, clock)
    counting = reverse("count-sections", args=[project.pk])
    times["Count of a common word (follows the page)"] = milliseconds(client, counting, {"q": "actions"}, clock)

    some = project.sections.filter(pk__lt=project.sections.first().pk + 50_000)
    SearchText.objects.filter(section__in=some).delete()
    started = clock()
    index_sections(some)
    times["Indexing, for up to 50,000 sections of an import"] = 1000 * (clock() - started)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 200_000])
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for SQLite on a busy machine")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        use_folder(Path(folder))
        columns = [measure(size, time.process_time if options.cpu else time.perf_counter) for size in options.sizes]
    print(f"| Median ms on {connection.display_name} |", *(f"{size:,} sections |" for size in options.sizes))
    print("|---|" + "---:|" * len(columns))
    for name in columns[0]:
        print(f"| {name} |", *(f"{column[name]:,.0f} |" for column in columns))


if __name__ == "__main__":
    main()
