from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from annotation.management.base import WorkbenchCommand
from workbench import accounts
from workbench.archives.schema import require_current_tables


class Command(WorkbenchCommand):
    help = "Print a one-time link at which this person chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the user name")
        change = parser.add_mutually_exclusive_group()
        change.add_argument("--site-admin", action="store_true", help="first make the account, new or not, one")
        change.add_argument("--close", action="store_true", help="instead, end its sign-ins and API tokens")
        change.add_argument("--reopen", action="store_true", help="first open a closed account again")

    def handle(self, *args: Any, **options: Any) -> None:
        require_current_tables()
        name = options["name"]
        person = accounts.make_site_admin(name) if options["site_admin"] else accounts.find_account(name)
        if options["close"] or options["reopen"]:
            accounts.set_open(person, options["reopen"])
        if not person.is_active:
            self.say(f"The account {person} is closed, and its work stays. --reopen opens it again.")
            return
        self.say(f"This link works once, within three days, and sets the password of {person}.")
        if not settings.PUBLIC_URL:
            self.say("If the workbench runs on another port than 8000, change that in the link.")
        self.stdout.write((settings.PUBLIC_URL or "http://127.0.0.1:8000") + accounts.password_link(person))
