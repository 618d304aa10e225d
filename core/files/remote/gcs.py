"""Google Cloud Storage."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO, Any

from ..paths import File, for_each
from .store import RemoteStore, bucket_and_key


class Gcs(RemoteStore):
    def __init__(self, filesystem: Any, options: Any) -> None:
        from apache_beam.io.gcp.gcsio import GcsIO
        from google.cloud.storage.retry import DEFAULT_RETRY

        self._client = GcsIO(pipeline_options=options).client
        self._retry = DEFAULT_RETRY  # Older clients try a change again only if they are told to.

    def _blob(self, path: str) -> Any:
        bucket, key = bucket_and_key(path)
        return self._client.bucket(bucket).blob(key)

    def size(self, path: str) -> int | None:
        bucket, key = bucket_and_key(path)
        if not key or key.endswith("/"):
            return None
        blob = self._client.bucket(bucket).get_blob(key)
        return None if blob is None else blob.size

    def starting_with(self, prefix: str) -> Iterator[File]:
        bucket, key = bucket_and_key(prefix)
        for blob in self._client.list_blobs(bucket, prefix=key):
            yield File(f"gs://{bucket}/{blob.name}", blob.size)

    def fetch(self, path: str, start: int, end: int) -> bytes:
        return self._blob(path).download_as_bytes(
            start=start, end=end - 1, raw_download=True, checksum=None, retry=None
        )

    def upload(self, path: str, content: IO[bytes]) -> None:
        size = content.seek(0, os.SEEK_END)  # Knowing it, the client sends a small file at once.
        self._blob(path).upload_from_file(content, rewind=True, size=size, retry=self._retry)

    def copy(self, source: str, target: str) -> None:
        original, copy = self._blob(source), self._blob(target)
        token, _, _ = copy.rewrite(original, retry=self._retry)
        while token:  # A large object takes several calls.
            token, _, _ = copy.rewrite(original, token=token, retry=self._retry)

    def remove(self, paths: Sequence[str]) -> None:
        for_each(self._remove_one, paths)

    def _remove_one(self, path: str) -> None:
        from google.api_core.exceptions import NotFound

        with suppress(NotFound):
            self._blob(path).delete(retry=self._retry)
