"""Public names that are imported when they are first used, so that nobody pays for the others."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

# A folder keeps each name that it was released with. These now live in other folders.
_MOVED = {
    "beamgauge.accumulators": {"..profiling": "Profile experimental_get_feature_value_slicer"},
    "beamgauge.api": {
        "..dataspec": "DataSpecification DataSpecificationGuide write_dataspec",
        "..results": "TfxArtifact load_statistics",
        "..tfdv": """
            CrossFeatureView DatasetListView DatasetView FeatureView get_feature_stats
            get_slice_stats generate_dummy_schema_with_paths get_domain get_feature set_domain
            load_anomalies_text load_schema_text load_stats_binary load_stats_text
            write_anomalies_text write_schema_text write_stats_text
            generate_statistics_from_dataframe update_schema validate_corresponding_slices
            validate_statistics""",
    },
    "beamgauge.reports": {
        "..api": """
            compare_slices display_anomalies display_schema get_statistics_html
            visualize_statistics"""
    },
    "beamgauge.schemas": {"..checks": "ValidationResult"},
}
# TFDV's other names, by what to use instead.
LEFT_OUT = {
    "a CombinerStatsGenerator, or a transform of your own": "TransformStatsGenerator",
    "WriteStatisticsToBinaryFile and load_statistics: statistics are one file": """
        WriteStatisticsToRecordsAndBinaryFile load_sharded_statistics
        default_sharded_output_suffix default_sharded_output_supported""",
}


def lazily(
    package: str, names: dict[str, str], left_out: dict[str, str] | None = None, modules: str = ""
) -> tuple[Callable[[str], Any], list[str]]:
    """A package's `__getattr__` and `__all__`, from the names that each of its modules gives.

    `left_out` has names that users may look for, by what to use instead. `modules` are those
    that are public themselves.
    """
    homes, advice = _by_name(names) | _by_name(_MOVED.get(package, {})), _by_name(left_out or {})

    def __getattr__(name: str) -> Any:
        if name in modules.split():
            return import_module(f".{name}", package)
        if name not in homes:
            hint = f"; instead, use {advice[name]}" if name in advice else ""
            raise AttributeError(f"module {package!r} has no attribute {name!r}{hint}")
        value = getattr(import_module(homes[name], package), name)
        setattr(sys.modules[package], name, value)
        return value

    return __getattr__, sorted(homes)


def names_of(package: str, subpackages: str) -> dict[str, str]:
    """What these subpackages export, as `lazily` takes it."""
    modules = [f".{name}" for name in subpackages.split()]
    return {module: " ".join(import_module(module, package).__all__) for module in modules}


def _by_name(groups: dict[str, str]) -> dict[str, str]:
    return {name: key for key, listed in groups.items() for name in listed.split()}
