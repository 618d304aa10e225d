"""A folder that has a results folder for each window of a stream, and loses none to a restart."""

import logging
from contextlib import suppress

from ..accumulators.state import State
from ..core import files
from .folder import NoResultsError, ResultsFolder
from .manifest import RESULT, STATISTICS

_LOGGER = logging.getLogger("beamgauge")


def files_counted(output: str) -> set[str]:
    """All that the stored windows have read."""
    paths = (name.partition("/") for name in files.sizes_below(output))
    folders = {files.join(output, window) for window, _, rest in paths if rest == STATISTICS}
    return {path for inputs in files.for_each(_inputs, folders) for path in inputs}


def _inputs(folder: str) -> list[str]:
    with suppress(NoResultsError):
        return ResultsFolder(folder).manifest.inputs
    return []


def paths_in(state: State) -> list[str]:
    return sorted({path for path, _ in state.read_log.files})


def with_stored(folder: str, state: State) -> State | None:
    """All of a window's records: these, and those that an earlier job stored for it.

    None if what is stored is to stay as it is.
    """
    try:
        stored = ResultsFolder(folder)
    except NoResultsError:
        # A verdict with no manifest has no profile to add to.
        return None if files.exists(files.join(folder, RESULT)) else state
    earlier, latest = set(stored.manifest.inputs), set(paths_in(state))
    if not (lacking := sorted(latest - earlier)):
        return None
    if earlier <= latest:
        return state
    if earlier & latest:  # Records cannot be taken out of a profile, and must not count twice.
        _LOGGER.warning("%s: another job has stored this window, without %s", folder, lacking)
        return None
    return State.merged([stored.state(), state])
