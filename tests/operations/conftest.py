import io
import zipfile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation.models import Audit, Document, Draft, Import, Match, Page, Section
from learning.models import Borrowed, EngineChoice, ModelVersion, NeuralModel, StoredScores
from tests.browsing.tour import furnish


@pytest.fixture
def furnished(project, admin):
    """The tour's project, and a row in each table that the tour leaves empty."""
    furnish(project, admin)
    Page.objects.filter(source={}).update(source={"name": "a", "file": "a", "content": {"kind": "text"}})
    capital = project.types.get(key="capital")
    one, two = capital.sections.filter(suggestion__isnull=False, revision=None).order_by("pk")[:2]
    one.predecessors.add(two)
    Audit.objects.create(section=one, suggestion=one.suggestion)
    Draft.objects.create(section=two, user=admin, based_on=0, data=two.suggestion.data)
    Match.objects.get_or_create(project=project, earlier=one.entry, later=two.entry)
    Borrowed.objects.create(type=capital, data="[]")
    EngineChoice.objects.create(type=capital)
    file = default_storage.save(f"models/{capital.pk}/network.zip", ContentFile(b"weights"))
    network = NeuralModel.objects.create(type=capital, file=file, labels=[], scores={}, trained_on=1, seconds=1.5)
    StoredScores.objects.create(network=network, section=one, data=b"\0\xff")
    ModelVersion.objects.filter(number=1).update(network=network.pk, report={"disputes": [{"section": two.pk}]})
    Document.objects.filter(pk=one.document_id).update(held=[one.pk])
    Import.objects.create(project=project, name="done", result={"documents": [one.document_id]}, added_by=admin)
    Section.objects.filter(pk=two.pk).update(retired=True, rank=None)
    return project


@pytest.fixture
def repack():
    def changed(content, change):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        change(members)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, member in members.items():
                archive.writestr(name, member)
        return packed.getvalue()

    return changed
