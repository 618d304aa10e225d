import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def train():
    """Healthy: `signal` tells something of the label, and nothing else does."""
    rng, size = np.random.default_rng(0), 2000
    signal = rng.normal(size=size)
    return pd.DataFrame(
        {
            "id": np.arange(size),
            "signal": signal,
            "noise": rng.normal(size=size),
            "city": rng.choice(["Oslo", "Lima", "Pune"], size),
            "token": [f"t{number}" for number in rng.permutation(size)],
            "y": (signal + rng.normal(size=size) > 0).astype(int),
        }
    )
