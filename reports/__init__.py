"""Results for people: the terminal, JSON, JUnit and HTML."""

from ..core.exports import lazily

__getattr__, __all__ = lazily(__name__, {})
