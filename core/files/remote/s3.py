"""Amazon S3, and the stores that speak its protocol."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import IO, Any

from ..paths import File
from .store import RemoteStore, bucket_and_key

_DELETED_AT_ONCE = 1000


class S3(RemoteStore):
    def __init__(self, filesystem: Any, options: Any) -> None:
        from apache_beam.io.aws.s3io import S3IO

        self._client = S3IO(options=options).client.client

    def size(self, path: str) -> int | None:
        bucket, key = bucket_and_key(path)
        if not key or key.endswith("/"):
            return None
        try:
            return self._client.head_object(Bucket=bucket, Key=key)["ContentLength"]
        except self._client.exceptions.ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                return None
            raise

    def starting_with(self, prefix: str) -> Iterator[File]:
        bucket, key = bucket_and_key(prefix)
        listing = self._client.get_paginator("list_objects_v2")
        for page in listing.paginate(Bucket=bucket, Prefix=key):
            for found in page.get("Contents", ()):
                yield File(f"s3://{bucket}/{found['Key']}", found["Size"])

    def fetch(self, path: str, start: int, end: int) -> bytes:
        bucket, key = bucket_and_key(path)
        response = self._client.get_object(Bucket=bucket, Key=key, Range=f"bytes={start}-{end - 1}")
        return response["Body"].read()

    def upload(self, path: str, content: IO[bytes]) -> None:
        self._client.upload_fileobj(content, *bucket_and_key(path))

    def copy(self, source: str, target: str) -> None:
        bucket, key = bucket_and_key(source)
        self._client.copy({"Bucket": bucket, "Key": key}, *bucket_and_key(target))

    def remove(self, paths: Sequence[str]) -> None:
        by_bucket = defaultdict(list)
        for bucket, key in map(bucket_and_key, paths):
            by_bucket[bucket].append({"Key": key})
        for bucket, keys in by_bucket.items():
            for first in range(0, len(keys), _DELETED_AT_ONCE):
                batch = {"Objects": keys[first : first + _DELETED_AT_ONCE], "Quiet": True}
                response = self._client.delete_objects(Bucket=bucket, Delete=batch)
                for error in response.get("Errors", ()):
                    raise OSError(f"{error['Key']}: {error['Message']}")
