from .ranks import Ranks

SAMPLE_SIZE: int
TRAITS: tuple[str, ...]

class TextShapes(Ranks):
    traits: dict[str, float]
    def __init__(self) -> None: ...

class Norms(Ranks):
    def __init__(self) -> None: ...
