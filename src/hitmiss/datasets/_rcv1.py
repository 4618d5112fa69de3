"""Reuters RCV1-v2 with one of 53 labels for each document."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from hitmiss._files import cache_root, reading, replacing
from hitmiss._native.lazy import joblib, sparse
from hitmiss.datasets._dataset import Dataset
from hitmiss.datasets._download import NETWORK_ERRORS, DownloadError, download, downloads

_SOURCE = "https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/multiclass"
# No checksums are published, so the shape is what tells a whole file from a damaged one.
_ROWS = {"rcv1_train.multiclass.bz2": 15_564, "rcv1_test.multiclass.bz2": 518_571}
_FEATURES, _CLASSES = 47_236, 53


def load_rcv1() -> Dataset:
    """All 534,135 documents of RCV1-v2, as tf-idf rows; about 300 MB to download, once.

    The environment variable ``HITMISS_RCV1_URL`` names a mirror of LIBSVM's folder.
    """
    matrices, labels = zip(*map(_part, _ROWS), strict=True)
    data = Dataset(sparse.vstack(matrices, format="csr"), np.concatenate(labels), name="RCV1-v2")
    if len(data.classes) != _CLASSES:
        raise ValueError(
            f"the RCV1-v2 files in {downloads()} have {len(data.classes)} classes, not {_CLASSES}"
        )
    return data


def _part(name: str) -> tuple[Any, np.ndarray]:
    archive, source = downloads() / name, os.environ.get("HITMISS_RCV1_URL", _SOURCE).rstrip("/")
    fetching = not archive.exists()
    try:
        if fetching:
            with replacing(archive) as scratch:
                download(f"{source}/{name}", scratch)
        # Parsing the larger archive takes minutes.
        parse, file = (
            joblib.Memory(cache_root() / "parsed", verbose=0).cache(_parse),
            archive.stat(),
        )
        return parse(reading(archive), stamp=(file.st_size, file.st_mtime_ns))
    except (*NETWORK_ERRORS, EOFError, OverflowError, ValueError) as error:
        if not fetching:
            raise ValueError(f"{archive} is damaged ({error}); delete or replace it") from None
        archive.unlink(missing_ok=True)
        missing = [other for other in _ROWS if not (downloads() / other).exists()]
        steps = "".join(f"\n  {source}/{other}\n    as {downloads() / other}" for other in missing)
        raise DownloadError(f"could not fetch RCV1-v2 ({error}). By hand, save:{steps}") from None


def _parse(path: Path, stamp: tuple[int, int]) -> tuple[Any, np.ndarray]:
    """``stamp`` keeps the cache from answering for a file that has changed."""
    from sklearn.datasets import load_svmlight_file

    X, y = load_svmlight_file(str(path), n_features=_FEATURES, zero_based=False)
    if X.shape[0] != _ROWS[path.name]:
        raise ValueError(f"it has {X.shape[0]:,} rows, not {_ROWS[path.name]:,}")
    parts = X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return sparse.csr_array(parts, shape=X.shape), y.astype(np.int64)
