"""Data sets as the papers on online boosting prepare them."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from hitmiss.datasets import Dataset, load_dataset

_TITLES = {
    "openml:40966": "Mice",
    "openml:miceprotein": "Mice",
    "openml:300": "ISOLET",
    "openml:isolet": "ISOLET",
    "openml:nursery": "Nursery",
    "openml:mushroom": "Mushroom",
}
_ISOLET_COMPONENTS = 50


def prepared_table(name: str) -> Dataset:
    """`load_dataset`, with missing numbers set to zero and ISOLET cut to 50 principal components.

    The OpenML sets that the papers use take the titles that the papers give them.

    >>> from hitmiss.theory.boosting import prepared_table
    >>> prepared_table("balance")
    <Dataset Balance: 625 rows, 4 features, 3 classes>
    """
    data = load_dataset(name)
    title, X = _TITLES.get(name.lower(), data.name), data.X
    if isinstance(X, pd.DataFrame):
        X = X.fillna(dict.fromkeys(X.select_dtypes("number"), 0.0))
    elif sparse.issparse(X):
        X = X.copy()
        X.data[np.isnan(X.data)] = 0.0
    else:
        X = np.where(np.isnan(X), 0.0, X)
    if title == "ISOLET":
        from sklearn.decomposition import PCA

        X = PCA(_ISOLET_COMPONENTS, svd_solver="full").fit_transform(X)
    return replace(data, X=X, name=title)
