"""The wait for the README's example, cold and warm, against the first release's."""

import io
import os
import re
import resource
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from benchmarks.harness import Results, Target

ROOT = Path(__file__).parents[2]
RELEASE = "630ffa3"
TURNS = {"an empty cache": 2, "a full cache": 7}


def seconds(example: str, checkout: Path, cache: Path) -> float:
    """The CPU time of a new interpreter, from its start to its exit."""
    environment = os.environ | {"PYTHONPATH": str(checkout / "src"), "HITMISS_CACHE": str(cache)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [sys.executable, "-c", example], env=environment, check=True, capture_output=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def unpack_release(folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder / RELEASE, filter="data")
    return folder / RELEASE


def run() -> Results:
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    example = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)[0]
    with tempfile.TemporaryDirectory() as name:
        folder, targets = Path(name), []
        release = unpack_release(folder)
        for state, turns in TURNS.items():
            caches = [folder / f"cache-{turn if 'empty' in state else 0}" for turn in range(turns)]
            # They take turns, so that a busy spell on the machine slows both.
            times = [[seconds(example, c, cache) for c in (ROOT, release)] for cache in caches]
            rates = (60 / min(column) for column in zip(*times, strict=True))
            targets.append(Target(f"The example, {state}", "runs/minute", *rates, RELEASE, 2))
    return Results(targets)
