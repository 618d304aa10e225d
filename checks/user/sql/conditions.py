"""Working out a checklist's conditions for each record of a block."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ....coders.blocks import Block
from ....coders.columns import Indices, int64_array, numbers_of
from ....core.errors import OptionError
from ....core.paths import FeaturePath
from ....core.schema_index import SchemaIndex
from . import engine
from .binding import ANY_TYPE, Unfit, fitting_types, require_fit
from .operands import BlockOperands, Operand, Use, Variant, is_declared_list
from .parsing import Sql, parse_sql


class Answer:
    """What a condition gives for a record. The last two put the record at fault.

    It is no Enum, since numpy takes far longer to compare an array with one.
    """

    FALSE, TRUE, NULL, ERROR, SEVERAL_VALUES = range(5)


Answers: TypeAlias = NDArray[np.int8]


class Condition(NamedTuple):
    written: str
    sql: Sql

    @property
    def paths(self) -> list[FeaturePath]:
        return [operand.path for operand in self.sql.operands]

    @property
    def stored_form(self) -> tuple[Any, ...]:
        """All that its answers depend on, beside the data."""
        return self.written, *(each.path for each in self.sql.operands if each.use == Use.LIST)


class Conditions:
    """A query has a fixed cost, so all the conditions are worked out in one."""

    def __init__(self, schema: SchemaIndex, types: SchemaIndex) -> None:
        """`types` is what the data is read by, which a history adds to."""
        self._schema, self._types = schema, types
        self._all: dict[Sql, None] = {}
        self._worked_out = WeakKeyDictionary[Block, dict[Sql, Answers]]()

    def add(self, written: str, lists: Collection[str]) -> Condition:
        with _quoting(written):
            named = (operand.path for operand in parse_sql(written, frozenset()).operands)
            declared = (".".join(path) for path in named if is_declared_list(self._schema, path))
            sql = parse_sql(written, frozenset([*lists, *declared]))
            require_fit(sql, self._schema)
        self._all[sql] = None
        return Condition(" ".join(written.split()), sql)

    def answers(self, condition: Condition, block: Block) -> Answers:
        if (known := self._worked_out.get(block)) is None:
            known = self._worked_out[block] = self._all_at_once(block)
        if condition.sql not in known:
            with _quoting(condition.written):
                known[condition.sql] = self._by_kinds(condition.sql, block)
        return known[condition.sql]

    def _all_at_once(self, block: Block) -> dict[Sql, Answers]:
        """Of the conditions whose features have one kind each, unless one raises an error."""
        operands, runnable = BlockOperands(block, self._types), {}
        arrays: dict[str, pa.Array] = {}
        for sql in self._all:
            found = [operands.variants(operand) for operand in sql.operands]
            if all(len(variants) == 1 for variants in found):
                chosen = [variants[0] for variants in found]
                with suppress(Unfit):
                    arrays |= _columns(sql, chosen)
                    runnable[sql] = chosen
        try:
            results = _select([sql.text for sql in runnable], arrays, block.rows)
        except engine.SqlError:
            return {}
        return {
            sql: _with_several(_coded(result), chosen)
            for (sql, chosen), result in zip(runnable.items(), results, strict=True)
        }

    def _by_kinds(self, sql: Sql, block: Block) -> Answers:
        """A record's answer must not depend on what the other records of its block hold."""
        answers, operands = np.empty(block.rows, np.int8), BlockOperands(block, self._types)
        for rows, chosen in operands.alike(sql.operands):
            answers[rows] = _answers_of(sql, chosen, rows)
        variants = [each for operand in sql.operands for each in operands.variants(operand)]
        return _with_several(answers, variants)

    def call(self, function: Callable[..., Any], lists: Collection[str], block: Block) -> Answers:
        """A user's function of a RecordBatch. It sees every feature, as SQL would."""
        operands, arrays = BlockOperands(block, self._types), {}
        for path in dict.fromkeys([*block.by_path, *self._schema.features]):
            name = ".".join(path)
            variants = operands.variants(Operand(path))
            if name in lists or any(len(each.several) for each in variants):
                variants = operands.variants(Operand(path, Use.LIST))
            fitting = min(variants, key=lambda each: each.is_misfit, default=None)
            arrays[name] = pa.nulls(block.rows) if fitting is None else fitting.array
        try:
            returned = function(pa.record_batch(arrays))
        except (AttributeError, TypeError) as error:  # As code written for a DataFrame raises.
            error.add_note("A check is given a pyarrow RecordBatch; to_pandas() makes it a frame.")
            raise
        return _as_answers(returned, block.rows)


@contextmanager
def _quoting(written: str) -> Iterator[None]:
    try:
        yield
    except OptionError as error:
        raise OptionError(f"{written!r} {error}") from None


def _coded(truths: pa.Array) -> Answers:
    answers = numbers_of(truths.cast(pa.int8()), np.int8).copy()
    if truths.null_count:
        answers[numbers_of(truths.is_null().cast(pa.int8()), np.int8).view(bool)] = Answer.NULL
    return answers


def _select(expressions: list[str], arrays: dict[str, pa.Array], rows: int) -> list[pa.Array]:
    if not expressions:
        return []
    return engine.select(expressions, pa.record_batch(arrays or {"row": pa.nulls(rows)}))


def _columns(
    sql: Sql, chosen: Sequence[Variant | None], rows: Indices | None = None
) -> dict[str, pa.Array]:
    """The operands' columns, for all rows or for some. An absent one gets a type that fits."""
    types = fitting_types(sql, [ANY_TYPE if each is None else [each.array.type] for each in chosen])
    columns = {}
    for operand, variant, type_ in zip(sql.operands, chosen, types, strict=True):
        if rows is None:
            assert variant is not None
            columns[operand.column] = variant.array
        elif variant is None:
            columns[operand.column] = pa.nulls(len(rows), type_)
        else:
            columns[operand.column] = variant.array.take(int64_array(rows))
    return columns


def _answers_of(sql: Sql, chosen: Sequence[Variant | None], rows: Indices) -> Answers | int:
    """For rows in which each operand has one kind, or is absent."""
    try:
        columns = _columns(sql, chosen, rows)
    except Unfit as unfit:
        if any(each and each.is_misfit for each in chosen):
            return Answer.ERROR
        if unfit.is_hopeless or all(chosen):
            raise
        return Answer.NULL
    # TRY gives null for an error, so the expression's own null has a number by then.
    coded = f"coalesce({sql.text}::TINYINT, {Answer.NULL})"
    try:
        [result] = _select([f"coalesce(TRY({coded}), {Answer.ERROR})::TINYINT"], columns, len(rows))
    except engine.SqlError as error:
        raise OptionError(f"cannot work: {error}") from None
    return numbers_of(result, np.int8)


def _with_several(answers: Answers, variants: Sequence[Variant]) -> Answers:
    for variant in variants:
        answers[variant.several] = Answer.SEVERAL_VALUES
    return answers


def _as_answers(returned: Any, rows: int) -> Answers:
    try:
        array = pa.chunked_array([returned]).combine_chunks()
    except (pa.ArrowException, TypeError):
        array = None
    if array is None or len(array) != rows or array.type not in (pa.bool_(), pa.null()):
        raise OptionError("the function must give true, false or null for each row of its batch")
    return _coded(array)
