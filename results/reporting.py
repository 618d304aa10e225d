"""The files of a results folder that get passed around: report.html and anomalies.json."""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct, field
from tensorflow_metadata.proto.v0.schema_pb2 import Schema
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..checks.baselines import Baseline, Role
from ..checks.result import ValidationResult
from ..core import files
from ..core.options import Privacy
from ..core.schema_index import SchemaIndex
from ..core.serializing import from_msgpack, to_msgpack
from ..core.wording import count, listing
from ..reports.hiding import hidden, require_known
from ..reports.html.page import Report
from ..reports.terminal.features import Overview
from ..reports.trends import Trends
from ..summaries.messages.importing import from_statistics
from ..summaries.summary import Summary
from .folder import ResultsFolder, load_statistics
from .manifest import REPORT, REPORT_INPUTS, RESULT, Manifest
from .publishing import amend
from .staging import start_of


class StoredBaseline(Struct):
    """A copy, since the original may be overwritten tomorrow."""

    statistics: bytes
    role: Role
    name: str

    def loaded(self) -> Baseline:
        statistics = DatasetFeatureStatisticsList.FromString(self.statistics)
        return Baseline(from_statistics(statistics), self.role, self.name)


class ReportInputs(Struct, kw_only=True):
    """What a report is drawn from, beside the statistics and the manifest. It hides nothing."""

    result: ValidationResult
    schema: bytes | None = None
    baselines: list[StoredBaseline] = field(default_factory=list)
    baseline: bytes | None = None  # The first release kept one, in this field and the next.
    baseline_name: str = ""
    trends: Trends = field(default_factory=Trends)
    overview: Overview | None = None  # For the terminal of the command that waits for the job.

    def to_bytes(self) -> bytes:
        return to_msgpack(self)

    @classmethod
    def of(cls, folder: ResultsFolder) -> Self:
        return from_msgpack(folder.read(REPORT_INPUTS), cls)

    def stored_baselines(self) -> list[Baseline]:
        if self.baseline is not None:
            return [StoredBaseline(self.baseline, "previous", self.baseline_name).loaded()]
        return [stored.loaded() for stored in self.baselines]


def shared_files(
    folder: str,
    manifest: Manifest,
    inputs: ReportInputs,
    data: Summary,
    baselines: Sequence[Baseline],
    against: Baseline | None = None,
) -> dict[str, bytes]:
    """The files' contents by name, without the values that the manifest says to hide."""
    privacy = Privacy(hide_values=manifest.hide_values)
    facts = {}
    if manifest.input_files:
        facts["Read"] = f"{count(manifest.input_files, 'file')}, {_size(manifest.input_bytes)}"
    if manifest.partition:
        facts["Partition"] = manifest.partition.description
    if manifest.schema_file:
        facts["Schema"] = manifest.schema_file
    if manifest.run:
        facts["Run"] = f"{start_of(manifest.run):%Y-%m-%d %H:%M} UTC"
    if manifest.unsampled_records:
        facts["Left out by sampling"] = count(manifest.unsampled_records, "record")
    report = Report(
        name=listing(manifest.inputs, 3) or "data in memory",
        data=data,
        result=inputs.result,
        verdict=manifest.verdict,
        baselines=baselines,
        against=against,
        schema=None if inputs.schema is None else Schema.FromString(inputs.schema),
        privacy=privacy,
        update_command=manifest.update_command(folder, inputs.result),
        read_flags=manifest.read_flags,
        facts=facts,
        trends=inputs.trends,
        accept_command=manifest.accept_command,
    )
    contents = {REPORT: report.html().encode()}
    if manifest.verdict:
        result = hidden(inputs.result, privacy, data)
        contents[RESULT] = result.to_json().encode()
    return contents


def redraw(
    source: str, against: str | None, output: str | None, privacy: Privacy, *, reveal: bool = False
) -> str:
    """Draw a results folder, or a statistics file, and give the page's path.

    What either side hid stays hidden, unless it is to be revealed.
    """
    folder, other = (
        None if path is None or files.exists(path) else ResultsFolder(path)
        for path in (source, against)
    )
    data, baseline = from_statistics(load_statistics(source)), None
    if against is not None:
        baseline = Baseline(from_statistics(load_statistics(against)), name=against)
    inputs = folder and ReportInputs.of(folder)
    schema = SchemaIndex(Schema.FromString(inputs.schema) if inputs and inputs.schema else None)
    compared = baseline.summary.features if baseline else ()
    require_known(privacy, [*schema.features, *data.features, *compared])
    earlier = [] if reveal else [side.manifest.hide_values for side in (folder, other) if side]
    hide_values = Privacy.together([privacy.hide_values, *earlier]).hide_values

    if folder and inputs:
        folder.manifest.hide_values = hide_values
        contents = shared_files(
            source,
            folder.manifest,
            inputs,
            data,
            inputs.stored_baselines(),
            against=baseline,
        )
        path = output or files.join(source, REPORT)
        if files.real_path(path) == files.real_path(files.join(source, REPORT)):
            amend(folder, contents)
        else:
            files.write(path, contents[REPORT])
        return path
    report = Report(
        name=source, data=data, against=baseline, privacy=Privacy(hide_values=hide_values)
    )
    files.write(path := output or f"{source}.html", report.html().encode())
    return path


def _size(size: int) -> str:
    power = min((len(str(size)) - 1) // 3, 4)
    return f"{size / 1000**power:,.{int(power > 0)}f} {('bytes', 'kB', 'MB', 'GB', 'TB')[power]}"
