"""The one folder that holds everything stored."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    folder = Path(os.environ.get("WORKBENCH_DATA") or user_data_path("yearbook-workbench", appauthor=False))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"{folder} cannot be made ({error.strerror}). Set WORKBENCH_DATA to another folder.") from None
    return folder


def secret_key(folder: Path) -> str:
    """This installation's own secret, made on first use."""
    path = folder / "secret-key"
    if not path.exists():
        # Written under another name first: a process starting alongside must never read half a key.
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        with suppress(FileExistsError):
            Path(draft.name).rename(path)
    return path.read_text()
