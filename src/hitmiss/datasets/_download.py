"""Fetch a file into the cache."""

import http.client
from pathlib import Path

from hitmiss._files import cache_root
from hitmiss.core._progress import QUIET_SECONDS

NETWORK_ERRORS = (OSError, http.client.HTTPException)


class DownloadError(OSError):
    """A data set could not be fetched. The message says which file to put where."""


def downloads() -> Path:
    return cache_root() / "data"


def download(url: str, target: Path) -> None:
    """Write the whole response to ``target``, or raise one of `NETWORK_ERRORS`."""
    import urllib.request

    from tqdm import tqdm

    with urllib.request.urlopen(url, timeout=60) as response, target.open("wb") as file:
        expected = int(response.headers.get("Content-Length", 0))
        with tqdm(total=expected or None, unit="B", unit_scale=True, delay=QUIET_SECONDS) as bar:
            while block := response.read(2**20):
                bar.update(file.write(block))
        if file.tell() < expected:  # a dropped connection looks like the end of the file
            raise ConnectionError(f"the connection closed after {file.tell()} of {expected} bytes")
