"""Reading what an operator sets. A faulty value stops the command with a message that says what is wanted."""

import os
import re
import zoneinfo
from importlib.util import find_spec
from typing import Any

import dj_database_url


def optional(name: str, pattern: str, meaning: str) -> str:
    value = os.environ.get(name, "")
    if value and not re.fullmatch(pattern, value):
        raise SystemExit(f"{name} must be {meaning}.")
    return value


def required(name: str, meaning: str) -> str:
    if not os.environ.get(name):
        raise SystemExit(f"Set {name}: {meaning}.")
    return os.environ[name]


def needs(module: str, name: str) -> None:
    if not find_spec(module):
        raise SystemExit(f'{name} needs further packages. Install the workbench with `pip install ".[server]"`.')


def time_zone() -> str:
    name = os.environ.get("WORKBENCH_TIME_ZONE") or "UTC"
    try:
        return zoneinfo.ZoneInfo(name).key
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise SystemExit("WORKBENCH_TIME_ZONE must be the name of a time zone, such as Europe/Paris.") from None


def postgresql() -> Any:
    """None where the database is to be SQLite."""
    example = "of the form postgres://USER:PASSWORD@HOST/DATABASE, with signs such as / and # percent-encoded"
    if not (address := optional("DATABASE_URL", r"postgres(ql)?://.*", example)):
        return None
    needs("psycopg", "DATABASE_URL")
    try:
        return dj_database_url.parse(address, conn_max_age=600, conn_health_checks=True)
    except ValueError:
        raise SystemExit(f"DATABASE_URL must be {example}.") from None


def s3_storage(bucket: str) -> dict[str, Any]:
    needs("storages", "WORKBENCH_S3_BUCKET")
    # Many S3-compatible servers refuse the checksums that Amazon's library adds unasked.
    os.environ.setdefault("AWS_REQUEST_CHECKSUM_CALCULATION", "when_required")
    os.environ.setdefault("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required")
    # Address and keys are always given, so that the library never goes looking for others on the machine or network.
    options = {
        "bucket_name": bucket,
        "endpoint_url": required("WORKBENCH_S3_URL", "the address of the S3 server"),
        "access_key": required("WORKBENCH_S3_ACCESS_KEY", "the name of a key that may read and write the bucket"),
        "secret_key": required("WORKBENCH_S3_SECRET_KEY", "that key's secret"),
        "region_name": os.environ.get("WORKBENCH_S3_REGION", "us-east-1"),
        "addressing_style": "path",
        "file_overwrite": False,
        "max_memory_size": 32 * 2**20,  # by default, a file of any size is fetched into memory
    }
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
