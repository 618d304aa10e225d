import pytest

from beamgauge import OptionError
from beamgauge.dataspec.guides import Guidance
from support.dataspecs import guide, guide_for_x


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("type: CATEGORICAL_LIST", "has the type CATEGORICAL_LIST; there are NUMERICAL"),
        ('categorial { vocabulary: ["a", "a"] }', "repeats an item"),
        ('categorial { vocabulary: "<OOD>" }', "lists <OOD>"),
        ('categorial { vocabulary: "a" is_already_integerized: true }', "integerized"),
        ('categorial { vocabulary: "a" override_most_frequent_item {} }', "has both"),
        ("discretized_numerical { maximum_num_bins: 3 }", "from 4 to 65,534"),
        ("discretized_numerical { min_obs_in_bins: 0 }", "min_obs_in_bins from 1"),
        ("tokenizer { tokenizer { splitter: INVALID } }", "splitter INVALID"),
        ('tokenizer { tokenizer { regex: "(" } }', "not a regular expression"),
    ],
)
def test_a_senseless_guide_is_refused(settings, message):
    with pytest.raises(OptionError, match=message):
        Guidance(guide_for_x(settings)).of("x")


def test_a_bad_pattern_is_refused_before_any_data_is_read():
    with pytest.raises(OptionError, match="'\\*_id' is not a regular expression"):
        Guidance(guide('column_guides { column_name_pattern: "*_id" }'))


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_guide_is_read_as_people_save_it(tmp_path, newline):
    expected = guide_for_x("type: HASH")
    (tmp_path / "guide.txt").write_text(f"# Ids\n{expected}", "utf-8-sig", newline=newline)
    (tmp_path / "guide.pb").write_bytes(expected.SerializeToString())
    assert [Guidance(path).guide for path in tmp_path.iterdir()] == [expected, expected]


def test_a_guide_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "guide").write_text(str(guide_for_x("type: HASH")), "utf-16")
    with pytest.raises(OptionError, match="guide: this is not UTF-8 text"):
        Guidance(tmp_path / "guide")


def test_a_misspelt_field_is_located(tmp_path):
    (tmp_path / "guide").write_text("column_guides {\n  categorical {}\n}")
    with pytest.raises(OptionError, match=r'guide:2:3.*no field named "categorical"'):
        Guidance(tmp_path / "guide")


def test_names_that_match_nothing_are_told():
    with pytest.raises(OptionError, match="did you mean 'income'"):
        Guidance(None, "Income").check_names(["income"])
    with pytest.warns(UserWarning, match="'x' matches no column"):
        Guidance(guide_for_x("")).check_names(["xy"])
