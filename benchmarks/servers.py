"""Throw-away servers on 127.0.0.1: PostgreSQL, Valkey or Redis, SeaweedFS, and a small disk."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
LOOPBACK = "127.0.0.1"
DISK_SIZE = "size=2g"


def until(what: str, found: Callable[[], T | None], seconds: float = 180, every: float = 0.1) -> T:
    deadline = time.monotonic() + seconds
    while not (result := found()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(every)
    return result


def free_ports(first: int) -> Iterator[int]:
    for port in range(first, first + 20):
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((LOOPBACK, port))
            except OSError:
                continue
        yield port


def program(*names: str) -> str:
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    for name in names:
        if found := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debian])):
            return found
    raise SystemExit(f"Put {' or '.join(names)} on the PATH. Debian or conda-forge has it.")


@contextmanager
def listening(command: list[Any], port: int, log: Path) -> Iterator[None]:
    def answers() -> bool:
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, port)) == 0

    with log.open("a") as out, subprocess.Popen(list(map(str, command)), stdout=out, stderr=out) as process:
        try:
            until(command[0], answers)
            yield
        finally:
            process.kill()


class Postgres:
    def __init__(self, folder: Path, port: int) -> None:
        self.folder, self.port = folder, port
        self.settings = {"DATABASE_URL": f"postgres://workbench@{LOOPBACK}:{port}/postgres"}

    def run(self, name: str, *arguments: str) -> int:
        owner = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        command = [program(name), "-D", str(self.folder / "data"), *arguments]
        return subprocess.run(command, user=owner, cwd="/", stdout=subprocess.DEVNULL).returncode

    def keep_running(self) -> None:
        """PostgreSQL shuts down when it cannot write its log of changes."""
        options = f"-p {self.port} -k {self.folder} -c listen_addresses={LOOPBACK}"
        if self.run("pg_ctl", "status"):
            assert not self.run("pg_ctl", "start", "-w", "-l", str(self.folder / "log"), "-o", options)

    def __enter__(self) -> "Postgres":
        self.folder.mkdir()
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
        assert not self.run("initdb", "-U", "workbench", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        self.keep_running()
        return self

    def __exit__(self, *_: object) -> None:
        self.run("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def redis(folder: Path, port: int) -> Iterator[dict[str, str]]:
    command = [program("valkey-server", "redis-server"), "--bind", LOOPBACK, "--port", port, "--save", ""]
    with listening([*command, "--dir", folder], port, folder / "redis.log"):
        yield {"WORKBENCH_REDIS_URL": f"redis://{LOOPBACK}:{port}/0"}


@contextmanager
def s3(folder: Path, ports: Iterator[int]) -> Iterator[dict[str, str]]:
    import boto3
    from botocore.exceptions import ClientError

    folder.mkdir()
    key, secret = "workbench", secrets.token_hex(16)
    identity = {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    taken = {
        f"{part}.port{kind}": next(ports) for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")
    }
    options = taken | {"dir": folder, "ip": LOOPBACK, "ip.bind": LOOPBACK, "s3.config": folder / "s3.json"}
    options |= {"master.telemetry": "false", "s3.port.iceberg": 0, "master.volumeSizeLimitMB": 256, "volume.max": 40}
    command = [program("weed"), "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    address = f"http://{LOOPBACK}:{taken['s3.port']}"
    with listening(command, taken["s3.port"], folder / "log"):
        keys = {"aws_access_key_id": key, "aws_secret_access_key": secret, "region_name": "us-east-1"}
        client = boto3.client("s3", endpoint_url=address, **keys)

        def has_bucket() -> object:
            with suppress(ClientError):
                return client.create_bucket(Bucket="workbench")
            return None

        until("a bucket", has_bucket, every=1)
        named = {"BUCKET": "workbench", "URL": address, "ACCESS_KEY": key, "SECRET_KEY": secret}
        yield {f"WORKBENCH_S3_{name}": value for name, value in named.items()}


@contextmanager
def small_disk(folder: Path) -> Iterator[Path]:
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", DISK_SIZE, "tmpfs", folder]).returncode:
        raise SystemExit("A full disk needs the right to mount a tmpfs. Run as root, or leave it out with --faults.")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder])


@contextmanager
def filled(disk: Path) -> Iterator[Callable[[], None]]:
    """Take all free space. Call what this gives to take what has been freed since."""

    def resize(size: str) -> bool:
        return not subprocess.run(["mount", "-o", f"remount,{size}", disk], capture_output=True).returncode

    # Filling gigabytes would take longer than a job does.
    until("a smaller disk", lambda: resize(f"size={shutil.disk_usage(disk).used + 2**22}"))
    with (disk / "ballast").open("wb", buffering=0) as ballast:

        def fill() -> None:
            with suppress(OSError):
                while True:
                    ballast.write(bytes(2**22))

        try:
            fill()
            yield fill
        finally:
            (disk / "ballast").unlink()
            assert resize(DISK_SIZE)
