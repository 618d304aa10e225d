"""The types that programs written for TFDV annotate with."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import pyarrow as pa

from ..core.paths import FeaturePath as FeaturePath

FeatureName: TypeAlias = str
FeaturePathTuple: TypeAlias = tuple[str, ...]
FeatureCross: TypeAlias = tuple[str, str]
FeatureNameStatisticsType: TypeAlias = int
VocabName: TypeAlias = str
VocabPath: TypeAlias = str
SliceKey: TypeAlias = str | None
SliceKeysList: TypeAlias = list[SliceKey]
SlicedRecordBatch: TypeAlias = tuple[SliceKey, pa.RecordBatch]
SliceFunction: TypeAlias = Callable[[pa.RecordBatch], Iterable[SlicedRecordBatch]]
