import pytest

import beamgauge as tfdv
from support.records import example
from support.schemas import statistics_of


@pytest.fixture
def statistics():
    return statistics_of([example(n=1, s="x"), example(n=3, s="y")], slices=["s"])


def test_views_lead_from_slices_to_numbers(statistics):
    slices = tfdv.DatasetListView(statistics)
    assert sorted(slices.list_slices()) == ["All Examples", "s_x", "s_y"]
    whole = slices.get_default_slice_or_die()
    assert list(whole.list_features()) == [tfdv.FeaturePath(["n"]), tfdv.FeaturePath(["s"])]
    assert whole.get_feature("n").numeric_statistics().mean == 2
    assert slices.get_slice("s_y").get_feature(["n"]).numeric_statistics().mean == 3
    assert whole.get_feature("s").common_statistics().num_non_missing == 2
    absent = [
        slices.get_slice("s_z"),
        whole.get_feature("z"),
        whole.get_feature("n").string_statistics(),
        whole.get_feature("n").custom_statistic("z"),
        whole.get_cross_feature("n", "s"),
    ]
    assert absent == [None] * 5


def test_what_only_tfdv_writes_is_found(statistics):
    dataset = statistics.datasets[0]
    dataset.cross_features.add(path_x={"step": ["n"]}, path_y={"step": ["s"]}, count=7)
    source = {"deriver_name": "d", "source_path": [{"step": ["n"]}]}
    dataset.features.add(name="old", validation_derived_source=source, custom_stats=[{"name": "c"}])
    view = tfdv.DatasetView(dataset)
    assert view.get_cross_feature(*next(iter(view.list_cross_features()))).proto().count == 7
    assert view.get_derived_feature("d", [tfdv.FeaturePath(["n"])]).proto().name == "old"
    assert view.get_derived_feature("d", ["s"]) is None
    assert view.get_feature("old").custom_statistic("c").name == "c"
    assert view.get_feature("old").common_statistics() is None


def test_functions_raise_for_what_is_not_there(statistics):
    [dataset] = tfdv.get_slice_stats(statistics, "s_x").datasets
    assert tfdv.get_feature_stats(dataset, "n").num_stats.max == 1
    with pytest.raises(ValueError, match="no slice 's-x'; did you mean 's_x'"):
        tfdv.get_slice_stats(statistics, "s-x")
    with pytest.raises(ValueError, match="no feature 'N'; did you mean 'n'"):
        tfdv.get_feature_stats(dataset, "N")
    with pytest.raises(TypeError, match="not DatasetFeatureStatisticsList"):
        tfdv.get_feature_stats(statistics, "n")
    del statistics.datasets[0]
    with pytest.raises(ValueError, match="no slice 'All Examples'"):
        tfdv.DatasetListView(statistics).get_default_slice_or_die()
