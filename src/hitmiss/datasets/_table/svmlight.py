"""Sparse rows written as ``label index:value ...``."""

import io
import re
from typing import Any

import numpy as np

from hitmiss._native.lazy import sparse
from hitmiss.core._rows import LARGEST_VALUE
from hitmiss.datasets._table.options import MOST_FEATURES, Request, option, quoted


def svmlight(text: str, request: Request) -> tuple[Any, np.ndarray]:
    """Index j is column j in every file. Guessing the base would shift one file against another."""
    lines = [line.partition("#")[0].strip() for line in text.split("\n")]
    try:
        X, y = _parse(lines)
    except ValueError:
        low, high = 0, len(lines)
        while high - low > 1:  # the parser does not say where it stopped
            middle = (low + high) // 2
            low, high = (low, middle) if _problem(lines[low:middle]) else (middle, high)
        raise ValueError(
            f"line {low + 1}, {quoted(lines[low])}: {_problem([lines[low]])}"
        ) from None
    if request.features is not None:
        if X.shape[1] > request.features:
            raise ValueError(
                f"it has the index {X.shape[1] - 1}, so it needs {option('features', X.shape[1])}"
            )
        X.resize(X.shape[0], request.features)
    if holes := int(np.isnan(X.data).sum()):
        X.data[np.isnan(X.data)] = 0.0
        request.warnings.append(f"{holes:,} values are NaN, and count as absent, which is zero")
    return X, y


def _parse(lines: list[str]) -> tuple[Any, np.ndarray]:
    from sklearn.datasets import load_svmlight_file

    too_wide = ValueError(
        f"an index is over the limit of {MOST_FEATURES:,} features; number the features "
        "consecutively, or hash them with scikit-learn's FeatureHasher"
    )
    try:
        X, y = load_svmlight_file(io.BytesIO("\n".join(lines).encode()), zero_based=True)
    except OverflowError:
        raise too_wide from None
    except ValueError as error:
        cause = re.sub(r"\bb'", "'", str(error))
        raise ValueError(f"expected one numeric label, then index:value pairs ({cause})") from None
    if X.shape[1] > MOST_FEATURES:
        raise too_wide
    if (np.abs(X.data) > LARGEST_VALUE).any() or not np.isfinite(y).all():
        raise ValueError(f"labels and values must be finite, at most {LARGEST_VALUE:g} in size")
    return sparse.csr_array(X), y


def _problem(lines: list[str]) -> str | None:
    try:
        _parse(lines)
    except ValueError as error:
        return str(error)
    return None
