"""Settings. Everything that an operator may change comes from the environment."""

import gc
import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import global_settings

from workbench.data_folder import data_folder, secret_key
from workbench.environment import needs, optional, postgresql, required, s3_storage, time_zone

HERE = Path(__file__).parent
DATA = data_folder()

DEBUG = False
REDIS_URL = os.environ.get("WORKBENCH_REDIS_URL", "")
S3_BUCKET = os.environ.get("WORKBENCH_S3_BUCKET", "")
if REDIS_URL or S3_BUCKET:  # with a key of its own, each machine would sign out whom the others signed in
    required("WORKBENCH_SECRET_KEY", "the same 50 or more random characters on every machine")
SECRET_KEY = os.environ.get("WORKBENCH_SECRET_KEY") or secret_key(DATA)
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]

INSTALLED_APPS = [
    "workbench",
    "learning",
    "annotation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.forms",
    "axes",
    "django_htmx",
    "django_tasks",
    "django_tasks_db",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
    "workbench.health.Outages",
]
ROOT_URLCONF = "workbench.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "workbench.forms.Renderer"

# Rounds, imports and exports hold thousands of sections at a time. At Python's usual 700 new objects, looking for
# garbage among them takes a fifth of the time.
gc.set_threshold(10_000)

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA / "workbench.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {
        # A deferred transaction that starts to write while another does fails at once instead of waiting its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000",
    },
}
DATABASES: dict[str, Any] = {"default": postgresql() or SQLITE}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# A round never waits behind a book's OCR, nor an export behind either.
QUEUES = ["rounds", "reading", "data", "neural"]
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": QUEUES}}
if REDIS_URL:
    needs("django_tasks_rq", "WORKBENCH_REDIS_URL")
    INSTALLED_APPS.append("django_rq")
    TASKS["default"]["BACKEND"] = "django_tasks_rq.RQBackend"
    # A save must not wait long for a Redis that is gone. A job has no time limit: its heartbeat shows that it lives.
    timed = f"{REDIS_URL}{'&' if '?' in REDIS_URL else '?'}socket_connect_timeout=2"
    RQ_QUEUES = {queue: {"URL": timed, "DEFAULT_TIMEOUT": -1} for queue in QUEUES}

MEDIA_ROOT = DATA / "files"
if S3_BUCKET:
    STORAGES = {**global_settings.STORAGES, "default": s3_storage(S3_BUCKET)}
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
MAX_UPLOAD_BYTES = 4 * 2**30
DATA_UPLOAD_MAX_NUMBER_FILES = 5000
FILE_UPLOAD_MAX_MEMORY_SIZE = 50 * 2**20  # of a whole request; larger ones go through temporary files

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By name and address together, so that nobody can lock out a colleague, or a whole institute behind one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = AXES_ENABLE_ADMIN = False
AXES_SENSITIVE_PARAMETERS: list[str] = []  # the log is to name the account and the address; passwords are always hidden
AXES_LOCKOUT_CALLABLE = "workbench.people.locked_out"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "workbench.api.protocol.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["workbench.api.protocol.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "workbench.api.protocol.OneRenderer",
    "DEFAULT_SCHEMA_CLASS": "workbench.api.schema.EndpointSchema",
    "EXCEPTION_HANDLER": "workbench.api.protocol.refuse",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Yearbook Workbench",
    "DESCRIPTION": "## Access\nSend `Authorization: Token …`, with one of [your tokens](/accounts/tokens/). [Home](/)",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SORT_OPERATIONS": False,
    "POSTPROCESSING_HOOKS": ["workbench.api.schema.add_components"],
}

# The address of a reverse proxy in front of the workbench, where others are to reach it.
PUBLIC_URL = optional(
    "WORKBENCH_URL", r"https?://[^/?#@\s]+/?", "an address without a path, such as https://books.example.org"
).rstrip("/")
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
# Whose word is taken for a visitor's address.
PROXY = os.environ.get("WORKBENCH_PROXY", "127.0.0.1") if PUBLIC_URL else ""

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français"), ("de", "Deutsch")]
TIME_ZONE = time_zone()

LOG_LEVEL = optional("WORKBENCH_LOG", "(?i)debug|info|warning|error", "info or warning").upper()
LOG_LEVEL = LOG_LEVEL or ("INFO" if PUBLIC_URL else "WARNING")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} [{process}] {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}}
    | {name: {"level": LOG_LEVEL} for name in ("workbench", "learning", "annotation")},
}
