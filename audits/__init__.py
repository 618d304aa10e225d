"""The audit before training: leaks, duplicates, overlap, skew, and features of no use."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".result": "AuditResult",
    },
)
