"""Reading the settings for several machines."""

import os
from typing import Any


def required(name: str, meaning: str) -> str:
    if not os.environ.get(name):
        raise SystemExit(f"Set {name}: {meaning}.")
    return os.environ[name]


def s3_storage(bucket: str) -> dict[str, Any]:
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
