"""The results of DetectFeatureSkew as DataFrames."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ..audits.tfdv.messages import FeatureSkew, MatchStats

if TYPE_CHECKING:
    import pandas as pd


def get_skew_result_dataframe(skew_results: Iterable[Any]) -> "pd.DataFrame":
    """A row for each FeatureSkew, in the order of the features' names."""
    return _frame(sorted(skew_results, key=lambda skew: skew.feature_name), FeatureSkew)


def get_match_stats_dataframe(match_stats: Any) -> "pd.DataFrame":
    """One row, with a column for each field of the MatchStats."""
    return _frame([match_stats], MatchStats)


def get_confusion_count_dataframes(confusion: Iterable[Any]) -> dict[str, "pd.DataFrame"]:
    """For each feature, the pairs of unequal values, with how often each value is on its side."""
    import pandas as pd

    by_feature = defaultdict(list)
    for each in confusion:
        pair = each.base.bytes_value, each.test.bytes_value, each.count
        by_feature[each.feature_name].append(pair)
    frames = {}
    for name, pairs in by_feature.items():
        in_base, in_test = Counter[bytes](), Counter[bytes]()
        for base, test, count in pairs:
            in_base[base] += count
            in_test[test] += count
        pairs.sort(key=itemgetter(0, 2, 1))
        rows = [(a, b, count, in_base[a], in_test[b]) for a, b, count in pairs if a != b]
        columns = ["Base value", "Test value", "Pair count", "Base count", "Test count"]
        frames[name] = pd.DataFrame(rows, columns=columns)
    return frames


def _frame(messages: list[Any], kind: Any) -> "pd.DataFrame":
    import pandas as pd

    names = [field.name for field in kind.DESCRIPTOR.fields]
    return pd.DataFrame(
        [[getattr(each, name) for name in names] for each in messages], columns=names
    )
