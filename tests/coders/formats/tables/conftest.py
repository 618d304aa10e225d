import itertools

import pytest

from beamgauge.coders.formats.tables import chunks


@pytest.fixture
def saved(tmp_path):
    """Saves a file in the test's folder, under a name that says nothing of its format."""
    numbers = itertools.count()

    def save(content):
        path = tmp_path / f"part-{next(numbers)}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 61)
