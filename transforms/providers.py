"""The transforms as Beam YAML builds them: `providers.yaml` names this module's attributes."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import Any

import apache_beam as beam
from apache_beam.transforms.error_handling import CollectingErrorHandler

from .. import transforms
from ..core.errors import OptionError, did_you_mean
from ..core.options import ReadOptions, Rule, StatsOptions
from ..core.options.fields import convert
from ..results.folder import load_statistics
from ..schemas.files import load_schema

# How an argument is made from what a YAML file can hold.
_LOADERS: dict[str, Callable[[Any], Any]] = {
    "schema": load_schema,
    "options": lambda config: StatsOptions(**_loaded(config, StatsOptions)),
    "read_options": lambda config: ReadOptions(**_loaded(config, ReadOptions)),
    "rules": lambda config: convert("rules", config, list[Rule]),
    "previous_statistics": load_statistics,
    "serving_statistics": load_statistics,
    "previous_version_statistics": load_statistics,
}


def _loaded(config: dict[str, Any], kind: type) -> dict[str, Any]:
    known = [field.name for field in fields(kind)]
    for name in config.keys() - known:
        raise OptionError(f"{kind.__name__} has no {name!r}{did_you_mean(name, known)}")
    return {name: _LOADERS[name](v) if name in _LOADERS else v for name, v in config.items()}


class _Configured(beam.PTransform):
    """Of several inputs, `input` is the main one, and each other is the argument of its name."""

    def __init__(self, kind: type, /, error_handling: Any = None, **config: Any) -> None:
        super().__init__(kind.__name__)
        self._kind, self._arguments = kind, _loaded(config, kind)
        self._error_output = error_handling and error_handling["output"]

    def expand(self, inputs: Any) -> Any:
        sides = dict(inputs) if isinstance(inputs, dict) else {"input": inputs}
        main = sides.pop("input")
        transform = self._kind(**self._arguments, **sides)
        if not self._error_output:
            return _by_name(main | transform)
        with CollectingErrorHandler() as handler:
            outputs = _by_name(main | transform.with_error_handler(handler))
        return outputs | {self._error_output: handler.output() | "ToRows" >> beam.Map(_error_row)}


def _by_name(outputs: Any) -> dict[str, beam.PCollection]:
    return {"good": outputs} if isinstance(outputs, beam.PCollection) else outputs._asdict()


def _error_row(error: Any) -> beam.Row:
    element, (_, message, stack) = error
    element = element if isinstance(element, bytes) else str(element)  # Rows hold plain values.
    return beam.Row(element=element, msg=str(message), stack="".join(stack))


def __getattr__(name: str) -> Any:
    if name not in transforms.__all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    factory: Any = partial(_Configured, getattr(transforms, name))
    factory._yaml_requires_inputs = not name.startswith("Read")
    return factory
