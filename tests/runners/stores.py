"""A server of each store on loopback, and a proxy that counts bytes and breaks connections."""

import base64
import getpass
import socket
import socketserver
import struct
import threading
import uuid
from collections.abc import Callable
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from runners.processes import BIN, INSTALLED

LOOPBACK = "127.0.0.1"


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = allow_reuse_address = True
    request_queue_size = 64

    def __init__(self, server_port):
        super().__init__((LOOPBACK, 0), None)
        self.url = f"http://{LOOPBACK}:{self.server_address[1]}"
        self._server_port, self._lock = server_port, threading.Lock()
        self.watch()

    def watch(self, reset_every=None):
        """Count anew. A connection is reset whenever so many more bytes have been downloaded."""
        self.downloaded = self.requests = self.resets = 0
        self._reset_every = reset_every

    def finish_request(self, client, _):
        with socket.create_connection((LOOPBACK, self._server_port)) as server, suppress(OSError):
            for end in client, server:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            threading.Thread(target=self._send, args=(client, server), daemon=True).start()
            while chunk := server.recv(1 << 16):
                if self._is_due_for_reset(len(chunk)):
                    client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                    return
                client.sendall(chunk)

    def _send(self, client, server):
        with suppress(OSError):
            while chunk := client.recv(1 << 16):
                with self._lock:
                    self.requests += chunk.count(b" HTTP/1.1\r\n")
                server.sendall(chunk)
            server.shutdown(socket.SHUT_WR)

    def _is_due_for_reset(self, size):
        with self._lock:
            self.downloaded += size
            if self._reset_every and self.downloaded // self._reset_every > self.resets:
                self.resets += 1
                return True
            return False


@contextmanager
def proxy_of(port):
    with Proxy(port) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield proxy
        proxy.shutdown()


class Store(NamedTuple):
    new_root: Callable[[], str]
    flags: tuple[str, ...] = ()  # Beam's, to reach it.
    proxy: Proxy | None = None


def new_name():
    return uuid.uuid4().hex


@contextmanager
def disk(start, patch, folder):
    yield Store(lambda: str(folder / new_name()))


@contextmanager
def s3(start, patch, folder):
    import boto3

    start(BIN / "moto_server", f"--host={LOOPBACK}", "--port=9000", port=9000)
    patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    patch.setenv("AWS_ACCESS_KEY_ID", "dummy")
    patch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")

    def new_root():
        boto3.client("s3").create_bucket(Bucket=(name := new_name()))
        return f"s3://{name}"

    with proxy_of(9000) as proxy:
        patch.setenv("AWS_ENDPOINT_URL", proxy.url)
        yield Store(new_root, (), proxy)


@contextmanager
def gcs(start, patch, folder):
    from google.cloud import storage

    def new_root():
        storage.Client.create_anonymous_client().create_bucket(name := new_name(), project="test")
        return f"gs://{name}"

    with proxy_of(9001) as proxy:
        where = f"-host={LOOPBACK}", "-port=9001", f"-external-url={proxy.url}"
        start(INSTALLED / "fake-gcs-server", "-scheme=http", "-backend=memory", *where, port=9001)
        patch.setenv("STORAGE_EMULATOR_HOST", proxy.url)
        yield Store(new_root, ("--no_auth",), proxy)


@contextmanager
def azure(start, patch, folder):
    from azure.storage.blob import BlobServiceClient

    key = base64.b64encode(b"dummy").decode()
    patch.setenv("AZURITE_ACCOUNTS", f"account:{key}")
    flags = (
        f"--blobHost={LOOPBACK}",
        "--blobPort=9002",
        "--skipApiVersionCheck",
        "--disableTelemetry",
    )
    start(INSTALLED / "azurite/node_modules/.bin/azurite-blob", *flags, port=9002)
    connection = f"AccountName=account;AccountKey={key};BlobEndpoint=http://{LOOPBACK}:9002/account"

    def new_root():
        BlobServiceClient.from_connection_string(connection).create_container(name := new_name())
        return f"azfs://account/{name}"

    yield Store(new_root, (f"--azure_connection_string={connection}",))


@contextmanager
def hdfs(start, patch, folder):
    program = Path(__file__).with_name("SmallHdfs.java")
    java = "java", "-XX:TieredStopAtLevel=1", "--class-path", INSTALLED / "hdfs/*"
    start(*java, program, 9003, 9004, port=9004)
    flags = f"--hdfs_host={LOOPBACK}", "--hdfs_port=9003", f"--hdfs_user={getpass.getuser()}"
    yield Store(lambda: f"hdfs://{new_name()}", flags)
