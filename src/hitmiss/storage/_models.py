"""``save`` and ``load``."""

import os
from pathlib import Path
from typing import Any

from hitmiss.core._model import Model
from hitmiss.core._random import seeded
from hitmiss.storage import _archive
from hitmiss.storage._registry import STORED

_KIND_OF_FILE = "hitmiss model"


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a built-in learner or policy, random state included, without pickle.

    The write is atomic: whatever stops it, an earlier file at ``path`` stays whole.

    >>> import pathlib, tempfile
    >>> import hitmiss as hm
    >>> policy = hm.ThompsonSampling(n_arms=100, seed=0)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     hm.save(policy, pathlib.Path(folder, "policy.hm"))
    ...     twin = hm.load(pathlib.Path(folder, "policy.hm"))
    >>> twin.pull() == policy.pull()
    True
    """
    if not _is_model(model):
        raise TypeError(
            f"save takes one of the library's learners or policies, not {model!r:.80}. "
            "Use pickle for anything else, such as a class of your own"
        )
    with model._model_lock:
        _archive.write(model, Path(path).expanduser(), _KIND_OF_FILE)


def load(path: str | os.PathLike[str], *, seed: int | None = None) -> Any:
    """The learner or policy that `save` wrote, ready to carry on exactly where it stopped.

    With ``seed`` it gets a new random stream, so that copies loaded from one file explore
    differently. A file that is damaged, or in a newer release's format,
    raises ``ValueError``.
    """
    model = _archive.read(Path(path).expanduser(), _KIND_OF_FILE)
    if not _is_model(model):
        raise ValueError(f"{path} is damaged: it holds no learner or policy")
    if seed is not None:
        if not hasattr(model, "_random"):
            raise ValueError(f"a fitted {type(model).__name__} draws nothing, so it takes no seed")
        model._random, vars(model)["seed"] = seeded(seed), int(seed)
    return model


def _is_model(value: Any) -> bool:
    return isinstance(value, Model) and STORED.get(type(value).__name__) is type(value)
