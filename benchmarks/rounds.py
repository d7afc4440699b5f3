"""Time a whole round, calibration and database writes included, beside the yardstick's training and tagging.

The verified sections are the first 50 of the capital corpus. The open ones are that corpus with other figures.
"""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from fill import use_folder
from reference import arguments, corpus, head, plain, row, yardstick
from tagging_speed import varied

from annotation.text import TaggedText

VERIFIED = 50


def time_rounds(gold: Sequence[TaggedText], texts: Sequence[str]) -> dict[str, float]:
    from django.contrib.auth.models import User

    from annotation.models import Section
    from annotation.services.projects import create_project
    from annotation.services.revisions import save_revision
    from annotation.services.sections import add_sections
    from learning.services.rounds import run_round

    admin = User.objects.get_or_create(username="admin")[0]
    seconds = {}
    for title, earlier in ("three corrections after the last", VERIFIED - 3), ("the first, on imported tags", 0):
        project = create_project("Rounds", "desfosses", admin)
        document = project.documents.create(title="Varied", year=1962, language="fr")
        place = {"project": project, "document": document, "entry": document.entries.create(position=0)}
        kind = project.types.get(key="capital")
        sections = [Section(**place, type=kind, position=0, text=text) for text in [*(g.text for g in gold), *texts]]
        add_sections([(section, ()) for section in sections])
        for number, (section, tagged) in enumerate(zip(sections, gold, strict=False), 1):
            save_revision(section, admin, tagged, 0)
            if number == earlier:
                run_round(kind)
        seconds[title] = run_round(kind).seconds
    return seconds


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[4000], help="open sections")
    options = parser.parse_args()
    capital, paper = corpus(options.reference, "capital"), yardstick(options.reference)
    head("Open sections", "Round", "Seconds", "Yardstick", "Share")
    with tempfile.TemporaryDirectory() as folder:
        use_folder(Path(folder))
        for size in options.sizes:
            texts = varied(capital, size)
            began = time.perf_counter()
            list(paper.tag(paper.train(plain(capital[:VERIFIED])), plain(map(TaggedText, texts))))
            theirs = time.perf_counter() - began
            for title, ours in time_rounds(capital[:VERIFIED], texts).items():
                row(f"{size:,}", title, ours, theirs, f"{ours / theirs:.0%}")
