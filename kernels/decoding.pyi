from typing import Any, TypeAlias

from .built import Built

_Key: TypeAlias = tuple[bool, str]

class TooManyFeatures(Exception): ...

def decode(
    records: Any, with_lists: bool, wanted: list[tuple[bool, bytes]] | None, max_features: int
) -> tuple[list[Built], list[_Key], list[tuple[int, str]], bool]: ...
