"""What the workbench's commands share."""

import os
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from annotation.text import InputError


class WorkbenchCommand(BaseCommand):
    """Starts quickly, and reports bad input as one line on standard error."""

    requires_system_checks: list[str] = []

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)  # not in the colour of errors
        self.stderr.flush()

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(error) from error
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error
        except BrokenPipeError:
            # The reader has seen enough, as with `| head`. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}." if error.filename else error) from error
