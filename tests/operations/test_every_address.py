"""Every address, as everyone. A new one fails here until it is given the least role that may use it."""

import re

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from annotation.models import Job, Match, Pair, Token
from annotation.services import jobs
from tests.api.test_access import least_role
from workbench.archives.requests import request_export

RANKS = ["nobody", "outsider", "viewer", "historian", "admin", "owner"]
# By the least rank that may GET, and that may POST. An outsider is anyone who is signed in; the owner, a superuser.
PAGES = {
    "nobody nobody": """accounts/login/ accounts/password/*/*/ accounts/language/ api/schema/ api/* health/
        accounts/logout/""",
    "outsider outsider": """. accounts/password/ accounts/tokens/ api/ review/ review/next/ review/leases/
        review/unskip/""",
    "viewer viewer": """projects/*/ projects/*/learning/ types/*/learning/thresholds/ types/*/learning/round/
        types/*/models/ documents/*/pages/*.jpg documents/*/pages/*/ documents/*/pages/*/tables/*.csv
        documents/*/tables/ documents/*/tables.zip review/*/ review/*/open/ review/*/check/ review/*/discard/
        review/*/guide/ review/*/similar/ review/*/history/ review/*/compare/ projects/*/sections/
        projects/*/sections/count/ entries/*/ projects/*/agreement/ projects/*/export/ projects/*/datasets/
        projects/*/records.csv datasets/*/ datasets/*/files/*/ cite/*/ projects/*/companies/ companies/*/
        projects/*/currencies/""",
    "viewer admin": "types/*/learning/ documents/*/ projects/*/documents/ projects/*/tag-sets/ types/*/tag-set/",
    "historian historian": """review/*/redecode/ review/*/draft/ review/*/save/ review/*/skip/ review/*/restore/
        review/*/source/ review/*/fix/ sections/*/settle/ projects/*/companies/compare/ matches/*/ companies/*/join/*/
        entries/*/take-out/""",
    "admin admin": """projects/*/people/ members/*/remove/ members/*/password-link/ projects/*/archive/
        projects/*/archive.zip types/*/learning/start/ types/*/models/resume/ types/*/models/*/ types/*/models/*/use/
        types/*/engines/ types/*/engines/training/ types/*/engines/comparison/ projects/*/setup/
        projects/*/setup/file/ projects/*/setup/preview/ projects/*/setup/outcome/ documents/*/cancel/
        documents/*/resume/ documents/*/delete/ types/*/tag-set/label/ types/*/tag-set/shape/
        projects/*/agreement/release/ types/*/double-share/ projects/*/import/ imports/*/ imports/*/discard/
        projects/*/datasets/new/ datasets/*/retry/ datasets/*/discard/ projects/*/new-currency/
        projects/*/currencies/*/ projects/*/currencies/*/remove/ accounts/tokens/*/revoke/""",
    "owner owner": "projects/new/ projects/import/ projects/import/*/",
}
LEAST = {
    route: dict(zip(("GET", "POST"), ranks.split(), strict=True)) for ranks in PAGES for route in PAGES[ranks].split()
}
API_WITHOUT_OBJECT = {
    "DELETE api/skips/": "outsider",
    "GET api/presets/": "outsider",
    "GET api/projects/": "outsider",
    "POST api/projects/": "owner",
    "POST api/projects/import/": "owner",
}
SECRET = "Confidential"


def routes(patterns, before=""):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, before + str(each.pattern))
        else:
            yield before + (str(each.pattern) or "<rest>" * (before == "api/" and not each.name)), each.callback


def least_ranks(route, view):
    if endpoints := getattr(getattr(view, "cls", None), "endpoints", None):
        return {
            method: least_role(method, f"/{route}") if "<" in route else API_WITHOUT_OBJECT[f"{method} {route}"]
            for method in map(str.upper, endpoints)
        }
    return LEAST[re.sub("<.*?>", "*", route) or "."]


def address_of(route, things):
    kind = re.search(r"([\w/]*?)/<int:pk>", route.removeprefix("api/"))
    values = things | {"pk": things[kind[1]]} if kind else things
    if "/tables" in route:
        values = values | {"pk": things["with tables"]}
    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(values.get(name[1], "x")), route)


def things_of(project, admin):
    section = Pair.objects.get().section
    invited = project.memberships.get(user__username="clara")
    return {
        "projects": project.pk,
        "types": section.type_id,
        "sections": section.pk,
        "review": section.pk,
        "cite": section.pk,
        "entries": section.entry_id,
        "documents": section.document_id,
        "with tables": project.documents.last().pk,
        "members": invited.pk,
        "jobs": project.jobs.first().pk,
        "projects/import": Job.objects.create(key="arrival:1", state="failed").pk,
        "imports": project.imports.get(result__isnull=True).pk,
        "datasets": project.datasets.get().pk,
        "companies": section.entry.company_id,
        "other": project.companies.last().pk,
        "matches": Match.objects.first().pk,
        "accounts/tokens": Token.objects.create(user=admin).pk,
        "index": 0,
        "number": 1,
        "format_name": "parquet",
        "code": "NF",
    }


def outcome(client, method, address):
    with transaction.atomic():
        cookies = client.cookies.copy()
        if (method, address) == ("POST", "/api/projects/"):  # these two look at the body first
            response = client.post(address, {"name": "New", "preset": "blank"}, "application/json")
        elif (method, address) == ("POST", "/api/projects/import/"):
            response = client.post(address, {"file": ContentFile(b"PK", name="a.zip")})
        else:
            response = client.generic(method, address, "", "application/x-www-form-urlencoded")
        client.cookies = type(client.cookies)(cookies)
        content = response.getvalue()
        transaction.set_rollback(True)
    if response.status_code == 401 or response.get("Location", "").startswith("/accounts/login/?next="):
        return "asked to sign in", content
    return {403: "refused", 404: "not found", 405: "no such method"}.get(response.status_code, "served"), content


def test_every_address_keeps_to_the_roles(furnished, admin, historian, viewer, outsider, client_of):
    furnished.name = SECRET
    furnished.save()
    request_export(furnished)
    jobs.run_pending()
    things = things_of(furnished, admin)
    people = [outsider, viewer, historian, admin, User.objects.create_superuser("root")]
    clients = dict(zip(RANKS, [Client(), *map(client_of, people)], strict=True))
    found = list(routes(get_resolver().url_patterns))
    assert set(LEAST) - {re.sub("<.*?>", "*", route) or "." for route, _ in found} == set(), "these are gone"

    faults = []
    for route, view in found:
        address = address_of(route, things)
        for method, least in least_ranks(route, view).items():
            if outcome(clients["nobody"], method, address)[0] != "asked to sign in" and least != "nobody":
                faults.append(f"{method} {address}: open to anyone")
            seen = {rank: outcome(clients[rank], method, address) for rank in RANKS[1 : RANKS.index(least) + 1]}
            allowed = seen.pop(least, ("served",))[0]
            if allowed in ("refused", "asked to sign in") or (allowed == "not found" and "api/" not in route):
                faults.append(f"{method} {address}: {least} is {allowed}")
            for rank, (answer, content) in seen.items():
                hidden = (rank == "outsider" and least != "owner") or "accounts/tokens" in route
                expected = allowed if allowed == "no such method" else "not found" if hidden else "refused"
                if answer != expected or (hidden and SECRET.encode() in content):
                    faults.append(f"{method} {address}: {rank} is {answer}")
    assert not faults, "\n".join(faults)
