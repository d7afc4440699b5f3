import pytest

from annotation.formats import read_sections


@pytest.fixture
def file_of(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(file_of):
    return lambda name, content, notes=None: list(read_sections(file_of(name, content), name, notes))
