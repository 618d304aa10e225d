"""Results to files. Each file holds one result, and appears whole or not at all."""

from collections.abc import Callable
from os import fspath
from typing import Any, TypeVar

import apache_beam as beam
from apache_beam.transforms.trigger import AccumulationMode, DefaultTrigger
from apache_beam.transforms.window import GlobalWindows
from google.protobuf import text_format
from google.protobuf.message import Message
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies
from tensorflow_metadata.proto.v0.schema_pb2 import Schema
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ...checks.result import ValidationResult
from ...coders.formats.tfrecord import framed
from ...coders.records import Records
from ...core import files
from ...core.errors import OptionError
from ...core.files import PathName
from ...profiling.profile import Profile, state_of
from ...schemas.files import schema_text
from ..base.transform import Transform, tally

T = TypeVar("T")


class Writer(Transform):
    """`{window}` in the path stands for the window's start, and `{pane}` for the pane's number."""

    output_path: PathName

    def _write(self, results: beam.PCollection, encode: Callable[[Any], bytes]) -> beam.PCollection:
        named = self._with_paths(results | "Encode" >> beam.Map(encode))
        return named | "Write" >> self._map(_write).with_output_types(str)

    def _with_paths(self, contents: beam.PCollection) -> beam.PCollection:
        """Each after the path that it is to be written to, which no other has."""
        path, windowing = fspath(self.output_path), contents.windowing
        if missing := [name for name in _placeholders(windowing) if name not in path]:
            raise OptionError(
                f"{path}: one result would overwrite another; put {' and '.join(missing)} in it"
            )
        if not fires_again(windowing):
            collect = beam.CombineGlobally(beam.combiners.ToListCombineFn())
            if not windowing.is_default():
                collect = collect.without_defaults()
            contents = contents | "Collect" >> collect | "OnlyOne" >> beam.Map(_only_one, path)
        return contents | "Name" >> beam.Map(_with_path, path)

    @property
    def _by_suffix(self) -> Callable[[Message], bytes]:
        return _binary if fspath(self.output_path).endswith(".pb") else _text


class WriteStatisticsToBinaryFile(Writer):
    """Statistics as a serialized message."""

    def expand(
        self, statistics: beam.PCollection[DatasetFeatureStatisticsList]
    ) -> beam.PCollection[str]:
        return self._write(statistics, _binary)


class WriteStatisticsToTFRecord(Writer):
    """Statistics as a TFRecord file of one record."""

    sharded_output: bool = False

    def expand(
        self, statistics: beam.PCollection[DatasetFeatureStatisticsList]
    ) -> beam.PCollection[str]:
        if self.sharded_output:
            raise OptionError("sharded_output is not supported: statistics are one message")
        return self._write(statistics, lambda message: framed(Records.of([_binary(message)])))


class WriteSchema(Writer):
    """A schema as text or, if the path ends in .pb, as a serialized message."""

    def expand(self, schemas: beam.PCollection[Schema]) -> beam.PCollection[str]:
        return self._write(schemas, self._by_suffix)


class WriteAnomalies(Writer):
    """Anomalies as text or, if the path ends in .pb, as a serialized message."""

    def expand(self, anomalies: beam.PCollection[Anomalies]) -> beam.PCollection[str]:
        return self._write(anomalies, self._by_suffix)


class WriteValidationResult(Writer):
    """A result as the JSON that `ValidationResult.from_json` reads."""

    def expand(self, results: beam.PCollection[ValidationResult]) -> beam.PCollection[str]:
        return self._write(results, lambda result: result.to_json().encode())


class WriteProfile(Writer):
    """A profile as the file that `Profile.load` reads."""

    def expand(self, profiles: beam.PCollection[Profile]) -> beam.PCollection[str]:
        return self._write(profiles, lambda profile: state_of(profile).to_bytes())


def _binary(message: Any) -> bytes:
    return message.SerializeToString(deterministic=True)


def _text(message: Any) -> bytes:
    if isinstance(message, Schema):
        return schema_text(message).encode()
    return text_format.MessageToBytes(message, as_utf8=True)


def fires_again(windowing: Any) -> bool:
    """Whether a window may have more than one pane."""
    return windowing.triggerfn != DefaultTrigger() or windowing.allowed_lateness > 0


def _placeholders(windowing: Any) -> list[str]:
    """Those that a path needs. A pane that accumulates may take the place of the one before."""
    discards = windowing.accumulation_mode == AccumulationMode.DISCARDING
    is_global = isinstance(windowing.windowfn, GlobalWindows)
    needed = [] if is_global else ["{window}"]
    if fires_again(windowing) and discards:
        needed.append("{pane}")
    return needed


def _only_one(contents: list[T], path: str) -> T:
    if len(contents) != 1:
        raise OptionError(f"{path}: the file holds one result, but {len(contents):,} are given")
    return contents[0]


def _with_path(
    content: T,
    template: str,
    window: Any = beam.DoFn.WindowParam,
    pane: Any = beam.DoFn.PaneInfoParam,
) -> tuple[str, T]:
    path = template.replace("{window}", window_name(window)).replace("{pane}", str(pane.index))
    return path, content


def _write(file: tuple[str, bytes]) -> str:
    path, content = file
    files.write(path, content)
    tally("written", 1, len(content))
    return path


def window_name(window: Any) -> str:
    if window == beam.window.GlobalWindow():
        return "global"
    return window.start.to_rfc3339().replace(":", "").replace("-", "")
