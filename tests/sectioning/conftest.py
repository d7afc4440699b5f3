import pytest

from annotation.services.projects import create_project


@pytest.fixture
def project(admin):
    return create_project("Register", "blank", admin)
