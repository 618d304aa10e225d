"""Whether SQL fits the types of its features, where only some of those are known."""

from collections.abc import Sequence
from itertools import islice, product

import pyarrow as pa

from ....core.errors import OptionError
from ....core.kinds import Kind
from ....core.schema_index import SchemaIndex, kind_of
from . import engine
from .operands import Operand, Use, declared_path, is_declared_list
from .parsing import Sql

_MOST_TRIES = 256
_TEXT, _TIME = pa.large_string(), pa.timestamp("us", "UTC")
# Many functions take a plain NULL, and the others must be told its type.
ANY_TYPE = [pa.null(), _TIME, _TEXT, pa.int64()]
# Times and booleans may be held as either, and a schema need not say so.
_TYPES_OF_KINDS = {
    Kind.INT: [pa.int64(), _TIME, pa.bool_()],
    Kind.BYTES: [_TEXT, _TIME, pa.bool_()],
    Kind.FLOAT: [pa.float64()],
}
# DuckDB's words for what no types would mend, and ours.
_HOPELESS = {
    "aggregates": "has an aggregate, but SQL sees one record at a time; bound a metric or a share",
    "volatile": "has a volatile function, whose result changes from run to run",
    "UNNEST": "has unnest, but SQL gives one answer for a record; use a list function",
    "does not exist": None,
    "not in the catalog": "needs an extension of DuckDB, and checks load none",
}


class Unfit(OptionError):
    """The SQL cannot be run on features of these types."""

    is_hopeless = False


def fitting_types(sql: Sql, candidates: Sequence[Sequence[pa.DataType]]) -> list[pa.DataType]:
    """The first choice of a type for each operand with which the SQL can run."""
    names, first = [operand.column for operand in sql.operands], None
    for types in islice(product(*candidates), _MOST_TRIES):
        # DuckDB takes no table without a column.
        objection = engine.objection(
            sql.text, (("row", pa.null()), *zip(names, types, strict=True))
        )
        if objection is None:
            return list(types)
        for words, ours in _HOPELESS.items():
            if words in objection:
                unfit = Unfit(ours or f"cannot work: {objection}")
                unfit.is_hopeless = True
                raise unfit
        first = first or objection
    raise Unfit(f"cannot work: {first}")


def require_fit(sql: Sql, schema: SchemaIndex) -> None:
    """Refuse the SQL if no data that passes the schema would let it run."""
    candidates = [_possible_types(operand, schema) for operand in sql.operands]
    try:
        fitting_types(sql, candidates)
    except Unfit as unfit:
        if unfit.is_hopeless or ANY_TYPE not in candidates:
            raise


def _possible_types(operand: Operand, schema: SchemaIndex) -> list[pa.DataType]:
    path = declared_path(schema, operand.path)
    feature, is_list = schema.features.get(path), is_declared_list(schema, path)
    if feature is None or kind_of(feature) not in _TYPES_OF_KINDS or len(path) > 1:
        return ANY_TYPE
    if is_list or operand.use != Use.VALUE:
        return ANY_TYPE
    return _TYPES_OF_KINDS[kind_of(feature)]
