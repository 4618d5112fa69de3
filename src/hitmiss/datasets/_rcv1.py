"""Reuters RCV1-v2 with one of 53 labels for each document."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from hitmiss._files import reading, replacing
from hitmiss._native.lazy import sparse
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
    archive = downloads() / name
    parsed = archive.with_suffix(".npz")  # parsing the larger archive takes minutes
    if not archive.exists():
        X, y = _fetch(name, archive)
    elif parsed.exists() and (cached := _read_parsed(parsed, reading(archive))):
        return cached
    else:
        try:
            X, y = _parse(archive, _ROWS[name])
        except ValueError as error:
            raise ValueError(f"{archive} is damaged ({error}); delete or replace it") from None
    with replacing(parsed) as scratch:
        stamp = _stamp(reading(archive))
        np.savez(scratch, data=X.data, indices=X.indices, indptr=X.indptr, y=y, stamp=stamp)
    return X, y


def _fetch(name: str, archive: Path) -> tuple[Any, np.ndarray]:
    source = os.environ.get("HITMISS_RCV1_URL", _SOURCE).rstrip("/")
    try:
        with replacing(archive) as scratch:
            download(f"{source}/{name}", scratch)
            return _parse(scratch, _ROWS[name])
    except (*NETWORK_ERRORS, ValueError) as error:
        missing = [other for other in _ROWS if not (downloads() / other).exists()]
        steps = "".join(f"\n  {source}/{other}\n    as {downloads() / other}" for other in missing)
        raise DownloadError(f"could not fetch RCV1-v2 ({error}). By hand, save:{steps}") from None


def _parse(path: Path, rows: int) -> tuple[Any, np.ndarray]:
    from sklearn.datasets import load_svmlight_file

    try:
        X, y = load_svmlight_file(str(path), n_features=_FEATURES, zero_based=False)
    except (OSError, EOFError, OverflowError) as error:
        raise ValueError(error) from None
    if X.shape[0] != rows:
        raise ValueError(f"it has {X.shape[0]:,} rows, not {rows:,}")
    parts = X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return sparse.csr_array(parts, shape=X.shape), y.astype(np.int64)


def _stamp(archive: Path) -> list[int]:
    return [archive.stat().st_size, archive.stat().st_mtime_ns]


def _read_parsed(parsed: Path, archive: Path) -> tuple[Any, np.ndarray] | None:
    with np.load(parsed) as parts:
        if parts["stamp"].tolist() != _stamp(archive):
            return None
        y, csr = parts["y"], (parts["data"], parts["indices"], parts["indptr"])
    return sparse.csr_array(csr, shape=(len(y), _FEATURES)), y
