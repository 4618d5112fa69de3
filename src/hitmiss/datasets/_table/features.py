"""Turn columns into what a learner takes: an array, a DataFrame or a sparse matrix."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from hitmiss._native.lazy import pd, sparse
from hitmiss.datasets._table.columns import UNSPACED, Column
from hitmiss.datasets._table.options import Request, listed


def feature_table(columns: list[Column], request: Request) -> Any:
    table: dict[str, Any] = {}
    taken = {column.name for column in columns}
    for column in columns:
        if column.kind == "categories":
            table[column.name] = pd.Categorical([cell or None for cell in column.values])
        elif column.kind == "numbers":
            holes = np.isnan(column.values)
            table[column.name] = column.values
            if holes.any():
                table[column.name] = np.where(holes, np.nanmedian(column.values), column.values)
                table[unused_name(f"{column.name} missing", taken)] = holes.astype(np.float64)
    texts = [column for column in columns if column.kind == "text"]
    if not table and not texts:
        raise ValueError(f"no column is left to learn from ({describe(columns) or 'only a label'})")
    if texts:
        blocks = [_tf_idf(column) for column in texts]
        if table:
            request.notes.append("other columns scaled to weigh as much as the text")
            blocks.insert(0, _beside_text(pd.DataFrame(table)))
        return sparse.csr_array(sparse.hstack(blocks, format="csr")).sorted_indices()
    if any(column.kind == "categories" for column in columns):
        return pd.DataFrame(table)
    return np.column_stack(list(table.values()))


def unused_name(name: str, taken: set[str]) -> str:
    """``name``, numbered if need be, and added to ``taken``."""
    chosen, count = name, 1
    while chosen in taken:
        count += 1
        chosen = f"{name} ({count})"
    taken.add(chosen)
    return chosen


def _tf_idf(column: Column) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    words = rf"[{UNSPACED}]|[^\W{UNSPACED}]+"
    try:
        return TfidfVectorizer(sublinear_tf=True, token_pattern=words).fit_transform(column.values)
    except ValueError:
        raise ValueError(f"column {column.name!r} holds no words to read as text") from None


def _beside_text(frame: pd.DataFrame) -> Any:
    """Sparse data cannot be standardised later, and a raw price would drown every word."""
    blocks = []
    for _, column in frame.items():
        if column.dtype == "category":
            codes = column.cat.codes.to_numpy()
            rows = np.flatnonzero(codes >= 0)
            shape = len(frame), len(column.cat.categories)
            blocks.append(sparse.csr_array((np.ones(len(rows)), (rows, codes[rows])), shape=shape))
        else:
            spread = column.std(ddof=0) if column.nunique() > 1 else np.inf
            blocks.append(sparse.csr_array(((column - column.mean()) / spread).to_numpy()[:, None]))
    return sparse.hstack(blocks) / np.sqrt(frame.shape[1])


def describe(columns: list[Column]) -> str:
    """How each column was read, with those read alike listed together."""
    groups = defaultdict(list)
    for column in columns:
        details = [column.detail] if column.detail else []
        if column.kind == "numbers" and np.isnan(column.values).any():
            details.append("missing ones filled with the median and flagged")
        groups[column.kind + (f" ({'; '.join(details)})" if details else "")].append(column.name)
    return "; ".join(f"{how}: {listed(names, 100)}" for how, names in groups.items())
