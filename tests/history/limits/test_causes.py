import pandas as pd
import pytest

from beamgauge import Rule
from support.limits import Gate, spoilt, visits

TODAY = visits(14)


@pytest.fixture(scope="module")
def gate():
    return Gate(visits, 14)


def changed(name, change):
    return TODAY.assign(**{name: TODAY[name].map(change)})


FAULTS = {
    "half lost": (TODAY[::2], "", "count", "The number of records is"),
    "twice": (pd.concat([TODAY, TODAY]), "", "duplicates", "duplicates is 50%"),
    "retried": (pd.concat([TODAY, TODAY[::10]]), "", "duplicates", "it was 0%"),
    "stale": (visits(11), "", "overlap", "seen before is 100%"),
    "late": (changed("time", lambda t: t - pd.Timedelta(days=2)), "time", "lag", "2d earlier"),
    "ends early": (TODAY[TODAY.time.dt.hour < 12], "time", "lag", "are from 2024-01-15 11:"),
    "new feature": (TODAY.assign(tax=1.5), "tax", "missing", "it is new"),
    "lost feature": (TODAY.drop(columns="age"), "age", "missing", "it has no values"),
    "type": (changed("age", "{} years".format), "age", "type", "it has text"),
    "nulls": (spoilt(TODAY, "price", 0.05), "price", "missing", "missing is 5"),
    "cents": (changed("price", lambda price: price * 100), "price", "median", "the median is 2,"),
    "some cents": (spoilt(TODAY, "price", 0.1, TODAY.price * 100), "price", "high", "99th"),
    "rounded": (changed("price", round), "price", "multiples", "is 100%"),
    "imputed": (spoilt(TODAY.astype({"age": float}), "age", 0.15, 48.6), "age", "top", "is 15"),
    "zeros": (spoilt(TODAY, "price", 0.05, 0), "price", "zeros", "zeros is 5"),
    "sentinel": (spoilt(TODAY, "age", 0.03, -999), "age", "low", "is -999"),
    "overflow": (spoilt(TODAY, "age", 0.001, 2**31 - 1), "age", "max", "is 2,147,483,647"),
    "stuck": (TODAY.assign(age=40), "age", "top", "commonest value is 100%"),
    "new category": (spoilt(TODAY, "country", 0.05, "XX"), "country", "category", "a new value"),
    "lost category": (TODAY[TODAY.country != "FR"], "country", "category", "a value is gone"),
    "renamed": (TODAY.replace({"country": {"NL": "Holland"}}), "country", "category", "renamed"),
    "capitals": (changed("email", str.upper), "email", "shape", "is 100%"),
    "padded": (spoilt(TODAY, "email", 0.1, TODAY.email + " "), "email", "shape", "is 10"),
    "cut": (changed("email", lambda email: email[:-2][:20]), "email", "longer", "20 bytes is 0%"),
    "short lists": (changed("clicks", lambda ids: ids[:3]), "clicks", "list_length", "length 3"),
    "norms": (changed("embedding", lambda v: v * 1.2), "embedding", "norm", "norm is 1.2"),
    "zero vectors": (
        TODAY.assign(embedding=[v if n % 30 else v * 0 for n, v in enumerate(TODAY.embedding)]),
        "embedding",
        "zeros",
        "zeros is 3",
    ),
}


def test_a_healthy_day_has_no_finding_and_all_is_watched(gate):
    assessment = gate.assess()
    assert (assessment.findings, assessment.unwatched) == ([], [])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_one_finding_in_plain_words(fault, gate):
    data, feature, metric, words = FAULTS[fault]
    [finding] = gate.assess(data).findings
    assert (".".join(finding.path), finding.measurement.metric) == (feature, metric)
    assert words in finding.message


def test_a_finding_gives_the_earlier_range_in_the_features_unit(gate):
    medians = [visits(number).age.quantile(0.5, interpolation="higher") for number in range(14)]
    today = TODAY.age.quantile(0.5, interpolation="higher") * 365
    assert gate.messages(changed("age", lambda years: years * 365)) == [
        f"age: the median is {today:,}; on the last 14 days it was {min(medians)} to {max(medians)}"
    ]


def test_two_faults_are_two_findings(gate):
    findings = gate.assess(spoilt(TODAY[::2], "country", 0.2, "XX")).findings
    assert [finding.measurement.metric for finding in findings] == ["count", "category"]


def test_a_failed_join_is_one_finding_unless_a_rule_tells_its_features_apart(gate):
    data = spoilt(spoilt(TODAY, "age", 0.3), "country", 0.3)
    [finding] = gate.assess(data).findings
    assert (finding.path, finding.advice) == (("age",), "It also shows in country.")
    assert len(gate.messages(data, rules=[Rule(feature="age", severity="note")])) == 2


def test_records_that_a_fault_makes_alike_are_put_down_to_it():
    gate = Gate(lambda number: visits(number)[["price", "country"]], 8)
    [finding] = gate.assess(spoilt(gate.make(8), "price", 0.4)).findings
    assert finding.path == ("price",)
    assert finding.advice == "It also shows in the share of duplicates."


def test_a_retry_shows_among_many_honest_duplicates():
    def with_groups(number):
        records = visits(number)[["price", "age"]]
        return pd.concat([records, records.iloc[[0] * 100 * (number % 4)]])

    gate = Gate(with_groups, 12)
    assert gate.messages() == []
    [finding] = gate.assess(pd.concat([with_groups(12), with_groups(12)[::8]])).findings
    assert finding.measurement.metric == "copied"
