import json
from pathlib import Path

import numpy as np
import pytest

from beamgauge import FeaturePath, OptionError, StatsOptions
from support.schemas import schema_of


def test_options_come_back():
    options = StatsOptions(
        schema=schema_of('feature { name: "a" type: INT }'),
        feature_allowlist=["a.b", FeaturePath(["a", "b"])],
        per_feature_weight_override={FeaturePath(["a", "b"]): "w"},
        num_top_values=np.int64(3),
        use_sketch_based_topk_uniques=False,
        slices=["a"],
    )
    assert StatsOptions.from_json(options.to_json()) == options
    assert StatsOptions.from_json(StatsOptions().to_json()) == StatsOptions()
    with_path = StatsOptions(vocab_paths={"v": Path("words")})
    assert StatsOptions.from_json(with_path.to_json()).vocab_paths == {"v": "words"}


def test_tfdvs_private_names_are_read():
    written = {"_sample_rate": 0.5, "_slice_sqls": None, "_use_sketch_based_topk_uniques": False}
    assert StatsOptions.from_json(json.dumps(written)) == StatsOptions(sample_rate=0.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"_slice_sqls": ["SELECT"]}', "SQL makes no slices"),
        ('{"slicing_config_json": "{}"}', "slicing_config is not supported"),
        ('{"sample_rat": 1}', "did you mean 'sample_rate'"),
        ('{"_sample_rate": 2}', "sample_rate cannot be 2"),
        ('{"TYPE_NAME": "Other"}', "not that of StatsOptions"),
        ("[]", "not that of StatsOptions"),
    ],
)
def test_what_cannot_work_is_refused(text, message):
    with pytest.raises(OptionError, match=message):
        StatsOptions.from_json(text)


def test_code_cannot_be_written():
    with pytest.raises(OptionError, match="slice_functions holds code"):
        StatsOptions(slice_functions=[print]).to_json()
