from pathlib import Path

import msgspec
import pytest

from beamgauge import (
    DataError,
    OptionError,
    Profile,
    StatsOptions,
    compute_profile,
    load_statistics,
    validate,
    write_records,
)
from beamgauge.accumulators import storage
from beamgauge.accumulators.accumulator import Subject
from beamgauge.accumulators.state import State
from beamgauge.core.kinds import Kind
from beamgauge.profiling.profile import state_of
from beamgauge.summaries.messages import custom_stats
from support.records import example
from support.schemas import kinds, profile_of, schema_of, state_from
from support.statistics import assert_alike

RELEASED = Path(__file__).parent / "version_1"
MANY = Subject(path=("many",), kind=Kind.BYTES, depth=1)


def take_points(statistics):
    """Remove the stored distributions, and give the weight up to each of their points."""
    curves = []
    for feature in (each for dataset in statistics.datasets for each in dataset.features):
        for stored in custom_stats.POINTS, custom_stats.WEIGHTED_POINTS:
            if points := stored.read(feature):
                values, weights, _ = points.distribution()
                curves.append(dict(zip(values.tolist(), weights.cumsum().tolist(), strict=True)))
                [stat] = (each for each in feature.custom_stats if each.name == stored.name)
                feature.custom_stats.remove(stat)
    return curves


def test_version_1_results_still_open_whole():
    schema = schema_of((RELEASED / "checked.pbtxt").read_text())
    options = StatsOptions(schema=schema, num_rank_histogram_buckets=5)
    profile = Profile.load(RELEASED / "profile.bin")
    assert {name for group in state_of(profile).groups.values() for name in group} >= {
        *("census", "checks", "first_seen", "frequencies", "intake"),
        *("moments", "ranks", "shape", "text_lengths"),
    }
    released = load_statistics(RELEASED)
    ids = released.datasets[0].features[1].string_stats
    ids.unique = ids.common_stats.tot_num_values  # The release estimated more than there are.
    statistics = profile.statistics(options)
    # More points are kept now, in the tails, but all of the release's are among them.
    curves = list(zip(take_points(statistics), take_points(released), strict=True))
    assert curves
    for now, then in curves:
        assert {value: now.get(value) for value in then} == pytest.approx(then)
    assert_alike(statistics, released)
    result = validate(profile, schema)
    assert ("word", "ENUM_TYPE_INVALID_UTF8") in kinds(result)
    assert result.failures[0].locations and result.set_aside.records == 1


def test_version_1_strings_hash_as_todays_do():
    stored = state_of(Profile.load(RELEASED / "profile.bin"))
    same_again = state_from([example(many=[str(number) for number in range(20_100)])])
    before = stored.groups[MANY]["frequencies"].distinct_registers()
    assert stored.absorb(same_again).groups[MANY]["frequencies"].distinct_registers() == before


@pytest.fixture(scope="module")
def content():
    return state_from([example(n=1, s="a"), example(n=2)]).to_bytes()


def resealed(content, edit):
    body = msgspec.msgpack.decode(content[len(storage.MAGIC) + 8 :])
    edit(body["sections"])
    return storage.seal(msgspec.msgpack.encode(body))


def setting(section, **fields):
    return lambda sections: sections[section]["states"][0][1].update(fields)


def test_a_cut_or_a_flipped_bit_anywhere_is_refused(content):
    for at in range(len(content)):
        for damaged in content[:at], content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :]:
            with pytest.raises(DataError, match=r"^file: "):
                State.from_bytes(damaged, "file")


@pytest.mark.parametrize(("section", "version"), [("ranks", 2), ("future", 1)])
def test_a_newer_section_is_refused(content, section, version):
    newer = resealed(
        content, lambda all_: all_.update({section: {"version": version, "states": []}})
    )
    with pytest.raises(DataError, match=f"{section}.*needs a newer beamgauge"):
        State.from_bytes(newer, "file")


CONTRADICTIONS = {
    "a field of the wrong type": setting("moments", weight="heavy"),
    "a missing sibling": lambda sections: sections.pop("moments"),
    "a negative count": setting("census", records=-1),
    "a count that is no number": setting("shape", count=float("nan")),
    "an inexact summary of nothing": setting("ranks", exact=False, values=b"", weights=b""),
}


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("name", CONTRADICTIONS)
def test_a_contradiction_under_a_right_checksum_is_damage(content, name):
    with pytest.raises(DataError, match=r"^file: the profile is damaged: "):
        Profile(State.from_bytes(resealed(content, CONTRADICTIONS[name]), "file")).statistics()


def test_damage_that_only_a_merge_shows_names_the_merged_files(content, tmp_path):
    huge = resealed(content, setting("census", records=2**63))
    merged = Profile.merged(Profile(State.from_bytes(huge, name)) for name in "ab")
    for use in merged.statistics, lambda: merged.save(tmp_path / "merged"):
        with pytest.raises(DataError, match=r"^a.*b: one of the profiles is damaged: "):
            use()


def test_a_stored_count_does_not_wrap_around_when_merged(content):
    huge = resealed(content, setting("text_lengths", invalid=2**63 - 1))
    with pytest.raises(DataError, match="one of the profiles is damaged: OverflowError"):
        Profile.merged(Profile(State.from_bytes(huge, name)) for name in "abc")


def test_a_fault_in_what_was_never_stored_is_not_called_damage():
    profile = profile_of([example(s=["a"])])
    del state_of(profile).groups[MANY._replace(path=("s",))]["shape"]
    with pytest.raises(KeyError):
        profile.statistics()


def test_a_newer_format_is_refused():
    with pytest.raises(DataError, match="format version 2, which needs a newer"):
        State.from_bytes(storage.MAGIC + bytes([2, 0, 0, 0]), "file")


def test_profiles_of_other_options_do_not_merge():
    with pytest.raises(OptionError, match="differ in weight_feature: None and 'n'"):
        Profile.merged([profile_of([example(n=1)]), profile_of([example(n=1)], weight_feature="n")])


def test_the_order_of_merging_leaves_no_trace_in_what_is_stored(tmp_path):
    options = StatsOptions(schema=schema_of('feature { name: "n" type: BYTES }'))
    for name in "ab":
        write_records(tmp_path / name, [example(n=1)])
    a, b = (compute_profile(tmp_path / name, options) for name in "ab")
    one, other = Profile.merged([a, b]), Profile.merged([b, a])
    assert state_of(one).to_bytes() == state_of(other).to_bytes()
    assert one.statistics(options) == other.statistics(options)
