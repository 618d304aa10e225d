"""SortedBlock blocks to drafts of quarantine shards."""

from typing import Any

import apache_beam as beam
from apache_beam.transforms.window import GlobalWindows

from ..core.paths import FeaturePath
from ..profiling.sorting import SortedBlock
from ..results.quarantine import Quarantine


class WriteDrafts(beam.DoFn):
    """Names its shards when its bundle is done, so a failed attempt's are never published."""

    def __init__(self, output: str, id_path: FeaturePath | None) -> None:
        self._output, self._id_path = output, id_path

    def start_bundle(self) -> None:
        self._quarantine = Quarantine(self._output, self._id_path)

    def process(self, sorted_: SortedBlock) -> Any:
        self._quarantine.write(sorted_)
        return ()

    def finish_bundle(self) -> Any:
        return map(GlobalWindows.windowed_value, self._quarantine.close())
