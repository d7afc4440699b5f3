"""An admin and historians, who use a running workbench over HTTP as their browsers would."""

import io
import random
import threading
import time
import uuid
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests
from fill import PASSWORD

import workbench

PROJECT = 1


class Person:
    def __init__(self, address: str, form: str, **fields: str) -> None:
        """Sign in by filling in this form."""
        self.address, self.session = address, requests.Session()
        self.session.trust_env = False  # no proxy
        shown = self.session.get(address + form).url.removeprefix(address)
        assert self.ask("POST", shown, data=fields, allow_redirects=False).status_code == 302

    def ask(self, method: str, path: str, **content: Any) -> requests.Response:
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"]}
        return self.session.request(method, self.address + path, headers=headers, timeout=150, **content)

    def api(self, method: str, path: str, **content: Any) -> Any:
        response = self.ask(method, f"/api/{path}", **content)
        assert response.ok, f"{method} {path}: {response.status_code} {response.text[:300]}"
        return response.json() if response.headers.get("Content-Type") == "application/json" else response.content


def scanned_book(pages: int) -> tuple[str, bytes]:
    """The demo's scans without their text, so that they need OCR. Each call gives another file."""
    packed = io.BytesIO()
    with zipfile.ZipFile(Path(workbench.__file__).parent / "demo" / "desfosses.zip") as demo:
        scans = [demo.read(name) for name in sorted(demo.namelist()) if name.endswith(".png")]
    with zipfile.ZipFile(packed, "w") as book:
        book.comment = uuid.uuid4().hex.encode()
        for page in range(pages):
            book.writestr(f"{page:04}.png", scans[page % len(scans)])
    return "book.zip", packed.getvalue()


class Team:
    def __init__(self, address: str, size: int) -> None:
        self.admin = Person(address, "/accounts/login/", username="admin", password=PASSWORD)
        self.historians = []
        for number in range(size):
            member = {"username": f"historian{number}", "role": "historian"}
            link = self.admin.api("POST", f"projects/{PROJECT}/members/", json=member)["password_link"]
            chosen = dict.fromkeys(["new_password1", "new_password2"], uuid.uuid4().hex)
            self.historians.append(Person(address, link.removeprefix(address), **chosen))

    @contextmanager
    def saving(self, pause: float) -> Iterator[None]:
        """Each historian takes a section, leaves a draft and saves it, about once in `pause` seconds."""
        self.saved: list[tuple[int, str]] = []  # what the server acknowledged: the section, and a note of its own
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: Counter[str] = Counter()
        self.over = threading.Event()
        threads = [threading.Thread(target=self.correct, args=[each, pause], daemon=True) for each in self.historians]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self.over.set()
            for thread in threads:
                thread.join()

    def correct(self, person: Person, pause: float) -> None:
        while not self.over.wait(random.uniform(0, pause)):
            taken = self.send(person, "next", "next/", {})
            if not (sheet := taken and taken.json()["sheet"]):
                continue
            note, pk = uuid.uuid4().hex, sheet["id"]
            work = {
                "tagged": sheet["stored"]["tagged"],
                "based_on": sheet["version"],
                "suggestion": sheet["suggestion"],
            }
            self.send(person, "draft", f"{pk}/draft/", work)
            time.sleep(random.uniform(0, pause))
            if self.send(person, "save", f"{pk}/save/", work | {"note": note}):
                self.saved.append((pk, note))

    def send(self, person: Person, kind: str, path: str, content: object) -> requests.Response | None:
        """As the correction screen does, try again until the server accepts or refuses."""
        while True:
            began = time.perf_counter()
            try:
                response = person.ask("POST", f"/review/{path}", json=content, allow_redirects=False)
            except requests.RequestException:
                self.errors["no answer"] += 1
            else:
                self.seconds[kind].append(time.perf_counter() - began)
                if response.status_code == 200:
                    return response
                self.errors[str(response.status_code)] += 1
                if response.status_code < 500:
                    return None
            if self.over.wait(0.5):
                return None

    def lost(self) -> int:
        """Acknowledged saves that are not in their section's history exactly once."""
        return sum(
            [each["note"] for each in self.admin.api("GET", f"sections/{pk}/history/")["results"]].count(note) != 1
            for pk, note in self.saved
        )

    def jobs(self, **query: str) -> list[dict[str, Any]]:
        return self.admin.api("GET", f"projects/{PROJECT}/jobs/", params=query)["results"]
