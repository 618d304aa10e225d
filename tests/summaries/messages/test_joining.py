import pytest

from beamgauge import DataError
from beamgauge.summaries.messages.joining import join_statistics
from support.records import example
from support.schemas import statistics_of


def test_different_features_of_different_numbers_of_records_do_not_join():
    with pytest.raises(DataError, match="count 1 and 2 records"):
        join_statistics([statistics_of([example(a=1)]), statistics_of([example(b=1)] * 2)])
