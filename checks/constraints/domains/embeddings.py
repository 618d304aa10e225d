"""Embeddings: one vector of a fixed length, or several end to end."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....accumulators.violations import BlockViolations
from ....coders.blocks import Block
from ....core.wording import count
from ....schemas.edits import Address, Edit
from ..constraint import (
    Breach,
    Constraint,
    Evidence,
    Flaw,
    RecordConstraint,
    Verdict,
    violations_in,
)
from ..declared import DOMAIN_SPECIFICATION, Declared, bound

FIELDS = "FloatDomain.is_embedding FloatDomain.embedding_dim"


def of_feature(declared: Declared) -> Iterator[Constraint]:
    if declared.domain_field != "float_domain":
        return
    path, domain, address = declared.path, declared.domain, declared.domain_address
    size = bound(domain, "embedding_dim")
    if size is not None and not (size > 0 and domain.is_embedding):
        problem = "embedding_dim needs is_embedding, and must be positive"
        yield Flaw(path, DOMAIN_SPECIFICATION, problem, (Edit((*address, "embedding_dim"), None),))
    elif size:
        yield WholeVectors(path, size, address)
    elif domain.is_embedding:
        yield OneLength(path, address)


@dataclass(frozen=True)
class OneLength(Constraint):
    """No record is at fault, as the schema does not say which length is right."""

    domain: Address

    anomaly = "EMBEDDING_SHAPE_INVALID"
    expected = "an embedding of one length"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        level = evidence.feature and evidence.feature.levels[-1]
        if level and level.shortest != level.longest:
            yield Breach(
                f"there are lengths from {level.shortest:,} to {level.longest:,}",
                [Edit((*self.domain, "is_embedding"), None)],
                advice="To have the records at fault named, give the feature a shape.",
            )


@dataclass(frozen=True)
class WholeVectors(RecordConstraint):
    size: int
    domain: Address

    anomaly, fault = "EMBEDDING_SHAPE_INVALID", "there are other lengths"
    stored_as = "WholeVectors(path={path}, size={size})"

    @property
    def expected(self) -> str:
        return f"whole embeddings of {count(self.size, 'value')}"

    def check(self, block: Block) -> BlockViolations | None:
        return violations_in(
            column.rows_of_lists(np.flatnonzero(column.levels[-1].lengths % self.size))
            for column in block.columns_at(self.path)
            if len(column.values)
        )

    def is_broken_in(self, evidence: Evidence) -> bool | None:
        if evidence.feature is None or not evidence.feature.value_count:
            return False
        level = evidence.feature.levels[-1]
        lengths = level.shortest, level.longest, level.total
        if any(length % self.size for length in lengths):
            return True
        return False if lengths[0] == lengths[1] or self.size == 1 else None

    def repair(self, evidence: Evidence) -> list[Edit]:
        return [Edit((*self.domain, field), None) for field in ("embedding_dim", "is_embedding")]
