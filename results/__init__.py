"""Results folders: the one writer, and the reader."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(
    __name__,
    {
        ".artifacts": "TfxArtifact",
        ".folder": "load_statistics",
    },
)
