"""An audit's counts, in the words that the terminal and the page share."""

from typing import NamedTuple

from ..checks.audit import Audit


class Count(NamedTuple):
    records: int
    out_of: int
    what: str


def counts_of(audit: Audit, records: int) -> dict[str, list[Count]]:
    """The counts, by the title of their section. What was not asked for is left out."""
    sections: dict[str, list[tuple[int | None, int | None, str]]] = {
        "Duplicates": [
            (audit.duplicates, records, "Records that repeat an earlier one"),
            (audit.repeated_ids, records, "Records that repeat an earlier id"),
            (audit.conflicting_labels, records, "Equal features with another label"),
        ],
        "Test data": [
            (audit.test_records, None, "Records"),
            (audit.shared_ids, audit.test_records, "With an id that is in training"),
            (audit.shared_records, audit.test_records, "With content that is in training"),
        ],
        "Serving data": [
            (audit.serving_records, None, "Records"),
            (audit.matched, audit.serving_records, "Paired with a training record by id"),
        ],
    }
    counts = {
        title: [
            Count(found, out_of or 0, what) for found, out_of, what in rows if found is not None
        ]
        for title, rows in sections.items()
    }
    return {title: rows for title, rows in counts.items() if rows}
