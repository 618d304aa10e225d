from typing import Any

NOTHING: int
SCALARS: int
OBJECTS: int
INTEGER: int
REAL: int
BOOLEAN: int
LONG: int
STRING: int
UNUSUAL: int
UNEVEN: int
TOO_DEEP: int
TOO_WIDE: int
DEEPEST: int

def parse(
    lines: Any, most_names: int, most_cells: int
) -> tuple[int, list[tuple[int, int]], list[tuple[Any, ...]]]: ...
