"""Reading a user's SQL with DuckDB's parser: which features it uses, and what it may not do."""

import json
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ....core.errors import OptionError
from ....core.paths import FeaturePath
from . import engine
from .operands import Operand, Use

_FORBIDDEN = {
    "SUBQUERY": "a subquery; for a list use list_contains, and for a file use a check with `in`",
    "WINDOW": "a window, but a check sees one record at a time",
    "STAR": "a star; name each feature",
    "POSITIONAL_REFERENCE": "the position of a column; name the feature",
    "PARAMETER": "a parameter",
}
# DuckDB holds these constant within a query, but they would change from block to block.
_CLOCKS = {
    *("now", "today", "ago", "transaction_timestamp", "get_current_time", "get_current_timestamp"),
    *("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp"),
    *("current_localtime", "current_localtimestamp"),
}
_MAKING_LISTS = {"list_value", "list_pack", "array_value"}
_OF_TWO_LISTS = (
    *("has_any", "has_all", "intersect", "concat", "cat", "zip"),
    *("distance", "similarity", "product"),
)
_OF_TEXT_OR_LISTS = {"len", "length", "contains", "ARRAY_EXTRACT", "ARRAY_SLICE"}


class Sql(NamedTuple):
    """An expression in which each feature has the name of its operand's column."""

    text: str
    operands: tuple[Operand, ...]


@lru_cache(maxsize=1024)
def parse_sql(written: str, lists: frozenset[str]) -> Sql:
    """`lists` are the features that are lists however they are used."""
    document = _syntax_tree(f"SELECT {written}")
    expression = _only_expression(document)
    references = list(_references(expression, Use.VALUE, ()))
    uses: dict[FeaturePath, Use] = {}
    for node, use in references:
        path = FeaturePath(node["column_names"])
        is_list = ".".join(path) in lists
        uses[path] = Use.LIST if is_list else max(use, uses.get(path, use))
    operands = {path: Operand(path, use) for path, use in uses.items()}
    for node, _ in references:
        node["column_names"] = [operands[FeaturePath(node["column_names"])].column]
    text = engine.call("json_deserialize_sql", json.dumps(document)).removeprefix("SELECT ")
    return Sql(f"({text})", tuple(operands.values()))


def _syntax_tree(statement: str) -> dict[str, Any]:
    document = json.loads(engine.call("json_serialize_sql", statement))
    if document["error"]:
        raise OptionError(f"is not SQL: {document['error_message']}")
    return document


@cache
def _bare_statement() -> dict[str, Any]:
    return _syntax_tree("SELECT 1")["statements"][0]["node"]


def _only_expression(document: dict[str, Any]) -> dict[str, Any]:
    """The statement must differ from `SELECT 1` in its one expression, and in nothing else."""
    [node, *others] = [statement["node"] for statement in document["statements"]]
    expressions = node.get("select_list", [])
    is_bare = {**node, "select_list": None} == {**_bare_statement(), "select_list": None}
    if others or not is_bare or len(expressions) != 1 or expressions[0]["alias"]:
        raise OptionError('is not one expression; write a name that has spaces as "the name"')
    return expressions[0]


def _references(node: Any, use: Use, bound: Collection[str]) -> Iterator[tuple[Any, Use]]:
    """The nodes that name features. `bound` are the parameters of the lambdas around this one."""
    if isinstance(node, list):
        for child in node:
            yield from _references(child, use, bound)
    if not isinstance(node, dict):
        return
    kind = node.get("class")
    if kind in _FORBIDDEN:
        raise OptionError(f"has {_FORBIDDEN[kind]}")
    name = node.get("function_name") or ".".join(node.get("column_names", ()))
    if name.lower() in _CLOCKS:
        raise OptionError(f"has {name}, which is volatile; a check with `fresh` knows the time")
    if kind == "COLUMN_REF":
        if node["column_names"][0] not in bound:
            yield node, use
    elif kind == "LAMBDA" and node["syntax_type"] != "SINGLE_ARROW":  # The arrow reads JSON.
        parameters = [each["column_names"][0] for each, _ in _references(node["lhs"], use, ())]
        yield from _references(node["expr"], Use.VALUE, [*bound, *parameters])
    elif kind in ("FUNCTION", "OPERATOR"):
        arguments = node.get("children") or [each["expression"] for each in node["arguments"]]
        for position, argument in enumerate(arguments):
            yield from _references(argument, _use_by(name or node["type"], position), bound)
    else:
        yield from _references(list(node.values()), Use.VALUE, bound)


def _use_by(function: str, position: int) -> Use:
    takes_list = function.startswith(("list_", "array_")) and function not in _MAKING_LISTS
    if takes_list and (position == 0 or function.endswith(_OF_TWO_LISTS)):
        return Use.LIST
    return Use.TEXT_OR_LIST if position == 0 and function in _OF_TEXT_OR_LISTS else Use.VALUE
