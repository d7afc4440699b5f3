import atexit
import os
import shutil
import tempfile

os.environ["WORKBENCH_DATA"] = tempfile.mkdtemp(prefix="workbench-tests-")
atexit.register(shutil.rmtree, os.environ["WORKBENCH_DATA"], ignore_errors=True)

from workbench.settings import *  # noqa: E402, F403
from workbench.settings import DATA, SQLITE  # noqa: E402

# A file, as in real use: the browser tests' server has several threads.
SQLITE["TEST"] = {"NAME": DATA / "test.sqlite3"}
SQLITE["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
