"""Keeping a section type's models, and choosing the one in use."""

import io
import tempfile
import uuid
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max

from annotation.models import SectionType
from learning.core.model import Model
from learning.models import ModelVersion
from learning.services.stored_advice import with_advice


def write_model(section_type: SectionType, model: Model) -> str:
    packed = io.BytesIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        model.save(Path(folder))
        for path in Path(folder).rglob("*"):
            archive.write(path, path.relative_to(folder))
    return default_storage.save(f"models/{section_type.pk}/{uuid.uuid4().hex}.zip", ContentFile(packed.getvalue()))


def store_version(section_type: SectionType, model: Model, **fields: Any) -> ModelVersion:
    # The file first: a worker killed in between leaves a stray file, never a version without one.
    name = write_model(section_type, model)
    with transaction.atomic():
        SectionType.objects.select_for_update().get(pk=section_type.pk)
        number = (section_type.versions.aggregate(last=Max("number"))["last"] or 0) + 1
        known = {"engine": model.facts.engine, "may_accept": model.may_accept}
        return ModelVersion.objects.create(type=section_type, number=number, file=name, **known | fields)


def read_model(name: str) -> Model:
    with tempfile.TemporaryDirectory() as folder, default_storage.open(name) as file, zipfile.ZipFile(file) as archive:
        archive.extractall(folder)
        return Model.load(Path(folder))


load_file = lru_cache(maxsize=8)(read_model)


def load_version(version: ModelVersion) -> Model:
    return with_advice(load_file(version.file.name), version)


def version_in_use(section_type: SectionType) -> ModelVersion | None:
    return section_type.versions.filter(in_use=True).first()


def model_in_use(section_type: SectionType) -> Model | None:
    version = version_in_use(section_type)
    return load_version(version) if version else None


@transaction.atomic
def put_in_use(version: ModelVersion, *, held: bool = False) -> bool:
    """Make this the model that scores. Only an admin's choice, which is `held`, replaces an earlier such choice."""
    SectionType.objects.select_for_update().get(pk=version.type_id)
    versions = version.type.versions
    if not held and versions.filter(held=True).exists():
        return False
    versions.filter(in_use=True).update(in_use=False, held=False)
    versions.filter(pk=version.pk).update(in_use=True, held=held)
    return True
