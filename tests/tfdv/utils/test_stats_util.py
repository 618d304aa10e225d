import pytest

from beamgauge import DataError, FeaturePath
from beamgauge.tfdv.utils import stats_util


def test_custom_statistics_are_made_and_found():
    dataset = stats_util.make_dataset_feature_stats_proto({FeaturePath(["x"]): {"skew": 1.5}})
    feature = stats_util.get_feature_stats(dataset, "x")
    assert stats_util.get_custom_stats(feature, "skew") == 1.5
    with pytest.raises(DataError, match="did you mean 'skew'"):
        stats_util.get_custom_stats(feature, "skw")
