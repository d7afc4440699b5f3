"""Giving companies their numbers, joining their entries across editions, and parting them again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _
from msgspec.structs import replace

from annotation.models import Company, Entry, Job, Match, Project
from annotation.records.companies import Listing, propose
from annotation.records.disagreements import Disagreement, disagreements
from annotation.records.panel import PanelYear, company_years
from annotation.records.words import fold
from annotation.services import jobs
from annotation.services.bulk import insert, reserve, update
from annotation.services.sections import batches
from annotation.services.selection import BY_EDITION, LIVE, STATUSES, Reader, everything_reviewed
from annotation.services.turns import in_turns
from annotation.text import InputError


def entries_of(project: Project) -> QuerySet[Entry]:
    return Entry.objects.filter(LIVE, document__project=project)


def open_matches(project: Project) -> QuerySet[Match]:
    proposed = project.matches.filter(state=Match.State.PROPOSED, earlier__retired=False, later__retired=False)
    return proposed.exclude(earlier__company=F("later__company"))


def job_key(project: Project) -> str:
    return f"companies:{project.pk}"


def start_comparing(project: Project, confirm_clear_as: User | None = None) -> Job:
    """Look for the same companies in different editions, after confirming the clear pairs if a person says so."""
    with transaction.atomic():
        if confirm_clear_as:
            clear = open_matches(project).filter(clear=True)
            clear.update(state=Match.State.CONFIRMED, decided_by=confirm_clear_as.get_username())
        return jobs.enqueue(compare, project, key=job_key(project), queue="data")


def has_new_entries(project: Project) -> bool:
    return entries_of(project).filter(company=None).exists()


def compare_new_entries(project: Project) -> None:
    """Entries come from uploads, imports and re-cutting. They are compared when someone first needs the companies."""
    latest = jobs.latest_job(job_key(project))
    if (latest is None or latest.state == Job.State.DONE) and has_new_entries(project):
        start_comparing(project)


def number_new_entries(project: Project) -> None:
    """For an export that cannot wait for the comparison, which then follows."""
    if has_new_entries(project):
        start_comparing(project)
        issue_numbers(project)


def compare(job: Job) -> None:
    project = job.project
    assert project
    issue_numbers(project)
    apart = project.matches.filter(state=Match.State.CONFIRMED).exclude(earlier__company=F("later__company"))
    for batch in in_turns(list(apart.values_list("pk", flat=True))):
        with transaction.atomic():
            for earlier, later in apart.filter(pk__in=batch).values_list("earlier", "later"):
                _unite(earlier, later)
    _propose_all(job, project)
    refresh(project, list(project.companies.values_list("pk", flat=True)))


def issue_numbers(project: Project) -> None:
    """Give a company to every entry that has none. One that replaces an entry of the same name takes over its place."""
    replaced = defaultdict(list)
    for old in Entry.objects.filter(document__project=project, retired=True, company__isnull=False):
        replaced[old.document_id, old.page, fold(old.name_as_read or old.name)].append(old)
    waiting = entries_of(project).filter(company=None).order_by(*BY_EDITION)
    for batch in in_turns(list(waiting.values_list("pk", flat=True))):
        with transaction.atomic():
            fresh = []
            locked = waiting.filter(pk__in=batch).select_for_update(of=["self"])
            for pk, document, page, name, as_read in locked.values_list(
                "pk", "document", "page", "name", "name_as_read"
            ):
                if replaced and (olds := replaced.get((document, page, fold(as_read or name)))):
                    _take_over(olds.pop(0), pk)
                else:
                    fresh.append((pk, name))
            numbered = list(zip(reserve(Company, len(fresh)), fresh, strict=True))
            rows = ((number, project.pk, pk, name, fold(name)) for number, (pk, name) in numbered)
            insert(Company, "id project origin name spellings", rows)
            update(Entry, "company", [(number, pk) for number, (pk, _name) in numbered])


def _take_over(old: Entry, new: int) -> None:
    Entry.objects.filter(pk=new).update(company=old.company_id)
    Entry.objects.filter(pk=old.pk).update(company=None)
    Company.objects.filter(origin=old).update(origin=new)
    Match.objects.filter(earlier=old).update(earlier=new)
    Match.objects.filter(later=old).update(later=new)


def _propose_all(job: Job, project: Project) -> None:
    """Go through the editions in order, comparing each with the latest entry on every company met so far."""
    refused = project.matches.filter(state=Match.State.REFUSED).values_list("earlier__company", "later__company")
    apart = frozenset(pair for one, other in refused for pair in ((one, other), (other, one)))
    met: dict[int, tuple[Listing, int]] = {}  # company → its latest listing, and that entry
    found: dict[tuple[int, int], tuple[float, bool]] = {}  # two entries → their likeness, and whether that is clear
    documents = list(project.documents.order_by(F("year").asc(nulls_first=True), "pk"))
    for done, document in enumerate(documents):
        jobs.report(job, done, len(documents))
        listed: dict[int, tuple[Listing, int]] = {}
        by_code: dict[str, tuple[int, int]] = {}
        entries = document.entries.filter(LIVE, company__isnull=False).values_list("pk", "company", "name", "details")
        for pk, company, name, details in entries:
            listing = Listing(company, name, str(details.get("town", "")), str(details.get("stock_code", "")))
            first, first_company = by_code.setdefault(listing.code, (pk, company)) if listing.code else (pk, company)
            if first_company != company and (first_company, company) not in apart:  # two notices of one company
                found[first, pk] = 1, True
            else:
                listed[company] = listing, pk
        earlier = [listing for company, (listing, _entry) in met.items() if company not in listed]
        later = [listing for company, (listing, _entry) in listed.items() if company not in met]
        for pair in propose(earlier, later, apart) if earlier and later else ():
            found[met.pop(pair.earlier)[1], listed[pair.later][1]] = pair.likeness, pair.clear
        met |= listed
    _store_proposals(project, found)


def _store_proposals(project: Project, found: dict[tuple[int, int], tuple[float, bool]]) -> None:
    """Proposals that still stand keep their rows, so that a page which a person has open stays good."""
    proposed, stale = project.matches.filter(state=Match.State.PROPOSED), []
    for pk, one, other, clear in proposed.values_list("pk", "earlier", "later", "clear"):
        if (one, other) in found and found[one, other][1] == clear:
            del found[one, other]
        else:
            stale.append(pk)
    for batch in in_turns(stale):
        proposed.filter(pk__in=batch).delete()
    for pairs in in_turns(found):
        with transaction.atomic():
            rows = ((project.pk, *pair, *found[pair]) for pair in pairs)
            insert(Match, "project earlier later likeness clear", rows, unless_there=True)


def _unite(one: int, other: int) -> int:
    """Put two entries, and all that are joined to them, under the older number."""
    numbers = sorted(filter(None, Entry.objects.filter(pk__in=(one, other)).values_list("company", flat=True)))
    Entry.objects.filter(company__in=numbers[1:]).update(company=numbers[0])
    return numbers[0]


@transaction.atomic
def decide(match: Match, same: bool, author: User) -> None:
    state = Match.State.CONFIRMED if same else Match.State.REFUSED
    undecided = Match.objects.filter(pk=match.pk, state__in=[Match.State.PROPOSED, state])
    if not undecided.update(state=state, decided_by=author.get_username()):
        raise InputError(_("Someone has decided otherwise on this pair. Open the company to change that."))
    if same:
        refresh(match.project, [_unite(match.earlier_id, match.later_id)])


@transaction.atomic
def join(company: Company, other: Company, author: User) -> Company:
    """Join two companies that were not proposed, as after a change of name."""
    one, two = (each.entries.filter(LIVE).order_by(*BY_EDITION).first() for each in (company, other))
    if one is None or two is None or company == other or company.project_id != other.project_id:
        raise InputError(_("Choose another company of this project."))
    both = [company, other]
    Match.objects.filter(earlier__company__in=both, later__company__in=both, state=Match.State.REFUSED).delete()
    _record(company.project, one, two, Match.State.CONFIRMED, author)
    number = _unite(one.pk, two.pk)
    refresh(company.project, [number])
    return Company.objects.get(pk=number)


@transaction.atomic
def split(entry: Entry, author: User) -> None:
    """Take an entry out of its company. It is not proposed for that company again."""
    company = Company.objects.filter(entries=entry).first()
    oldest_first = F("own_company").asc(nulls_last=True)
    others = list(company.entries.filter(LIVE).exclude(pk=entry.pk).order_by(oldest_first)) if company else []
    if company is None or not others:
        raise InputError(_("This entry already stands alone."))
    Match.objects.filter(Q(earlier=entry) | Q(later=entry), state=Match.State.CONFIRMED).delete()
    for other in others:
        _record(company.project, other, entry, Match.State.REFUSED, author)
    leaving = others if company.origin_id == entry.pk else [entry]
    own = Company.objects.get_or_create(origin=leaving[0], defaults={"project": company.project})[0]
    Entry.objects.filter(pk__in=[each.pk for each in leaving]).update(company=own)
    refresh(company.project, [company.pk, own.pk])


def _record(project: Project, one: Entry, other: Entry, state: str, author: User) -> None:
    facts = {"project": project, "state": state, "decided_by": author.get_username()}
    Match.objects.update_or_create(earlier=one, later=other, defaults=facts)


def disagreements_of(project: Project, company_ids: Sequence[int]) -> Iterable[tuple[int, list[Disagreement]]]:
    """Where editions differ, going by their verified and accepted sections."""
    for company_id, entries in Reader(project, everything_reviewed(project)).by_company(company_ids):
        yield company_id, disagreements([item for entry in entries for item in entry.sections], project.units)


def entries_with(entry: Entry) -> QuerySet[Entry]:
    """This entry and those that are joined to it, in the order of their editions."""
    joined = Q(LIVE, company=entry.company_id) if entry.company_id else Q()
    return Entry.objects.filter(Q(pk=entry.pk) | joined).order_by(*BY_EDITION)


def capital_of(entry: Entry) -> list[PanelYear]:
    """The company's year-end capital from all its editions. Unreviewed sections count last, and are flagged."""
    project = entry.document.project
    reader = Reader(project, replace(everything_reviewed(project), statuses=tuple(STATUSES)))
    listed = reader.read(list(entries_with(entry)))
    return company_years([item for each in listed for item in each.sections], project.units)


def refresh(project: Project, company_ids: Sequence[int]) -> None:
    """Bring up to date what lists show of these companies."""
    for batch in batches(company_ids, 500):
        names = defaultdict(list)
        for company_id, name in (
            Entry.objects.filter(LIVE, company__in=batch).order_by(*BY_EDITION).values_list("company", "name")
        ):
            names[company_id].append(name)
        joined = [company_id for company_id, printed in names.items() if len(printed) > 1]
        counts = {company_id: len(found) for company_id, found in disagreements_of(project, joined)} if joined else {}
        with transaction.atomic():
            for pk, *stored in Company.objects.filter(pk__in=list(names)).values_list(
                "pk", "name", "spellings", "disagreements"
            ):
                facts = [names[pk][-1], " ".join(dict.fromkeys(map(fold, names[pk]))), counts.get(pk, 0)]
                if facts != stored:
                    Company.objects.filter(pk=pk).update(name=facts[0], spellings=facts[1], disagreements=facts[2])
