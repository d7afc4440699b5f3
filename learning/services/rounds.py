"""A round: learn from what people verified, then score the rest."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from django.db.models import Count

from annotation.models import Job, Section, SectionType, State, Suggestion
from annotation.models.sections import TAGS
from annotation.services.sections import batches, interpret_section
from annotation.services.suggestions import (
    Verdict,
    open_sections,
    passed_over,
    place_audits,
    publish,
    reconsider,
    withdraw_acceptance,
)
from annotation.services.turns import in_turns
from annotation.text import TaggedText
from learning.core.acceptance import status_of
from learning.core.selection import choose
from learning.models import Round
from learning.services.requests import round_key
from learning.services.thresholds import threshold_in_force
from learning.services.training import refresh_model, teachable, verified_tags
from learning.services.versions import load_version, version_in_use

AT_A_TIME = 4000  # sections in memory; the first lot, drawn at random, also supplies the head of the queue
PICKS = 30  # chosen for what they would teach; the rest of the queue follows, least sure first


def run_round(section_type: SectionType, report: Callable[[int, int], None] = lambda done, total: None) -> Round:
    started = time.perf_counter()
    SectionType.objects.filter(pk=section_type.pk).update(corrections_since_round=0)
    accept_at = threshold_in_force(section_type)
    withdraw_acceptance(section_type, accept_at)
    verified = verified_tags(section_type)
    ids = list(open_sections(section_type).order_by("pk").values_list("pk", flat=True))
    drawn = set(random.Random(len(verified)).sample(ids, min(len(ids), AT_A_TIME)))
    drawn.update(open_sections(section_type).filter(rank__lt=PICKS).values_list("pk", flat=True)[: 2 * PICKS])
    first = load(sorted(drawn))
    report(0, len(ids))

    outcome = refresh_model(section_type, verified, [section.text for section in first])
    scorer = Scorer(section_type, accept_at)
    sample = with_picks(scorer.verdicts(first), first, [tagged.text for tagged in verified.values()])

    def verdicts() -> Iterator[Verdict]:
        yield from sample
        for lot in batches((pk for pk in ids if pk not in drawn), AT_A_TIME):
            if superseded(section_type):
                return
            yield from scorer.verdicts(load(lot))

    for batch in in_turns(verdicts(), lambda done: report(done, len(ids))):
        publish(section_type, scorer.version.identifier if scorer.version else "", batch)
    for lot in batches(list(passed_over(section_type).values_list("pk", flat=True)), AT_A_TIME):
        reconsider(section_type, scorer.verdicts(load(lot)))
    place_audits(section_type)
    confidences = [verdict.tagged.confidence or 0 for verdict in sample if verdict.tagged]
    return Round.objects.create(
        type=section_type,
        outcome=outcome,
        version=scorer.version,
        accept_at=accept_at,
        verified=len(verified),
        expected_right=fmean(confidences) if confidences else None,
        counts=dict(section_type.sections.values_list("state").annotate(Count("pk"))),
        seconds=time.perf_counter() - started,
    )


def superseded(section_type: SectionType) -> bool:
    """Whether the next round is waiting. It will score the rest, and sooner brings the newest corrections to bear."""
    return Job.objects.filter(key=round_key(section_type), state=Job.State.PENDING).exists()


def load(ids: Sequence[int]) -> list[Section]:
    sections = (
        Section.objects.filter(pk__in=ids)
        .only("text", "heading", "state", "doubtful", "document", "type", "suggestion")
        .order_by("pk")
    )
    return list(sections.prefetch_related("document", "type__project"))


class Scorer:
    """Scores sections with the model that is in use when it is made."""

    def __init__(self, section_type: SectionType, accept_at: float) -> None:
        self.tagset, self.accept_at = section_type.tagset, accept_at
        self.version = version_in_use(section_type)

    def guesses(self, sections: Sequence[Section]) -> list[TaggedText]:
        """What this very model has suggested before is not worked out again, which saves a quarter of such a round."""
        assert self.version
        own = Suggestion.objects.filter(pk__in=[s.suggestion_id or 0 for s in sections], model=self.version.identifier)
        known = {guess.text: guess for guess in map(TAGS.decode, own.values_list("data", flat=True))}
        if texts := [section.text for section in sections if section.text not in known]:
            known.update(zip(texts, load_version(self.version).predict(texts), strict=True))
        return [teachable(known[section.text], self.tagset) for section in sections]

    def verdicts(self, sections: Sequence[Section]) -> list[Verdict]:
        if self.version is None:
            return [Verdict(section.pk, None, State.QUEUED, PICKS, "untrained") for section in sections]
        verdicts = []
        for section, guess in zip(sections, self.guesses(sections), strict=True):
            failures = interpret_section(section, guess).failures
            state = status_of(
                guess.confidence,
                self.tagset,
                may_accept=self.version.may_accept,
                failures=failures,
                accept_at=self.accept_at,
            )
            # What is sure but for a failed check is the likeliest wrong figure, so it leads the waiting sections.
            suspect = bool(failures) and state == State.WAITING
            place = PICKS + (guess.confidence or 0) - suspect
            verdicts.append(Verdict(section.pk, guess, state, place, "check" if suspect else "unsure", failures))
        return verdicts


def with_picks(verdicts: list[Verdict], sections: Sequence[Section], known: Sequence[str]) -> list[Verdict]:
    """Move the sections that would teach most to the head of the queue, and publish those first."""
    pool = [index for index, verdict in enumerate(verdicts) if verdict.state == State.QUEUED]
    pool = pool or [index for index, verdict in enumerate(verdicts) if verdict.state == State.WAITING]
    confidences = [guess.confidence or 0 for index in pool if (guess := verdicts[index].tagged)]
    picks = choose([sections[index].text for index in pool], confidences or None, known, PICKS) if pool else []
    head = {
        pool[pick.index]: verdicts[pool[pick.index]]._replace(place=place, reason=pick.reason)
        for place, pick in enumerate(picks)
    }
    return [*head.values(), *(verdict for index, verdict in enumerate(verdicts) if index not in head)]
