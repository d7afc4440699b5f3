import os
import signal
import sys
import threading
import webbrowser
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.core.wsgi import get_wsgi_application
from django.db import IntegrityError, transaction
from waitress import create_server

from annotation.management.base import WorkbenchCommand
from annotation.reading import ocr_problem
from workbench.accounts import password_link
from workbench.demo import load_demo
from workbench.supervisor import workers


def allow_open_files(wanted: int) -> None:
    """Django keeps every file of an upload open, and the usual allowance is less than a book's scans."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))


def behind_proxy() -> dict[str, Any]:
    """Only the proxy's own entry in X-Forwarded-For counts: a visitor can write the ones before it."""
    if not settings.PUBLIC_URL:
        return {}
    return {
        "url_scheme": settings.PUBLIC_URL.partition(":")[0],
        "trusted_proxy": settings.PROXY,
        "trusted_proxy_count": 1,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }


class Command(WorkbenchCommand):
    help = "Run the workbench and its workers on this machine, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="where to listen, for a proxy on another machine")
        parser.add_argument("--no-workers", action="store_true", help="serve pages only: `worker` runs elsewhere")
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
        parser.add_argument("--no-demo", action="store_true", help="on the first start, leave out the demo")

    def handle(self, *args: Any, **options: Any) -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        host, queues = options["host"], [] if options["no_workers"] else settings.QUEUES
        if host not in ("127.0.0.1", "localhost") and not settings.PUBLIC_URL:
            raise CommandError(
                "Set WORKBENCH_URL to the address that people will type, such as https://books.example.org."
            )
        call_command("migrate", verbosity=0, skip_checks=True)
        if not User.objects.exists():
            with suppress(IntegrityError):  # another machine, starting at the same moment, was first
                self.first_start(with_demo=not options["no_demo"])
        if queues and (problem := ocr_problem("fr")):
            self.say(f"Scans cannot be read yet; everything else works. {problem}")

        allow_open_files(settings.DATA_UPLOAD_MAX_NUMBER_FILES + 1000)
        try:
            server = create_server(
                get_wsgi_application(),
                host=host,
                port=options["port"],
                threads=8,
                max_request_body_size=settings.MAX_UPLOAD_BYTES,
                recv_bytes=1 << 18,  # with the default of 8 kB, a large upload is mostly turns of the event loop
                asyncore_use_poll=True,  # select() fails once an upload has over a thousand files open
                **behind_proxy(),
            )
        except (OSError, OverflowError, ValueError) as error:
            raise CommandError(
                f"Port {options['port']} of {host} cannot be used ({error}). Choose another with --port."
            ) from None

        # A host name can stand for several addresses, each with a socket of its own.
        port = server.effective_port if hasattr(server, "effective_port") else server.effective_listen[0][1]
        address = f"http://{host}:{port}"
        admin = User.objects.filter(username="admin", is_superuser=True).first()
        site = settings.PUBLIC_URL or address
        entrance = f"{site}/"
        if admin and not admin.has_usable_password():
            entrance = site + password_link(admin)
            self.say(f"Choose a password for the user admin with this one-time link:\n  {entrance}")
        with workers(queues):
            self.say(f"Yearbook Workbench is at {address}/ and keeps its data in {settings.DATA}. Ctrl-C stops it.")
            if not options["no_browser"]:
                # A browser may hold on until its page has loaded, or until it is closed.
                threading.Thread(target=webbrowser.open, args=[entrance], daemon=True).start()
            server.run()

    @transaction.atomic
    def first_start(self, *, with_demo: bool) -> None:
        admin = User.objects.create_superuser("admin", password=os.environ.get("WORKBENCH_ADMIN_PASSWORD") or None)
        if with_demo:
            self.say("Preparing the demo…")
            load_demo(admin)
