"""Banking77: questions to a bank, each with one of 77 intents."""

import hashlib
import os
from pathlib import Path

from hitmiss._files import reading, replacing
from hitmiss._native.lazy import pd
from hitmiss.datasets._dataset import Dataset
from hitmiss.datasets._download import NETWORK_ERRORS, DownloadError, download, downloads

_SOURCE = (
    "https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/"
    "57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data"
)
_SHA256 = {
    "train.csv": "b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
    "test.csv": "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
}


def load_banking77() -> Dataset:
    """All 13,083 questions, in a column ``"text"``, sorted by intent within each of two files.

    The set is by Casanueva, Temčinas, Gerz, Henderson and Vulić (2020), under CC BY 4.0. It is
    about 1 MB to download, once. The environment variable ``HITMISS_BANKING77_URL`` names a
    mirror of their folder ``banking_data``.
    """
    parts = [pd.read_csv(_file(name), dtype=str, keep_default_na=False) for name in _SHA256]
    frame = pd.concat(parts, ignore_index=True)
    return Dataset(frame[["text"]], frame["category"], name="Banking77")


def _file(name: str) -> Path:
    folder = downloads() / "banking77"
    path, source = folder / name, os.environ.get("HITMISS_BANKING77_URL", _SOURCE).rstrip("/")
    if not path.exists():
        try:
            with replacing(path) as scratch:
                download(f"{source}/{name}", scratch)
                if not _is_intact(scratch, name):
                    raise ValueError(f"{name} came with the wrong SHA-256 checksum")
        except (*NETWORK_ERRORS, ValueError) as error:
            missing = [other for other in _SHA256 if not (folder / other).exists()]
            steps = "".join(f"\n  {source}/{other}\n    as {folder / other}" for other in missing)
            message = f"could not fetch Banking77 ({error}). By hand, save:{steps}"
            raise DownloadError(message) from None
    if not _is_intact(path, name):
        raise ValueError(f"{path} has the wrong SHA-256 checksum; delete or replace it")
    return reading(path)


def _is_intact(path: Path, name: str) -> bool:
    return hashlib.sha256(path.read_bytes()).hexdigest() == _SHA256[name]
