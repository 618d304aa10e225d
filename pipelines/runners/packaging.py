"""Getting beamgauge onto workers that start from Beam's stock image.

The wheel that is installed here may be for another platform, so they get its sources to compile.
"""

import atexit
import os
import shutil
import tarfile
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ... import __version__

_ROOT = Path(__file__).parents[2]


def stage_on_workers(pipeline_options: Any, folder: str | None = None) -> None:
    """Add beamgauge to the packages that a pipeline of your own has its workers install.

    Nothing is added where the options bring an image or workers of their own, or a package named
    beamgauge.

    Args:
        pipeline_options: Beam's PipelineOptions, which are changed in place.
        folder: Where to write the package. By default it lasts as long as this process.
    """
    from apache_beam.options.pipeline_options import SetupOptions

    settings, setup = pipeline_options.get_all_options(), pipeline_options.view_as(SetupOptions)
    packages = setup.extra_packages or []
    if (
        settings["environment_type"] not in (None, "DOCKER")
        or settings["sdk_container_image"]
        or settings["environment_config"]
        or any(os.path.basename(package).startswith("beamgauge") for package in packages)
    ):
        return
    if folder is None:
        folder = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    setup.extra_packages = [*packages, source_package(folder)]


def source_package(folder: str) -> str:
    """Write a package that pip can build, from the files that are running now. Gives its path."""
    name = f"beamgauge-{__version__}"
    path = os.path.join(folder, f"{name}.tar.gz")
    with tarfile.open(path, "w:gz", dereference=True) as archive:
        for source in sorted({*_modules(_ROOT), *_package_data(), *_ROOT.glob("setup.py*")}):
            # A wheel has setup.py as setup.py.in, so that it cannot be imported.
            archive.add(source, f"{name}/{source.relative_to(_ROOT)}".removesuffix(".in"))
    return path


def _modules(package: Path) -> Iterator[Path]:
    yield from package.glob("*.py")
    for marker in package.glob("*/__init__.py"):
        yield from _modules(marker.parent)


def _package_data() -> Iterator[Path]:
    project = tomllib.loads((_ROOT / "pyproject.toml").read_text("utf-8"))
    yield _ROOT / "pyproject.toml"
    yield _ROOT / project["project"]["readme"]
    for package, patterns in project["tool"]["setuptools"]["package-data"].items():
        for pattern in patterns:
            yield from _ROOT.joinpath(*package.split(".")[1:]).glob(pattern)


if __name__ == "__main__":  # For Beam YAML, which has only flags: --extra_package=$(python -m ...)
    print(source_package(tempfile.mkdtemp()))
