"""The `workbench` command."""

import io
import os
import sys

HELP = """Usage: workbench COMMAND [OPTIONS]. `workbench COMMAND --help` tells more.

  start            Run the workbench on this machine

Files in, files out, with nothing stored:
  extract          Read scans or other files into records
  train, tag       Learn from tagged sections; tag others
  simulate         Play the loop of correcting and learning
  convert          Convert between annotation formats
  retag            Make tags from a table of known values

Looking after an installation:
  import_folder    Add a folder of scans to a project
  account          Print a password link, or close an account
  backup, restore  Write everything into one file; bring it back
  verify           Check that what is stored is whole
  export_project, import_project
                   Move one project
  worker           Do background work, on a further machine

`workbench help --commands` lists Django's commands too."""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "workbench.settings")
    # The work is spread over processes; a thread pool in each would only fight for the same cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")

    # Django would list sixty commands, and give its own version.
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print(HELP)
    elif sys.argv[1:] in (["version"], ["--version"]):
        from importlib.metadata import version

        print(version("yearbook-workbench"))
    else:
        from django.core.management import execute_from_command_line

        execute_from_command_line()
