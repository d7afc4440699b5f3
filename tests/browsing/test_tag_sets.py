import pytest
from django.urls import reverse

from annotation.models import Job, Revision, Section, SectionType
from annotation.presets import Label, Shape
from annotation.services import jobs
from annotation.services.jobs import run_pending
from annotation.services.revisions import save_revision
from annotation.services.setup import create_type
from annotation.services.tagsets import save_label
from annotation.text import tagged
from tests.factories import make_document, make_section, verified_section


@pytest.fixture
def staff(project):
    """A type of the admin's own, with three labels."""
    kind = create_type(project, "Staff")
    for title, key in (("Workers", "1"), ("Hands", "2"), ("Clerks", "3")):
        save_label(kind, Label("", "count", title, key))
    Job.objects.all().delete()
    return kind


@pytest.fixture
def post(admin, client_of, staff):
    def send(name, id="", user=admin, **data):
        return client_of(user).post(reverse(name, args=[staff.pk], query={"id": id}), data, follow=True)

    return send


def now(kind):
    return SectionType.objects.get(pk=kind.pk).tagset


def labels_of(section):
    return [span.label for span in Section.objects.get(pk=section.pk).tagged.spans]


def test_an_admin_adds_a_type_with_a_label_and_a_shape(project, admin, client_of):
    client = client_of(admin)
    client.post(reverse("tagsets", args=[project.pk]), {"title": "Dividendes"})
    kind = project.types.get(title="Dividendes")
    typed = {"title": "Année", "kind": "date", "key": "a", "guideline": "The year.", "examples": "en [1950]\r\n\r\n"}
    client.post(reverse("label", args=[kind.pk]), typed)
    shape = {"title": "Coupon", "labels": ["annee"], "attributes": "tax: gross, net"}
    client.post(reverse("shape", args=[kind.pk]), shape)
    assert now(kind).labels == (Label("annee", "date", "Année", "a", "The year.", ("en [1950|annee]",)),)
    assert now(kind).shapes == (Shape("coupon", ("annee",), "Coupon", {"tax": ("gross", "net")}),)


def test_saving_the_presets_forms_untouched_changes_nothing(project, admin, client_of):
    client, kind = client_of(admin), project.types.get(key="capital")
    for name, things in (("label", kind.tagset.labels), ("shape", kind.tagset.shapes)):
        for thing in things:
            address = reverse(name, args=[kind.pk], query={"id": thing.id})
            assert client.post(address, client.get(address).context["form"].initial).status_code == 302
    assert now(kind) == kind.tagset
    assert not Job.objects.exists()


def test_new_ids_are_distinct_whatever_the_name(post, staff):
    for title in ("职工", "工人", "Link", "Workers!"):
        post("label", title=title, kind="text")
    assert [label.id for label in now(staff).labels[3:]] == ["label", "label-2", "link-2", "workers-2"]


@pytest.mark.parametrize(
    ("name", "typed", "problem"),
    [
        ("label", {"key": "1"}, "valid choice"),
        ("label", {"key": "e"}, "valid choice"),
        ("label", {"title": "workers"}, "already one called"),
        ("label", {"examples": "no brackets"}, "Put the tagged words"),
        ("shape", {"labels": ["workers"], "attributes": "no colon"}, "a colon"),
        ("shape", {"labels": ["lost"]}, "valid choice"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_typed(post, staff, name, typed, problem):
    typed = {"title": "Apprentices", "kind": "count"} | typed
    response = post(name, **typed)
    assert problem in response.text and f'value="{typed["title"]}"' in response.text
    assert now(staff) == staff.tagset


def test_a_renamed_label_keeps_its_id_and_its_tags(project, historian, post, staff):
    section = verified_section(project, "[40|workers]", historian, type="staff")
    post("label", "workers", title="Ouvriers", kind="count", key="1")
    assert (now(staff).titles["workers"], labels_of(section)) == ("Ouvriers", ["workers"])


def test_a_merge_rewrites_no_revision_and_can_be_undone(project, historian, post, client_of):
    section = verified_section(project, "[40|hands]", historian, type="staff")
    stored = list(Revision.objects.values())

    def listed(label):
        return len(client_of(historian).get(reverse("sections", args=[project.pk]), {"label": label}).context["rows"])

    post("label", "hands", action="merge", into="workers")
    assert (labels_of(section), listed("workers"), listed("hands")) == (["workers"], 1, 1)
    post("label", "workers", action="merge", into="clerks")
    assert (labels_of(section), listed("clerks")) == (["clerks"], 1)
    assert "still in use" in post("label", "clerks", action="merge", into="hands").text
    post("label", "hands", action="restore")
    assert (labels_of(section), listed("clerks"), listed("hands")) == (["hands"], 0, 1)
    assert list(Revision.objects.values()) == stored


def test_a_label_in_use_is_not_deleted_even_once_its_author_is(project, historian, post, staff):
    section = verified_section(project, "[40|hands]", historian, type="staff")
    save_revision(section, historian, tagged("[40|workers]"), 1)
    historian.delete()
    assert "Retire or merge it instead" in post("label", "hands", action="delete").text  # the history cites it
    post("label", "workers", action="retire")
    post("label", "clerks", action="delete")
    assert [(label.id, label.retired) for label in now(staff).labels] == [("workers", True), ("hands", False)]
    assert labels_of(section) == ["workers"]


def test_a_restored_label_gives_up_a_key_that_another_has_taken(post, staff):
    post("label", "hands", action="retire")
    post("label", title="Foremen", kind="count", key="2")
    post("label", "hands", action="restore")
    assert [label.key for label in now(staff).labels] == ["1", "", "3", "2"]


def test_a_change_of_kind_checks_peoples_tags_anew(project, historian, post):
    section = verified_section(project, "[quelques|workers]", historian, type="staff")
    assert section.failed == "|unreadable|"
    post("label", "workers", title="Workers", kind="text")
    jobs.run_job.call(Job.objects.get(key__startswith="recheck").pk)
    assert Section.objects.get().failed == ""


def test_suggestions_follow_a_merge_and_a_retirement(project, historian, post):
    for number in range(4):
        text = f"Ouvriers: [{40 + number}|workers]. Aides: [{number + 2}|hands]. Commis: [{number + 1}|clerks]."
        verified_section(project, text, historian, type="staff")
    section = make_section(project, "Ouvriers: 55. Aides: 7. Commis: 3.", type="staff")
    run_pending()
    assert labels_of(section) == ["workers", "hands", "clerks"]
    post("label", "hands", action="merge", into="workers")
    post("label", "clerks", action="retire")
    run_pending()
    assert Section.objects.get(pk=section.pk).labels == "|workers|"


def test_only_admins_change_a_tag_set_but_members_read_it(project, historian, outsider, post, staff, client_of):
    for user, status in ((historian, 403), (outsider, 404)):
        for name in ("tagset", "label", "shape"):
            assert post(name, user=user, title="Mine", kind="text").status_code == status
        assert client_of(user).post(reverse("tagsets", args=[project.pk]), {"title": "Mine"}).status_code == status
    assert "Workers" in client_of(historian).get(reverse("tagset", args=[staff.pk])).text


def test_a_text_saved_before_its_type_had_labels_is_not_taken_to_hold_nothing(project, historian):
    kind = create_type(project, "Output")
    verified_section(project, "40 000 tonnes", historian, type=kind.key)
    save_label(kind, Label("", "count", "Tonnes"))
    assert [(each.state, each.rank) for each in kind.sections.all()] == [("queued", -1)]


def test_an_admin_is_told_what_a_new_type_still_needs(project, staff, admin, client_of):
    make_document(project)
    assert "There is nothing to tag yet." in client_of(admin).get("/").text
    assert "Add a shape before anyone corrects." in client_of(admin).get(reverse("tagset", args=[staff.pk])).text
