"""Which runner a job goes to, and with which of Beam's options."""

import os
from argparse import ArgumentParser
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..core import files
from ..core.errors import OptionError, did_you_mean
from ..core.options.fields import Positive, option

_LOCAL = "direct", "fnapi"
# Their job servers have options that Beam's Python side does not know.
_JAVA = "flink", "spark", "portable"
_YEAR_IN_SECONDS = 365 * 24 * 3600


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    runner: str = option("DirectRunner", "a Beam runner; Beam's own flags pass through", "NAME")
    workers: Positive | None = option(None, "threads of a local run (default: the cores)", "N")
    no_wait: bool = option(False, "submit the job, and do not wait for it")
    beam: dict[str, Any] | None = option(None, "Beam's pipeline options", flags=None)

    def __post_init__(self) -> None:
        if self.workers and not self.is_local:
            raise OptionError(
                f"--workers is for local runs; {self.runner} takes "
                + ("--num_workers" if self.engine == "dataflow" else "--parallelism")
            )
        if "runner" in (self.beam or {}):
            raise OptionError("runner belongs at the top of a config file, not under beam")

    @property
    def engine(self) -> str:
        """The runner in its shortest spelling: Beam takes `FlinkRunner` and `flink` alike."""
        return self.runner.lower().rpartition(".")[2].removesuffix("runner")

    @property
    def is_local(self) -> bool:
        return self.engine in _LOCAL

    def pipeline_options(self, flags: list[str], paths: Iterable[str] = ()) -> Any:
        """Beam's options, for a job that uses `paths`. Flags win over the config file."""
        from apache_beam.options.pipeline_options import PipelineOptions

        known = PipelineOptions([]).get_all_options()

        def refuse(word: str) -> None:
            name = word.lstrip("-").partition("=")[0]
            if not word.startswith("-"):
                raise OptionError(f"{word!r} belongs to no option; give the inputs side by side")
            raise OptionError(f"there is no option --{name}{did_you_mean(name, known)}")

        def check_flags(parser: ArgumentParser) -> None:
            keep_one_worker(parser)
            for word in parser.parse_known_args(flags)[1]:
                refuse(word)

        given = PipelineOptions(flags).get_all_options(True, add_extra_args_fn=check_flags)
        configured = PipelineOptions.from_dictionary(self.beam or {}).get_all_options(
            True, add_extra_args_fn=keep_one_worker, retain_unknown_options=True
        )
        if self.engine not in _JAVA:
            for name in configured.keys() - known:
                refuse(f"--{name}")
        settings = self._defaults() | configured | given
        if self.no_wait and not self.is_local and not self._outlives_us(settings):
            raise OptionError(
                "--no-wait would end the job, whose job server or workers run in this process"
            )
        for path in () if self.is_local else paths:
            self._check_reach(path, settings)
        return PipelineOptions([], **settings)

    def _check_reach(self, path: str, settings: dict[str, Any]) -> None:
        """Results on a worker's own disk would be lost with it."""
        if files.is_url(path):
            return
        if self.engine == "dataflow" and not os.path.isdir(settings.get("temp_location", "")):
            raise OptionError(f"{path}: Dataflow's workers cannot reach this disk; give a URL")
        if not os.path.isabs(path):
            raise OptionError(f"{path}: workers run in another folder; give an absolute path")

    def _defaults(self) -> dict[str, Any]:
        if self.is_local:
            # The DirectRunner would download Prism. This one runs threads, and opens no port.
            return {"runner": "FnApiRunner", "direct_num_workers": self.workers or usable_cores()}
        defaults = {"runner": self.runner, "save_main_session": False}
        if self.engine == "prism":  # There it limits the whole job, not one request.
            defaults["job_server_timeout"] = _YEAR_IN_SECONDS
        return defaults

    def _outlives_us(self, settings: dict[str, Any]) -> bool:
        if self.engine == "dataflow":
            return True
        has_own_server = settings.keys() & {"job_endpoint", "flink_submit_uber_jar"}
        usual_workers = "LOOPBACK" if self.engine == "prism" else "DOCKER"
        return (
            bool(has_own_server) and settings.get("environment_type", usual_workers) != "LOOPBACK"
        )


def keep_one_worker(parser: ArgumentParser) -> None:
    """Beam takes a value that equals its default for one that was not given."""
    parser.set_defaults(direct_num_workers=None)
