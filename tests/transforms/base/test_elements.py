import pickle

import apache_beam as beam

from beamgauge import Profile
from beamgauge.transforms.base.elements import LargeElementCoder
from support.records import example
from support.schemas import profile_of


def test_a_profile_travels_whole_and_smaller_than_its_pickle():
    profile = profile_of([example(word=f"word {n % 300}", count=n) for n in range(2000)])
    coder = beam.coders.registry.get_coder(Profile)
    encoded = coder.encode(profile)
    assert isinstance(coder, LargeElementCoder)
    assert coder.decode(encoded).statistics() == profile.statistics()
    assert len(encoded) < len(pickle.dumps(profile)) / 2
