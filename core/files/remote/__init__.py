"""Stores that are named by URLs.

Beam's filesystems make the clients, so credentials and Beam's flags work as they do in Beam. Their
own methods make a new client for each call and read 16 MiB at a time, so the usual stores are
spoken to directly.
"""

import threading
from typing import Any

from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.options.value_provider import RuntimeValueProvider

from .gcs import Gcs
from .hdfs import Hdfs
from .other import OtherStore
from .s3 import S3
from .store import RemoteStore

_BY_SCHEME: dict[str, type[RemoteStore]] = {"gs": Gcs, "hdfs": Hdfs, "s3": S3}
_LATEST: dict[str, tuple[Any, RemoteStore]] = {}  # With the options that it was made with.
_LOCK = threading.Lock()


def remote_store(url: str) -> RemoteStore:
    scheme = FileSystems.get_scheme(url)
    with _LOCK:
        # S3 refuses to work without options, and before the first pipeline there are none.
        if not (FileSystems._pipeline_options or RuntimeValueProvider.runtime_options):
            FileSystems.set_options(PipelineOptions([]))
        options = FileSystems._pipeline_options or RuntimeValueProvider.runtime_options
        if scheme not in _LATEST or _LATEST[scheme][0] is not options:
            kind = _BY_SCHEME.get(scheme, OtherStore)
            _LATEST[scheme] = options, kind(FileSystems.get_filesystem(url), options)
        return _LATEST[scheme][1]
