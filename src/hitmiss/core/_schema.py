"""What a model remembers about a DataFrame's columns, and how it turns them into numbers."""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

import numpy as np

from hitmiss._native.lazy import is_frame, is_sparse, pd, sparse
from hitmiss.core._checks import explained
from hitmiss.core._labels import plain
from hitmiss.core._rows import Matrix
from hitmiss.core._types import Floats, Ints

_NUMERIC = {"integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty"}
_CATEGORICAL = {"categorical", "string", "bytes", "mixed", "mixed-integer"}
_MISSING = -1
_WORD = re.compile("[\u3040-\u9fff]|[^\\s\u3040-\u9fff]+")


def as_pandas(X: Any) -> Any:
    """Another library's data frame as pandas', so that its columns keep their names."""
    if isinstance(X, np.ndarray | list | tuple | Mapping) or is_sparse(X) or is_frame(X):
        return X
    import narwhals

    frame = narwhals.from_native(X, pass_through=True)
    frame = frame.collect() if isinstance(frame, narwhals.LazyFrame) else frame
    return frame.to_pandas() if isinstance(frame, narwhals.DataFrame) else X


def named_row(x: Any) -> pd.DataFrame | None:
    """A data frame, a Series or a mapping as a DataFrame; None for an example without names."""
    if not isinstance(x, Mapping) and not ("pandas" in sys.modules and isinstance(x, pd.Series)):
        return x if is_frame(x := as_pandas(x)) else None
    names = pd.Index(list(x.keys()), dtype=object, tupleize_cols=False)
    cells = list(x.values()) if isinstance(x, Mapping) else list(x)
    row = np.fromiter(cells, dtype=object, count=len(cells)).reshape(1, -1)
    return pd.DataFrame(row, columns=names, dtype=object)


@dataclass(frozen=True)
class Schema:
    """Column names and the categories seen so far. It is replaced, never changed in place.

    Encoded rows hold the numeric columns first. With ``one_hot``, a feature for each category
    follows in order of first appearance, so a stream gives the same features however it is cut
    into pieces. Otherwise each categorical column is one feature that holds the category's
    code, 0, 1, ..., or -1 where it is missing.
    """

    columns: tuple[Hashable, ...]
    numeric: tuple[Hashable, ...]
    codes: dict[Hashable, dict[Any, int]]
    one_hot: bool

    @classmethod
    def of(cls, frame: pd.DataFrame, one_hot: bool) -> Self:
        check_unique(frame)
        if frame.shape[1] == 0:
            raise ValueError("the table has no columns")
        categorical = [name for name in frame if _is_categorical(name, frame[name])]
        numeric = tuple(name for name in frame if name not in categorical)
        return cls(tuple(frame), numeric, {name: {} for name in categorical}, one_hot)

    @property
    def width(self) -> int:
        categories = sum(map(len, self.codes.values())) if self.one_hot else len(self.codes)
        return max(1, len(self.numeric) + categories)

    def encode(self, frame: pd.DataFrame, name: str) -> tuple[Matrix, Self]:
        """The rows as numbers, with the schema that knows their categories."""
        self._check_columns(frame)
        numbers = np.empty((len(frame), len(self.numeric)))
        for j, column in enumerate(self.numeric):
            numbers[:, j] = _numbers(column, frame[column])
        if not self.codes:
            return Matrix(numbers, name, self.numeric), self
        grown, codes = self._categories(frame)
        if not self.one_hot:
            return Matrix(np.hstack([numbers, codes]), name, self.numeric), grown
        rows, _ = np.nonzero(codes != _MISSING)
        ones = (np.ones(len(rows)), (rows, codes[codes != _MISSING]))
        flags = sparse.csr_array(ones, shape=(len(frame), grown.width - len(self.numeric)))
        matrix = sparse.hstack([sparse.csr_array(numbers), flags], format="csr")
        return Matrix(matrix, name, self.numeric), grown

    def _categories(self, frame: pd.DataFrame) -> tuple[Self, Ints]:
        found = {column: _factorize(column, frame[column]) for column in self.codes}
        unseen = []
        for j, (column, (positions, values)) in enumerate(found.items()):
            first_rows = np.unique(positions, return_index=True)[1][-len(values) :]
            unseen += [
                (row, j, column, value)
                for row, value in zip(first_rows, values, strict=False)
                if value not in self.codes[column]
            ]
        grown = self
        if unseen:
            grown = replace(self, codes={c: dict(known) for c, known in self.codes.items()})
            count = sum(map(len, self.codes.values()))
            for feature, (_, _, column, value) in enumerate(sorted(unseen), start=count):
                known = grown.codes[column]
                known[value] = feature if self.one_hot else len(known)
            for column in self.codes:
                new = [value for _, _, name, value in unseen if name == column][-40:]
                if frame[column].dtype != "category" and any(
                    is_free_text(v, grown.codes[column]) for v in new
                ):
                    warnings.warn(
                        f"column {column!r} looks like free text, but each different text is taken "
                        "for a category of its own. Use AutoLearner, or turn the text into numbers",
                        stacklevel=2,
                    )
        codes = [
            np.array([*(grown.codes[column][value] for value in values), _MISSING])[positions]
            for column, (positions, values) in found.items()
        ]
        return grown, np.column_stack(codes)

    def _check_columns(self, frame: pd.DataFrame) -> None:
        check_unique(frame)
        expected, given = set(self.columns), set(frame.columns)
        if expected != given:
            missing = [name for name in self.columns if name not in given]
            extra = [name for name in frame.columns if name not in expected]
            raise ValueError(
                f"the columns differ from the model's: missing {missing}, unexpected {extra}"
            )


def read_examples(
    X: Any, name: str, width: int, schema: Schema | None, one_hot: bool
) -> tuple[Matrix, Schema | None]:
    """``X`` as numbers, for a model of this width (0 if it is new), and the schema after it."""
    if is_frame(X := as_pandas(X)):
        if schema is not None or width == 0:
            return (schema or Schema.of(X, one_hot)).encode(X, name)
        by_position = Schema.of(X, one_hot)
        if by_position.codes:
            raise ValueError(
                f"{name} has the categorical columns {list(by_position.codes)}, but the "
                "model learnt from numeric arrays"
            )
        matrix = by_position.encode(X, name)[0]
    elif schema is not None and schema.codes:
        raise ValueError(
            f"the model has categorical columns, so {name} must name its columns: pass a "
            "DataFrame, a Series or a dict"
        )
    else:
        matrix = Matrix(X, name)
    if width not in (0, matrix.width):
        raise ValueError(f"{name} has {matrix.width} features, but the model expects {width}")
    return matrix, schema


def is_free_text(value: Any, others: Iterable[Any]) -> bool:
    """Whether a value shows that its column is prose: it is long, or one of many short phrases."""

    def words(text: Any) -> int:  # in Chinese and Japanese, a character counts as a word
        return len(_WORD.findall(text)) if isinstance(text, str) else 0

    phrases = (other for other in others if words(other) >= 3)
    return words(value) >= 5 or (words(value) >= 3 and len(list(islice(phrases, 30))) == 30)


def check_unique(frame: pd.DataFrame) -> None:
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise ValueError(f"the column name {repeated!r} appears more than once")


def _is_categorical(name: Hashable, column: pd.Series) -> bool:
    kind = pd.api.types.infer_dtype(column)
    if kind not in _NUMERIC | _CATEGORICAL:
        raise TypeError(f"column {name!r} holds {kind} values; convert it to numbers or categories")
    return kind in _CATEGORICAL


def _numbers(name: Hashable, column: pd.Series) -> Floats:
    values = column.astype(object) if column.dtype == "category" else column
    if pd.api.types.infer_dtype(values) not in _NUMERIC:
        raise TypeError(f"column {name!r} must hold numbers, as it did when the model first saw it")
    return values.to_numpy(dtype=np.float64, na_value=np.nan)


def _factorize(name: Hashable, column: pd.Series) -> tuple[Ints, list[Any]]:
    with explained(f"the categories in column {name!r} must be hashable", TypeError):
        positions, values = pd.factorize(column)
    return positions, [plain(value) for value in values]
