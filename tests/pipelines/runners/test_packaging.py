import tarfile
from pathlib import Path

import pytest
from apache_beam.options.pipeline_options import PipelineOptions

from beamgauge import stage_on_workers
from beamgauge.pipelines.runners import packaging

CHECKOUT = Path(__file__).resolve().parents[3]


def test_the_package_has_every_source_and_nothing_compiled(tmp_path):
    with tarfile.open(packaging.source_package(str(tmp_path))) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    patterns = "kernels/*.pyx", "kernels/*.pxd", "kernels/*.h", "coders/**/*.py", "*.py", "*.toml"
    sources = {path for pattern in patterns for path in CHECKOUT.glob(pattern)}
    assert names >= {path.relative_to(CHECKOUT).as_posix() for path in sources} | {"README.md"}
    assert [name for name in names if name.endswith((".so", ".c", ".pyc", ".in"))] == []


@pytest.mark.parametrize(
    ("flags", "needed"),
    [
        ([], True),
        (["--environment_type=DOCKER"], True),
        (["--extra_package=mine.whl"], True),
        (["--extra_package=dist/beamgauge-1.whl"], False),
        (["--sdk_container_image=mine"], False),
        (["--environment_type=DOCKER", "--environment_config=mine"], False),
        (["--environment_type=LOOPBACK"], False),
    ],
)
def test_only_the_stock_image_needs_it(flags, needed):
    options = PipelineOptions(flags)
    before = options.get_all_options()["extra_packages"] or []
    stage_on_workers(options)
    after = options.get_all_options()["extra_packages"] or []
    assert after[: len(before)] == before
    assert [tarfile.is_tarfile(path) for path in after[len(before) :]] == ([True] if needed else [])
