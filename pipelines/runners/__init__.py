"""Which runner a job goes to, and with which of Beam's options."""

import os
from argparse import ArgumentParser
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NoReturn

from ...core import files
from ...core.errors import OptionError, did_you_mean
from ...core.options.fields import Positive, option

_LOCAL = "direct", "fnapi"
# Their job servers have options that Beam's Python side does not know.
_JAVA = "flink", "spark", "portable"
_YEAR_IN_SECONDS = 365 * 24 * 3600


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    runner: str | None = option(
        None, "a Beam runner (default: threads here); Beam's own flags pass through", "NAME"
    )
    workers: Positive | None = option(
        None, "threads or processes of a local run or a local Dask (default: the cores)", "N"
    )
    no_wait: bool = option(False, "submit the job, and do not wait for it")
    beam: dict[str, Any] | None = option(None, "Beam's pipeline options", flags=None)

    def __post_init__(self) -> None:
        if self.workers and not self.is_local and self.engine != "dask":
            flag = "--num_workers" if self.engine == "dataflow" else "--parallelism"
            raise OptionError(f"--workers is for local runs; {self.runner} takes {flag}")
        if "runner" in (self.beam or {}):
            raise OptionError("runner belongs at the top of a config file, not under beam")

    @property
    def engine(self) -> str:
        """The runner in its shortest spelling: Beam takes `FlinkRunner` and `flink` alike."""
        return (self.runner or "direct").lower().rpartition(".")[2].removesuffix("runner")

    @property
    def threads(self) -> int:
        return self.workers or usable_cores()

    @property
    def is_local(self) -> bool:
        return self.engine in _LOCAL

    @property
    def is_attended(self) -> bool:
        """Whether the job ends when this process does, and tells it how far it has read."""
        return self.is_local or self.engine == "dask"

    def pipeline_options(self, flags: list[str], paths: Iterable[str] = ()) -> Any:
        """Beam's options, for a job that uses `paths`. Flags win over the config file."""
        from apache_beam.options.pipeline_options import PipelineOptions

        if self.engine == "dask":
            _import_dask_options()
        known = PipelineOptions([]).get_all_options()
        chosen = self._configured(known) | self._flagged(flags, known)
        settings = self._defaults(chosen) | chosen
        if self.no_wait and not self.is_local and not self._outlives_us(settings):
            raise OptionError(
                "--no-wait would end the job, which needs this process for as long as it runs"
            )
        if self.workers and has_dask_cluster(settings):
            raise OptionError("--workers starts a local Dask, but a cluster is named too")
        is_here = self.is_local or (self.engine == "dask" and not has_dask_cluster(settings))
        for path in () if is_here else paths:
            self._check_reach(path, settings)
        return PipelineOptions([], **settings)

    def _flagged(self, flags: list[str], known: Collection[str]) -> dict[str, Any]:
        from apache_beam.options.pipeline_options import PipelineOptions

        def check_flags(parser: ArgumentParser) -> None:
            for word in parser.parse_known_args(flags)[1]:
                _refuse(word, known)
            _forget_defaults(parser)

        settings = PipelineOptions(flags).get_all_options(True, add_extra_args_fn=check_flags)
        if "labels" in settings and self.engine != "dataflow":  # Not the label that was meant.
            raise OptionError("there is no option --label here; Beam's is for Dataflow's jobs")
        return settings

    def _configured(self, known: Collection[str]) -> dict[str, Any]:
        from apache_beam.options.pipeline_options import PipelineOptions

        config = self.beam or {}
        settings = PipelineOptions.from_dictionary(config).get_all_options(
            True, add_extra_args_fn=_forget_defaults, retain_unknown_options=True
        )
        for name, value in config.items():
            # Beam drops what is false, which for a job server's option may not be the default.
            if value is False and name not in known and not name.startswith("no_"):
                settings[name] = "false"
        for name in settings:
            if name not in known and self.engine not in _JAVA:
                _refuse(f"--{name}", known)
        return settings

    def _check_reach(self, path: str, settings: dict[str, Any]) -> None:
        """Results on a worker's own disk would be lost with it."""
        if files.is_url(path):
            return
        if self.engine == "dataflow" and not os.path.isdir(settings.get("temp_location", "")):
            raise OptionError(f"{path}: Dataflow's workers cannot reach this disk; give a URL")
        if not os.path.isabs(path):
            raise OptionError(f"{path}: workers run in another folder; give an absolute path")

    def _defaults(self, chosen: dict[str, Any]) -> dict[str, Any]:
        if self.is_local:
            # The DirectRunner would download Prism. This one runs threads, and opens no port.
            return {"runner": "FnApiRunner", "direct_num_workers": self.threads}
        defaults: dict[str, Any] = {"runner": self.runner, "save_main_session": False}
        if self.engine == "prism":  # There it limits the whole job, not one request.
            defaults["job_server_timeout"] = _YEAR_IN_SECONDS
        is_batch_on_flink = self.engine in ("flink", "portable") and not chosen.get("streaming")
        if is_batch_on_flink and "checkpointing_interval" in chosen:
            # With checkpoints Beam keeps finished sources alive, and the job would never end.
            defaults["shutdown_sources_after_idle_ms"] = "0"
        return defaults

    def _outlives_us(self, settings: dict[str, Any]) -> bool:
        if self.engine in ("dataflow", "dask"):
            return self.engine == "dataflow"
        has_own_server = settings.get("job_endpoint") or settings.get("flink_submit_uber_jar")
        usual_workers = "LOOPBACK" if self.engine == "prism" else "DOCKER"
        return (
            bool(has_own_server) and settings.get("environment_type", usual_workers) != "LOOPBACK"
        )


def has_dask_cluster(settings: dict[str, Any]) -> bool:
    return bool(settings.get("address") or settings.get("scheduler_file"))


def _import_dask_options() -> None:
    """Beam knows a runner's flags only once its module is imported."""
    try:
        import_module("distributed")
    except ImportError:
        raise OptionError("DaskRunner needs an extra: pip install 'beamgauge[dask]'") from None
    import_module("apache_beam.runners.dask.dask_runner")


def _forget_defaults(parser: ArgumentParser) -> None:
    """Beam takes a value that equals its default for one that was not given."""
    parser.set_defaults(**dict.fromkeys(vars(parser.parse_args([]))))


def _refuse(word: str, known: Collection[str]) -> NoReturn:
    if not word.startswith("-"):
        raise OptionError(f"{word!r} belongs to no option; give the inputs side by side")
    name = word.lstrip("-").partition("=")[0]
    if name.startswith("dask_") and "npartitions" not in known:
        raise OptionError(f"--{name} needs --runner DaskRunner")
    raise OptionError(f"there is no option --{name}{did_you_mean(name, known)}")
