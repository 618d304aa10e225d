"""The one DuckDB of a process. It has one thread, and reaches nothing but what it is handed."""

import threading
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import pyarrow as pa

_SETTINGS = {
    "threads": 1,
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}


class SqlError(Exception):
    """What DuckDB raised, in one line."""


@cache
def _database() -> Any:
    import duckdb

    database = duckdb.connect(config=dict(_SETTINGS))
    database.execute("SET GLOBAL TimeZone = 'UTC'; SET lock_configuration = true")
    return database


def call(function: str, argument: str) -> str:
    """A function of DuckDB's from text to text. A bound parameter would import pandas."""
    literal = argument.replace("'", "''")
    with _database().cursor() as cursor:
        return cursor.execute(f"SELECT {function}('{literal}')").fetchone()[0]


def select(expressions: Iterable[str], batch: pa.RecordBatch) -> list[pa.Array]:
    """The values of these expressions for each row, in order."""
    import duckdb

    try:
        table = _query(", ".join(expressions), batch.schema, threading.get_ident()).run(batch)
    except duckdb.Error as error:
        raise SqlError(_one_line(error)) from None
    return [column.combine_chunks() for column in table.columns]


class _Query:
    """To build a query costs as much as to run it on a block, so one serves block after block.

    DuckDB takes this object for the table, and asks it for its rows at each run.
    """

    def __init__(self, expressions: str, columns: pa.Schema) -> None:
        self._empty = self._batch = _without_rows(zip(columns.names, columns.types, strict=True))
        self._relation = _database().cursor().from_arrow(self).project(expressions)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._batch.__arrow_c_stream__(requested_schema)

    def run(self, batch: pa.RecordBatch) -> pa.Table:
        self._batch = batch
        try:
            return self._relation.to_arrow_table()
        finally:
            self._batch = self._empty


@lru_cache(maxsize=256)
def _query(expressions: str, columns: pa.Schema, thread: int) -> _Query:
    """Each thread needs a cursor of its own."""
    return _Query(expressions, columns)


def _without_rows(columns: Iterable[tuple[str, pa.DataType]]) -> pa.RecordBatch:
    return pa.record_batch({name: pa.nulls(0, type_) for name, type_ in columns})


@lru_cache(maxsize=4096)
def objection(condition: str, columns: tuple[tuple[str, pa.DataType], ...]) -> str | None:
    """Why the SQL is no condition on a row of such columns, if it is not."""
    import duckdb

    empty = _without_rows(columns)
    with _database().cursor() as cursor:
        try:
            # A filter refuses what looks at other rows, and TRY refuses what is volatile.
            [type_] = cursor.from_arrow(empty).filter(f"TRY({condition})").project(condition).types
        except duckdb.Error as error:
            return _one_line(error)
    if str(type_) in ("BOOLEAN", '"NULL"'):
        return None
    return f"it gives {type_}, and not true or false; compare that with something"


def _one_line(error: Exception) -> str:
    """Without the query, which is not as the user wrote it, and the list of overloads."""
    message = str(error).split("\n\n")[0].split("\n\t")[0]
    return " ".join(message.split()).partition(" Error: ")[2] or message
