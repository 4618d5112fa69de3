"""`read_table` against `pandas.read_csv`, on a clean numeric file of 15 MB."""

import multiprocessing
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import hitmiss as hm
from benchmarks.harness import Results, Target, cpu_seconds

ROWS, COLUMNS = 100_000, 20
READERS = {"ours": partial(hm.read_table, label="label", log=None), "pandas": pd.read_csv}


def write(path: Path) -> None:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(ROWS, COLUMNS)).round(4)).add_prefix("x")
    frame.assign(label=random.choice(["ant", "bee", "cat"], ROWS)).to_csv(path, index=False)


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def cost(reader: str, path: Path) -> dict[str, Any]:
    read, before = partial(READERS[reader], path), peak_megabytes()
    read()
    peak = peak_megabytes()
    seconds = cpu_seconds(read, repeats=5)
    return {"reader": reader, "seconds": seconds, "peak_mb": peak, "added_mb": peak - before}


def run() -> Results:
    # Each job gets a new process, since a process's peak memory never falls. One forked from a
    # small server does not inherit this one's peak.
    context = multiprocessing.get_context("forkserver")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, context, max_tasks_per_child=1) as fresh,
    ):
        path = Path(folder, "clean.csv")
        write(path)
        size = path.stat().st_size / 1e6
        ours, theirs = (fresh.submit(cost, reader, path).result() for reader in READERS)
    targets = [
        Target(name, unit, size / ours[key], size / theirs[key], "pandas.read_csv", 1 / most)
        for name, unit, key, most in [
            ("read_table, speed", "MB/s", "seconds", 4),
            ("read_table, memory", "MB of file per MB taken", "added_mb", 2),
        ]
    ]
    return Results(targets, {"costs": [ours, theirs]})
