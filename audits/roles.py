"""Which data set is which in an audit, and which columns are the id, the label and the features."""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..coders.columns import Column, Strings
from ..coders.logical.values import as_numbers
from ..core.errors import OptionError, did_you_mean
from ..core.options import AuditOptions
from ..core.paths import FeaturePath, as_path, lineage, paths_meant
from ..core.wording import listing
from ..kernels.frequencies import LONGEST_WHOLE, counted_form

TRAIN, TEST, SERVING = "training", "test", "serving"

Role: TypeAlias = Literal["id", "label", "ignored", "feature"]


class ColumnsByRole(NamedTuple):
    id: list[Column]
    label: list[Column]
    features: list[Column]


class Roles:
    """The role of a struct is also that of its children."""

    def __init__(self, options: AuditOptions) -> None:
        names: dict[Role, list[str]] = {
            "ignored": options.ignore or [],
            "id": options.id or [],
            "label": [options.label] if options.label else [],
        }
        self._id_paths = [set(paths_meant(as_path(name))) for name in names["id"]]
        self._roles = {
            path: role
            for role, named in names.items()
            for name in named
            for path in paths_meant(as_path(name))
        }

    def of(self, path: FeaturePath) -> Role:
        if path not in self._roles:
            inherited = (self._roles[step] for step in lineage(path)[::-1] if step in self._roles)
            self._roles[path] = next(inherited, "feature")
        return self._roles[path]

    def id_parts(self, columns: Sequence[Column]) -> list[list[Column]]:
        """The columns of each feature of the id, in the order in which they were named."""
        return [
            [column for column in columns if not paths.isdisjoint(lineage(column.path))]
            for paths in self._id_paths
        ]

    def split(self, columns: Iterable[Column]) -> ColumnsByRole:
        found: dict[Role, list[Column]] = {"id": [], "label": [], "ignored": [], "feature": []}
        for column in columns:
            found[self.of(column.path)].append(column)
        return ColumnsByRole(found["id"], found["label"], found["feature"])


def unknown_names(options: AuditOptions, known: Collection[FeaturePath]) -> list[tuple[str, str]]:
    """The label and the parts of the id that are none of these features, each with its option."""
    named = [("label", options.label), *(("id", name) for name in options.id or ())]
    return [(option, name) for option, name in named if name and not is_among(name, known)]


def is_among(name: str, known: Collection[FeaturePath]) -> bool:
    return any(path in known for path in paths_meant(as_path(name)))


def require_label_and_id(options: AuditOptions, known: Collection[FeaturePath]) -> None:
    """A misspelt name would check nothing."""
    for option, name in unknown_names(options, known):
        names = sorted(map(name_of, known))
        hint = did_you_mean(name, names) or f"; there are {listing(names, 10)}"
        raise OptionError(f"{option} names {name!r}, which no training record has{hint}")


def name_of(path: FeaturePath) -> str:
    """As an option names the feature."""
    return ".".join(path)


def compact(column: Column) -> Column:
    """The column as it is kept or sent: times as numbers, and long strings cut, with their hash."""
    if column.typed_values is not None and not column.typed_values.null_count:
        column = as_numbers(column)
    values = column.values
    if isinstance(values, Strings) and np.diff(values.offsets).max(initial=0) > LONGEST_WHOLE:
        return column.replace(values=Strings.of(list(map(counted_form, values.tolist()))))
    return column
