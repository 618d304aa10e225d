import numpy as np

class Built:
    key: tuple[bool, str]
    kind: int
    depth: int
    def arrays(
        self,
    ) -> tuple[list[tuple[np.ndarray, np.ndarray]], np.ndarray, np.ndarray | None]: ...
