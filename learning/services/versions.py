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


def store_version(section_type: SectionType, model: Model, **fields: Any) -> ModelVersion:
    packed = io.BytesIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        model.save(Path(folder))
        for path in Path(folder).rglob("*"):
            archive.write(path, path.relative_to(folder))
    number = (section_type.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    # The file first: a worker killed in between leaves a stray file, never a version without one.
    name = default_storage.save(
        f"models/{section_type.pk}/{number}-{uuid.uuid4().hex[:8]}.zip", ContentFile(packed.getvalue())
    )
    return ModelVersion.objects.create(type=section_type, number=number, file=name, **fields)


@lru_cache(maxsize=8)
def load_file(name: str) -> Model:
    with tempfile.TemporaryDirectory() as folder, default_storage.open(name) as file, zipfile.ZipFile(file) as archive:
        archive.extractall(folder)
        return Model.load(Path(folder))


def load_version(version: ModelVersion) -> Model:
    return load_file(version.file.name)


def version_in_use(section_type: SectionType) -> ModelVersion | None:
    return section_type.versions.filter(in_use=True).first()


def model_in_use(section_type: SectionType) -> Model | None:
    version = version_in_use(section_type)
    return load_version(version) if version else None


@transaction.atomic
def put_in_use(version: ModelVersion) -> None:
    version.type.versions.filter(in_use=True).update(in_use=False)
    ModelVersion.objects.filter(pk=version.pk).update(in_use=True)
