import subprocess
import sys

import beamgauge

PROGRAM = """
import beamgauge.tfdv as tfdv
from beamgauge.tfdv import constants, types
from beamgauge.tfdv.api import stats_api
from beamgauge.tfdv.statistics.generators import stats_generator
from beamgauge.tfdv.statistics.stats_options import StatsOptions
from beamgauge.tfdv.utils import anomalies_util, display_util, schema_util, stats_util

assert tfdv.utils.slicing_util.get_feature_value_slicer and tfdv.tfxio.TFExampleRecord
assert StatsOptions is tfdv.StatsOptions and types.FeaturePath is tfdv.FeaturePath
assert stats_api.GenerateStatistics is tfdv.GenerateStatistics
assert stats_generator.CombinerStatsGenerator is tfdv.CombinerStatsGenerator
assert tfdv.utils.path.FeaturePath is tfdv.FeaturePath
assert all(getattr(tfdv, name) for name in tfdv.__all__)
print(tfdv.version.__version__, constants.DEFAULT_SLICE_KEY)
"""


def test_a_program_needs_only_its_import_changed():
    run = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert run.stdout == f"{beamgauge.__version__} All Examples\n", run.stderr
