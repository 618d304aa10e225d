"""List a history's partitions and draw its page, or accept or reject one of them.

examples:
  beamgauge history history
  beamgauge history history --accept 2024-05-17
"""

from dataclasses import dataclass

from ...core.errors import OptionError
from ...core.options import Display, Privacy
from ...core.options.fields import option
from ..options.arguments import Arguments


@dataclass(frozen=True, kw_only=True)
class Reviewing:
    folder: str = option(None, "the history", "DIR", flags="folder")
    accept: str | None = option(None, "learn from this partition, though it failed", "TIME")
    reject: str | None = option(None, "learn nothing from this partition", "TIME")
    json: bool = option(False, "print the partitions as JSON, and nothing else")

    def __post_init__(self) -> None:
        if self.accept and self.reject:
            raise OptionError("--accept and --reject cannot go together")


OPTIONS = Reviewing, Privacy


def run(given: Arguments) -> int:
    from ...history.review import Review
    from ...history.store import Store
    from ..output.history import show_decision, show_review

    asked, privacy = given.get(Reviewing), given.get(Privacy)
    store = Store(asked.folder)
    store.require_existing()
    store.rebuild_table()
    decided = None
    if asked.accept is not None:
        decided = store.accept(asked.accept)
    elif asked.reject is not None:
        decided = store.reject(asked.reject)
    review = Review.of(store, privacy)
    page = review.write_page()
    if decided and not asked.json:
        show_decision(store.timeline.name_of(decided.start), decided.status)
    else:
        show_review(review, page, Display(json=asked.json))
    return 0
