"""What a place that keeps files has to offer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import IO

from .paths import File


class Store(ABC):
    """A store raises its own errors, except that `open` must raise FileNotFoundError."""

    @abstractmethod
    def size(self, path: str) -> int | None:
        """The file's size, or None if no file is there. A folder is not a file."""

    @abstractmethod
    def below(self, folder: str) -> Iterable[File]:
        """Every file at any depth, hidden ones too."""

    @abstractmethod
    def matching(self, pattern: str) -> Iterable[File]:
        """The files that a glob matches, and those below the folders that it matches."""

    @abstractmethod
    def open(self, path: str) -> IO[bytes]: ...

    @abstractmethod
    def create(self, path: str) -> IO[bytes]: ...

    @abstractmethod
    def write(self, path: str, content: bytes) -> None:
        """The file appears whole or not at all."""

    @abstractmethod
    def copy(self, source: str, target: str) -> None:
        """The target appears whole or not at all."""

    @abstractmethod
    def remove(self, paths: Sequence[str]) -> None:
        """Files that are not there are passed over."""

    def names_in(self, folder: str) -> Iterable[str]:
        return {file.path.removeprefix(folder).partition("/")[0] for file in self.below(folder)}

    def remove_folder(self, folder: str) -> None:
        self.remove([file.path for file in self.below(folder)])
