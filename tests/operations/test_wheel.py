"""What `pip install` gives someone who has no checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.running import direct, machine, started

ROOT = Path(__file__).parents[2]
PACKAGES = ("annotation", "learning", "workbench")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as packed:
        packed.extractall(folder)
    return folder


def files_in(folder):
    found = (path.relative_to(folder) for package in PACKAGES for path in (folder / package).rglob("[!.]*.*"))
    return {path for path in found if "__pycache__" not in path.parts}


def test_the_wheel_holds_every_template_preset_translation_and_demo_book(installed):
    assert files_in(installed) == files_in(ROOT)


def test_start_and_extract_run_away_from_the_checkout(installed, tmp_path, monkeypatch):
    monkeypatch.chdir(installed)  # `python -m` looks here first
    book = Path("workbench", "demo", "handbuch.zip")
    command = [sys.executable, "-m", "workbench", "extract", book, "--preset", "handbuch", "--format", "outline"]
    assert b"Kapital" in subprocess.check_output(command, env=machine(tmp_path).environment)
    with started(tmp_path, "--no-demo", "--no-workers") as (_, address):
        assert "Se connecter" in direct().get(address, headers={"Accept-Language": "fr"}).text
        assert direct().get(f"{address}/static/css/base.css").ok
