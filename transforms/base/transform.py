"""What the public transforms share: display data, side inputs, counters and error handling."""

import logging
import os
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from types import NoneType
from typing import Any, NoReturn, Self, TypeAlias, dataclass_transform, get_args

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.transforms.error_handling import ErrorHandler
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ...coders.converting import Rejected
from ...core.errors import BeamgaugeError, OptionError
from ...core.options import ReadOptions, StatsOptions
from ...core.wording import count, listing
from . import elements as _coders  # noqa: F401 (importing it registers them)

NAMESPACE = "beamgauge"
LOGGER = logging.getLogger(NAMESPACE)

# What stands for a value that the pipeline itself computes.
Deferred: TypeAlias = beam.PCollection | beam.pvalue.AsSingleton

# An argument is checked if its type names one of these.
_CHECKED = {beam.PCollection, ReadOptions, StatsOptions}


@dataclass_transform(eq_default=False)
class Transform(beam.PTransform):
    """Each subclass is a dataclass, whose fields are its arguments and its display data."""

    _error_handler = None
    # DaskRunner mixes a step's outputs, ignores windows and drops all sinks but one, with no word.
    _suits_dask = False

    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False, repr=False)
        if "expand" in vars(cls):
            cls.expand = _refusing_dask(cls.expand)

    def __post_init__(self) -> None:
        """Refuse, say, a path for a schema now, and not on a worker when the rest has run."""
        for field in fields(self):
            kinds: Any = get_args(field.type) or (field.type,)
            value = getattr(self, field.name)
            if _CHECKED.intersection(kinds) and not isinstance(value, kinds):
                wanted = " or ".join(kind.__name__ for kind in kinds if kind is not NoneType)
                raise OptionError(f"{field.name} must be {wanted}, not {type(value).__name__}")

    def display_data(self) -> dict[str, Any]:
        return dict(_settings(self))

    def with_error_handler(self, error_handler: ErrorHandler | None) -> Self:
        """Give it each `(element, (error type, repr, traceback lines))`, and go on."""
        self._error_handler = error_handler
        return self

    @property
    def _lenient(self) -> bool:
        return self._error_handler is not None

    def _attempt(
        self, convert: Callable[..., Iterable[Any]], *arguments: Any, **named: Any
    ) -> "_Attempt":
        """A FlatMap, whose `Rejected` outputs go to the error handler or else to the log."""
        divert = beam.FlatMap(_divert, convert, self._lenient, *arguments, **named)
        return _Attempt(divert, self._error_handler)

    def _map(self, convert: Callable[..., Any], *arguments: Any, **named: Any) -> "_Attempt":
        """A Map. An element that fails goes to the error handler, or else stops the job."""
        return self._attempt(_convert_whole, convert, self._lenient, *arguments, **named)


def _refusing_dask(expand: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(expand)
    def checked(self: Transform, inputs: Any) -> Any:
        _, given = self._extract_input_pvalues(inputs)  # They may come in a tuple or a dict.
        first = next(iter(given.values()), inputs)
        if isinstance(first, beam.pvalue.PValue) and is_on_dask(first.pipeline):
            name = type(self).__name__
            if not self._suits_dask:
                raise OptionError(f"{name} needs more of Beam than DaskRunner has")
            if self._lenient or not first.windowing.is_default():
                raise OptionError(f"on DaskRunner, {name} cannot have windows or an error handler")
        return expand(self, inputs)

    return checked


class _Attempt(beam.PTransform):
    def __init__(self, divert: beam.ParDo, handler: ErrorHandler | None) -> None:
        super().__init__()
        self._divert, self._handler = divert, handler

    def expand(self, elements: beam.PCollection) -> beam.PCollection:
        outputs = elements | "Convert" >> self._divert.with_outputs("errors", main="sound")
        outputs.sound.element_type = self.get_type_hints().simple_output_type(self.label)
        if self._handler is not None:
            self._handler.add_error_pcollection(outputs.errors)
        return outputs.sound


def _convert_whole(element: Any, convert: Any, lenient: bool, *arguments: Any, **named: Any) -> Any:
    try:
        return [convert(element, *arguments, **named)]
    except BeamgaugeError as error:
        if not lenient:
            raise
        return [Rejected(element, error)]


def _divert(element: Any, convert: Any, is_handled: bool, *arguments: Any, **named: Any) -> Any:
    for output in convert(element, *arguments, **named):
        if not isinstance(output, Rejected):
            yield output
            continue
        Metrics.counter(NAMESPACE, "set_aside").inc()
        culprit, error = output
        if is_handled:
            why = type(error), repr(error), traceback.format_exception(error)
            yield beam.TaggedOutput("errors", (culprit, why))
        else:
            LOGGER.warning("set aside: %s", error)


def is_on_dask(pipeline: beam.Pipeline) -> bool:
    return type(pipeline.runner).__name__ == "DaskRunner"


def tally(verb: str, records: int, size: int) -> None:
    Metrics.counter(NAMESPACE, f"records_{verb}").inc(records)
    Metrics.counter(NAMESPACE, f"bytes_{verb}").inc(size)


def side_input(value: Any, *default: Any) -> Any:
    """The value as an argument of a ParDo. The default is for an empty PCollection."""
    return (
        beam.pvalue.AsSingleton(value, *default) if isinstance(value, beam.PCollection) else value
    )


def derived(label: str, make: Callable[[Any], Any], schema: Any, kind: Any = Any) -> Any:
    """`make(schema)` as an argument of a ParDo: made now if it can be, so mistakes show early."""
    if not isinstance(schema, Deferred):
        return make(schema)
    default = _NoSchema()
    if isinstance(schema, beam.pvalue.AsSingleton):
        if isinstance(schema.default_value, Schema | None):
            default = make(schema.default_value)
        schema = schema.pvalue
    made = schema | label >> beam.Map(make).with_output_types(kind)
    return side_input(made, default)


class _NoSchema:
    """Stands for what would be made of a schema, and fails wherever it is first used."""

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # Pickling looks for such names.
            raise AttributeError(name)
        raise OptionError("the schema's PCollection is empty, or has no element in this window")


def _settings(owner: Any) -> Iterator[tuple[str, Any]]:
    """The fields that are not at their defaults, and those of the options among them."""
    for field in fields(owner):
        value = getattr(owner, field.name)
        if is_dataclass(value):
            yield from _settings(value)
        elif value is not None and not (_is_plain(value) and value == field.default):
            yield field.name, _shown(value)


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float | tuple)


def _shown(value: Any) -> str | int | float:
    """Briefly, since runners limit the size of a job's description."""
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Schema):
        return count(len(value.feature), "feature")
    if isinstance(value, list | tuple | set | dict):
        return listing(str(_shown(item)) for item in value)
    return "a side input" if isinstance(value, Deferred) else type(value).__name__
