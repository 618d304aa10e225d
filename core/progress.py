"""How far this process has read. Beam's own counters show only when a job is over."""

import threading


class Progress:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.total_bytes = self.bytes = self.records = 0

    def expect(self, total_bytes: int) -> None:
        with self._lock:
            self.total_bytes, self.bytes, self.records = total_bytes, 0, 0

    def advance(self, stored_bytes: int, records: int) -> None:
        with self._lock:
            self.bytes += stored_bytes
            self.records += records


PROGRESS = Progress()


class Reporter:
    """Tells of a job's reading. It is sent to workers; this one tells only their own process."""

    def expect(self, total_bytes: int) -> None:
        PROGRESS.expect(total_bytes)

    def advance(self, stored_bytes: int, records: int) -> None:
        PROGRESS.advance(stored_bytes, records)
