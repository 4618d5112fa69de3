"""Saved models, and the pickles of earlier releases."""

from hitmiss.storage import _legacy  # noqa: F401  (it serves the module names in old pickles)
from hitmiss.storage._models import load, save

__all__ = ["load", "save"]
