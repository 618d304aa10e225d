"""What an audit measured, whether or not it is a finding."""

from msgspec import Struct, field

FEATURE_KINDS = "FEATURE_CONSTANT", "FEATURE_NEARLY_EMPTY", "FEATURE_COPY", "FEATURE_SPELLINGS"
AUDIT_KINDS = (
    *("LABEL_LEAK", "LABEL_MISSING", "LABEL_CONSTANT", "LABEL_IMBALANCED", "LABEL_CONFLICT"),
    *("DUPLICATE_RECORDS", "DUPLICATE_IDS", "ID_MISSING"),
    *("TEST_SHARES_IDS", "TEST_SHARES_RECORDS", "TEST_DRIFT", "TEST_NEW_CATEGORIES"),
    "SERVING_SKEW",
    *FEATURE_KINDS,
)


class Label(Struct, kw_only=True):
    """Only `classes` and `quartiles` hold values from the data."""

    name: str
    classes: list[tuple[str, int]] = field(default_factory=list)  # The most frequent first.
    class_count: int = 0  # There may be more than are listed.
    quartiles: list[str] = field(default_factory=list)  # Of numbers, with the two extremes.
    scores: list[tuple[str, float]] = field(default_factory=list)  # By feature, the best first.
    scored_records: int = 0
    is_sampled: bool = False  # Whether the scores are from a sample.
    leaks: list[str] = field(default_factory=list)


class Skew(Struct):
    """The pairs in which a feature differs, and in how many of them one side lacks it."""

    feature: str
    pairs: int
    only_in_training: int
    only_at_serving: int


class Audit(Struct, kw_only=True):
    """A count is None if the audit was not given what it needs: a label, an id or a data set."""

    label: Label | None = None
    duplicates: int = 0
    repeated_ids: int | None = None
    conflicting_labels: int | None = None
    test_records: int | None = None
    shared_ids: int | None = None
    shared_records: int | None = None
    serving_records: int | None = None
    matched: int | None = None
    skew: list[Skew] = field(default_factory=list)  # The most pairs first.
