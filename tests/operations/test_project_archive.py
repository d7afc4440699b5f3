import io
import json
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.db import models
from django.urls import reverse

from annotation.models import Document, Import, Job, Membership, Project, Revision, SearchText, Section
from annotation.services import jobs
from annotation.services.documents import add_document
from annotation.services.selection import everything_reviewed
from annotation.text import InputError
from learning.models import ModelVersion
from tests.browsing.tour import walk
from tests.factories import make_section, verified_section
from workbench.archives.checks import verify
from workbench.archives.projects import LEFT_OUT, export_project, import_project, project_tables
from workbench.archives.references import IDS, ways_to_files
from workbench.archives.tables import everything, fields_of, label_of, lasting_tables, rows_of

NO_PROJECTS = {"auth.user", "annotation.token"}
# JSON and large numbers in which no row's id stands. Any other such column belongs in references.IDS.
WITHOUT_IDS = """project.rules project.currencies sectiontype.labels sectiontype.shapes document.problems page.source
entry.details section.start section.end section.extra section.doubtful dataset.summary import.choices import.preview
modelversion.scores round.counts enginechoice.comparison neuralmodel.labels neuralmodel.scores"""
BOOK = b"FORGES DE VALBRUNE\nCAPITAL SOCIAL : 500.000 fr.\n"


def packed(project):
    stream = io.BytesIO()
    export_project(project, stream)
    return stream.getvalue()


def pointing(table):
    return {way.split(".")[0] for way in [*IDS.get(label_of(table), {}), *ways_to_files(table)]}


def without_ids(project):
    """Each table's rows, with a link to another row written as that row's place in its table."""
    tables = {
        table: list(rows_of(everything(table).filter(**{lookup: project.pk})))
        for table, lookup in project_tables().items()
    }
    places = {table: {row.get("id"): at for at, row in enumerate(rows)} for table, rows in tables.items()}
    for table, rows in tables.items():
        for name, field in fields_of(table).items():
            target = table if name == "id" else field.related_model
            for row in rows:
                if name in pointing(table) or (table, name) == (Project, "name"):
                    del row[name]
                elif target in places and row[name] is not None:
                    row[name] = places[target][row[name]]
    return tables


def test_no_table_and_no_column_with_ids_is_forgotten():
    carried = project_tables()
    assert {label_of(table) for table in lasting_tables(apps) if table not in carried} == LEFT_OUT | NO_PROJECTS
    opaque = {
        f"{table._meta.model_name}.{name}"
        for table in carried
        for name, field in fields_of(table).items()
        if type(field) in (models.JSONField, models.BigIntegerField) and name not in pointing(table)
    }
    assert opaque == set(WITHOUT_IDS.split())


def test_a_project_goes_out_and_comes_in_whole_through_the_browser(furnished, admin, client_of):
    browser, owner = client_of(admin), client_of(User.objects.create_superuser("root"))
    browser.post(reverse("archive", args=[furnished.pk]))
    jobs.run_pending()
    content = browser.get(reverse("archive-file", args=[furnished.pk])).getvalue()
    waiting = owner.post(reverse("import-project"), {"file": ContentFile(content, name="a.zip")}).url
    jobs.run_pending()
    job = Job.objects.get(key__startswith="arrival")
    Job.objects.filter(pk=job.pk).update(state="running", heartbeat=None)  # as if killed before it could say so
    jobs.run_job.call(job.pk)

    original, copy = Project.objects.all()
    assert f"“Annuaire ({copy.pk})” is here" in owner.get(waiting).text
    before = without_ids(original)
    assert [table for table, rows in before.items() if not rows] == [], "the test's project lacks rows of these"
    assert without_ids(copy) == before
    book, capital = copy.documents.first(), copy.types.get(key="capital")
    first = ModelVersion.objects.get(type=capital, number=1)
    assert book.held == [copy.sections.get(audits__isnull=False).pk]
    assert first.network == capital.networks.get().pk
    assert first.report["disputes"][0]["section"] == Section.with_retired.get(project=copy, retired=True).pk
    assert Import.objects.get(project=copy, name="done").result["documents"] == [book.pk]
    assert copy.datasets.get().selection["documents"] == list(everything_reviewed(copy).documents)
    assert book.files.get().file.name == f"documents/{book.pk}/files/desfosses.zip"
    assert list(verify()) == []
    assert list(copy.memberships.values_list("user__username", flat=True)) == ["root"]
    ModelVersion.objects.filter(number=1).update(report={})
    walk(owner, [reverse("project", args=[copy.pk])])


def test_the_commands_bring_authors_without_rights_and_go_on_reading(project, historian, tmp_path):
    verified_section(project, "[500|chg-amount] fr.", historian)
    add_document(Document(project=project, title="Unread", language="fr"), [ContentFile(BOOK, name="a.txt")], None)
    SearchText.objects.all().delete()  # as just after an import of annotations
    call_command("export_project", "Annuaire", tmp_path / "a.zip")
    User.objects.filter(pk=historian.pk).update(username="someone-else")
    Job.objects.all().delete()
    project.types.update(labels=[], shapes=[])

    call_command("import_project", tmp_path / "a.zip", admin="ada")

    author = Revision.objects.latest("pk").author
    assert (author.username, author.has_usable_password(), author.memberships.count()) == ("hugo", False, 0)
    for job in Job.objects.all():
        jobs.run_job.call(job.pk)
    assert SearchText.objects.filter(section__revision__author=author).exists()
    assert Document.objects.filter(title="Unread").last().sections.filter(text="500.000 fr.").exists()
    call_command("backup", tmp_path / "b.zip")
    with pytest.raises(CommandError, match="it is a backup, not a project"):
        call_command("import_project", tmp_path / "b.zip", admin="ada")


def edit(table, **changes):
    def change(members):
        first, *rest = members[f"tables/annotation.{table}.jsonl"].splitlines(keepends=True)
        members[f"tables/annotation.{table}.jsonl"] = b"".join(
            [json.dumps(json.loads(first) | changes).encode() + b"\n", *rest]
        )

    return change


def test_a_faulty_archive_is_refused_by_its_cause_and_leaves_nothing(project, admin, repack, settings):
    verified_section(project, "[500|chg-amount] fr.", admin)
    book = add_document(Document(project=project, title="Book"), [ContentFile(BOOK, name="a.txt")], admin)
    book.pages.create(index=0, source={"name": "a", "file": "a", "content": {"kind": "text", "member": "a.txt"}})
    sound, files = packed(project), set(Path(settings.MEDIA_ROOT).rglob("*.*"))
    foreign = make_section(project, "Not in the archive")
    outside = {"name": "a", "file": "a", "content": {"kind": "text", "member": "../../../secret-key"}}
    faults = {
        "leads out of the archive": lambda members: members.update({"files/../a.txt": b""}),
        "is not the name of a project's file": edit("sourcefile", file=f"documents/{book.pk}/../../../a.txt"),
        "annotation.document 999999, which is not in": edit("sourcefile", file="documents/999999/files/a.txt"),
        "outside its document's folder": edit("page", source=outside),
        f"annotation.section {foreign.pk}, which is not in": edit("revision", section_id=foreign.pk),
        "line 1: the span 0–9 ends after": edit(
            "revision", data='{"text":"","spans":[{"start":0,"end":9,"label":"a"}]}'
        ),
        "Expected `int`": edit("revision", version="one"),
        "no preset": edit("project", preset="../blank"),
        "the database refuses": edit("revision", version=-1),
        "no manifest.json. Choose a file that “Export the project” wrote": lambda members: members.pop("manifest.json"),
        "0 of its 1 files": lambda members: members.pop(f"files/{book.files.get().file.name}"),
    }
    for cause, change in faults.items():
        with pytest.raises(InputError, match=f"^a.zip: .*{cause}(?s:.*) Nothing was imported"):
            import_project(io.BytesIO(repack(sound, change)), "a.zip", admin)
    with pytest.raises(InputError, match="is damaged"):
        import_project(io.BytesIO(sound[: len(sound) // 2]), "a.zip", admin)
    assert (Project.objects.count(), set(Path(settings.MEDIA_ROOT).rglob("*.*"))) == (1, files)


def test_an_archive_that_a_mac_unpacked_and_packed_again_is_read(project, admin, repack):
    add_document(Document(project=project, title="Book"), [ContentFile(BOOK, name="a.txt")], admin)

    def into_a_folder(members):
        members |= {f"annuaire/{name}": members.pop(name) for name in list(members)}
        members |= {"annuaire/files/": b"", "annuaire/files/.DS_Store": b"", "__MACOSX/annuaire/._manifest.json": b""}

    copy = import_project(io.BytesIO(repack(packed(project), into_a_folder)), "a.zip", admin)
    with copy.documents.get().files.get().file.open() as stored:
        assert stored.read() == BOOK


def test_roles_accounts_and_jobs_in_an_archive_are_ignored(project, admin, outsider, repack):
    def add(members):
        role = {"id": 1, "project_id": project.pk, "user_id": outsider.pk, "role": 3}
        members["tables/annotation.membership.jsonl"] = json.dumps(role)
        members["tables/annotation.job.jsonl"] = json.dumps({"id": 1, "function": "builtins.print"})
        members["tables/auth.user.jsonl"] = json.dumps({"id": outsider.pk, "is_superuser": True})

    import_project(io.BytesIO(repack(packed(project), add)), "a.zip", admin)
    assert not Job.objects.exists()
    assert not Membership.objects.filter(user=outsider).exists()
    assert not User.objects.filter(is_superuser=True).exists()
