"""One view of an example, (indices, values), for dense and sparse data alike.

An `Item` stands in for the row of an example that is not a vector. Only plain Python can take one.
"""

import copy
import warnings
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from hitmiss._native.compiler import jit
from hitmiss._native.lazy import is_frame, is_sparse
from hitmiss.core._types import Floats, Indices, Ints

LARGEST_VALUE = 1e50  # products of a few such values still fit in a float
MOST_FEATURES = 2**31 - 1
_ORDINARY = 1e6  # no value up to this is looked at twice


class Row(NamedTuple):
    """An example's entries in increasing order of feature, read-only. Absent features are zero."""

    indices: Indices
    values: Floats

    def squared_norm(self) -> float:
        total = 0.0
        for value in self.values:
            total += value * value
        return total if total > 1e-100 else 0.0  # dividing by less would overflow a weight

    def scatter(self, dense: Floats) -> None:
        """Write the entries into a vector of zeros."""
        for i in range(len(self.indices)):
            dense[self.indices[i]] = self.values[i]

    def unscatter(self, dense: Floats) -> None:
        """Undo `scatter`."""
        for j in self.indices:
            dense[j] = 0.0


class Rows(NamedTuple):
    """Consecutive examples: CSR parts or, with no ``starts``, a flattened dense block."""

    starts: Ints
    indices: Indices
    values: Floats

    def row(self, t: int) -> Row:
        index, value, length = 0, t * len(self.indices), len(self.indices)
        if len(self.starts):
            index = value = self.starts[t]
            length = self.starts[t + 1] - index
        return Row(self.indices[index : index + length], self.values[value : value + length])


@lru_cache(maxsize=16)
def every_index(width: int) -> Indices:
    return _read_only(np.arange(width), np.int32)


@jit
def is_ordinary(values: Floats) -> bool:
    ordinary = True
    for value in values:
        ordinary &= abs(value) <= _ORDINARY
    return ordinary


def _read_only(array: Any, dtype: type) -> Any:
    """A view that no rule can write through, in the one layout that compiled code expects."""
    view = np.require(np.asarray(array), dtype, ("C", "A")).reshape(-1).view()
    view.setflags(write=False)
    return view


class Matrix:
    """Checked numeric examples, converted a block at a time so that they are never copied whole."""

    def __init__(self, X: Any, name: str = "X", columns: Any = None, checked: bool = False) -> None:
        self.data = _as_csr(X, name) if is_sparse(X) else as_numbers(X, name)
        if self.data.ndim != 2:
            raise ValueError(f"{name} must be a table of rows, but has shape {self.data.shape}")
        self.length, self.width = self.data.shape
        if not 1 <= self.width <= MOST_FEATURES:
            raise ValueError(
                f"{name} must have 1 to {MOST_FEATURES:,} features, not {self.width:,}"
            )
        self._columns = columns
        if not checked:  # a caller that has checked each value may mark gaps with NaN
            self._check_values(name)

    def _check_values(self, name: str) -> None:
        values = self.data.data if is_sparse(self.data) else self.data
        self._largest = np.abs([values.min(initial=0), values.max(initial=0)], dtype=float).max()
        if self._largest <= LARGEST_VALUE:
            return
        position = np.argmin(np.abs(values, dtype=np.float64) <= LARGEST_VALUE)
        if is_sparse(self.data):
            row = np.searchsorted(self.data.indptr, position, side="right") - 1
            column = self.data.indices[position]
        else:
            row, column = np.unravel_index(position, values.shape)
        value = float(values.flat[position])
        raise ValueError(
            f"{name} holds {'NaN' if np.isnan(value) else value} in "
            f"{f'row {row}, ' if self.length > 1 else ''}{self._column(column)}; features "
            f"must be finite numbers, at most {LARGEST_VALUE:g} in size"
        )

    def _column(self, j: Any) -> str:
        named = self._columns and j < len(self._columns)
        return f"column {self._columns[j]!r}" if named else f"column {j}"

    def warn_of_scales(self, widest_ratio: float) -> None:
        """Name a column so much larger than most that a learner would lose sight of those."""
        if self._largest > _ORDINARY:
            sizes = abs(self.data.astype(np.float64)).max(axis=0)
            sizes = sizes.toarray().ravel() if is_sparse(sizes) else sizes
            if self._largest > widest_ratio * np.quantile(sizes[sizes > 0], 0.5, method="lower"):
                warnings.warn(
                    f"{self._column(sizes.argmax())} is over {widest_ratio:.0e} times as large as "
                    "the typical column, so the smaller ones are all but lost beside it. Subtract "
                    "its offset or standardise it, or use AutoLearner",
                    RuntimeWarning,
                    stacklevel=2,
                )

    def block(self, start: int, stop: int) -> Rows:
        if not is_sparse(self.data):
            values = _read_only(self.data[start:stop], np.float64)
            return Rows(np.empty(0, np.int64), every_index(self.width), values)
        starts = self.data.indptr[start : stop + 1].astype(np.int64)
        entries = slice(starts[0], starts[-1])
        indices = _read_only(self.data.indices[entries], np.int32)
        return Rows(starts - starts[0], indices, _read_only(self.data.data[entries], np.float64))


def as_numbers(X: Any, name: str) -> Any:
    """``X`` as a real array, without copying one that already is."""
    try:
        array = np.asarray(X)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length") from None
    if np.ma.is_masked(X):
        raise ValueError(f"{name} has masked entries; features must be finite numbers")
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind == "O" and not any(isinstance(v, str | bytes) for v in array.flat):
        with suppress(TypeError, ValueError):
            return array.astype(np.float64)
    raise TypeError(
        f"{name} must hold real numbers, not {array.dtype}; pass categories in a DataFrame, and "
        "text to a new AutoLearner"
    )


def _as_csr(X: Any, name: str) -> Any:
    matrix = X.tocsr()
    if matrix.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {matrix.dtype}")
    # Compiled code does not check bounds, and SciPy does not check hand-made index arrays.
    if matrix.nnz and not 0 <= matrix.indices.min() <= matrix.indices.max() < matrix.shape[-1]:
        raise ValueError(f"{name} has a column index outside its {matrix.shape[-1]} columns")
    if (np.diff(matrix.indptr) < 0).any():
        raise ValueError(f"{name} is a damaged sparse matrix: its row pointers decrease")
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


class Item:
    """In place of a `Row`: a copy of the example, which the caller cannot change."""

    indices = values = np.zeros(0)

    def __init__(self, example: Any, similarity: Callable[[Any, Any], float]) -> None:
        self.example = copy.deepcopy(example)
        self.diagonal = similarity(self.example, self.example)
        self.known = {id(self.example): self.diagonal}  # so a round measures each object once


class Items:
    """In place of a `Matrix` and its `Rows`."""

    width, values = 0, Item.values

    def __init__(self, data: np.ndarray, similarity: Callable[[Any, Any], float]) -> None:
        self.data, self.length, self.similarity = data, len(data), similarity
        self.row = lru_cache(1)(lambda t: Item(data[t], similarity))  # a round asks twice

    def block(self, start: int, stop: int) -> "Items":
        return Items(self.data[start:stop], self.similarity)


def checked_items(X: Any, similarity: Callable[[Any, Any], float]) -> Items:
    """Each example is copied and compared with itself once, to find a bad one before any round."""
    if isinstance(X, str | bytes | Mapping | Set):
        raise TypeError(f"X must list the examples in order, not be a {type(X).__name__}")
    data = np.fromiter(X.to_dict("records") if is_frame(X) else X, object)
    for example in data:
        Item(example, similarity)
    return Items(data, similarity)
