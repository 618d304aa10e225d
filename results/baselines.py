"""Loading the baselines that options name."""

from collections.abc import Sequence
from dataclasses import replace

from ..checks.baselines import ROLES, Baseline, Role
from ..core import files
from ..core.errors import OptionError
from ..core.options import StatsOptions, ValidationOptions
from ..core.wording import listing
from ..summaries.messages.importing import datasets_of, from_statistics
from ..summaries.summarizing import summarize
from .folder import ResultsFolder, load_statistics, merged_state


def load_baselines(validation: ValidationOptions, options: StatsOptions) -> list[Baseline]:
    named = ((role, getattr(validation, role)) for role in ROLES)
    return [
        replace(load_baseline(role, sources, options), thresholds_only=validation.thresholds_only)
        for role, sources in named
        if sources
    ]


def require_baselines(validation: ValidationOptions, options: StatsOptions) -> None:
    """Raise what loading them would, at less cost."""
    for role in ROLES:
        match getattr(validation, role):
            case [source]:
                datasets_of(load_statistics(source))
            case [*sources] if sources:
                load_baseline(role, sources, options)


def load_baseline(role: Role, sources: Sequence[str], options: StatsOptions) -> Baseline:
    """Load one statistics file or results folder, or merge several folders."""
    folders = [ResultsFolder(source) for source in sources if not files.exists(source)]
    if len(sources) == 1:
        # The statistics hold exact counts, which a stored profile does not.
        summary = from_statistics(load_statistics(sources[0]))
    elif file := next(filter(files.exists, sources), None):
        raise OptionError(f"{file}: statistics alone cannot be merged; give results folders")
    else:
        summary = summarize(merged_state(sources), options)
    failed = tuple(each.folder for each in folders if each.manifest.verdict == "failed")
    return Baseline(summary, role, listing(sources, 3), len(sources), failed)
