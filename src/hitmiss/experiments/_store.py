"""Finished runs on disk, one file each, named after all that went into them."""

import warnings
from pathlib import Path
from typing import Any, NamedTuple

from hitmiss._files import unchanged
from hitmiss.storage import _archive

_FORMAT = "hitmiss run"


class Outcome(NamedTuple):
    result: Any
    inputs: dict[str, str]  # the checksum of each file that the run read


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder

    def find(self, key: str) -> Outcome | None:
        try:
            outcome = Outcome(*_archive.read(self.folder / f"{key}.run", _FORMAT))
        except FileNotFoundError:
            return None
        except ValueError as error:
            warnings.warn(f"{error}; running it again", stacklevel=2)
            return None
        return outcome if unchanged(outcome.inputs) else None

    def keep(self, key: str, outcome: Outcome) -> None:
        try:
            _archive.write(tuple(outcome), self.folder / f"{key}.run", _FORMAT)
        except TypeError as error:
            raise TypeError(f"a run's result cannot be kept in the store: {error}") from None
