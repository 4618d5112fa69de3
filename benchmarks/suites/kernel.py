"""Kernel BPA against the same rule in NumPy, and the budgeted learners over a million rounds."""

import pickle
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import hitmiss as hm
from benchmarks.harness import Results, Target, cpu_seconds
from benchmarks.numpy_bpa import kernel_bpa

SIGMA, EPSILON = 10.0, 0.3  # Zhong and Daucé's settings for Pendigits
TURNS = 10
CHUNK, CHUNKS = 100_000, 10
BUDGETED = {
    "K-BPA, budget 500": partial(hm.BPA, kernel=hm.Laplacian(150), epsilon=0.0, budget=500),
    "Kernel Confidit, budget 500": partial(hm.KernelConfidit, kernel=hm.Matern(60), budget=500),
    "AutoLearner, budget 500": partial(hm.AutoLearner, budget=500),
    "AutoLearner": hm.AutoLearner,
}


def against_numpy(data: hm.Dataset) -> tuple[Target, list[dict[str, Any]]]:
    def compiled() -> np.ndarray:
        model = hm.BPA(data.classes, epsilon=EPSILON, kernel=hm.Laplacian(SIGMA), seed=0)
        return hm.simulate(model, data.X, data.y, progress=False).prototypes

    runs = {"hitmiss": compiled, "NumPy": lambda: kernel_bpa(data, SIGMA, EPSILON, 0)}
    # They take turns, so that a busy spell on the machine slows both.
    turns = [[cpu_seconds(run) for run in runs.values()] for _ in range(TURNS)]
    rows, rates = [], []
    for (name, run), seconds in zip(runs.items(), np.min(turns, axis=0).tolist(), strict=True):
        visits = int(run().sum())
        rows.append({"code": name, "nanoseconds_a_prototype": 1e9 * seconds / visits})
        rates.append(len(data) / seconds)
    return Target(f"Kernel BPA, {data.name}", "rounds/s", *rates, "per-example NumPy", 5), rows


def more_categories(rows: int = 10_000) -> Target:
    """Two categorical columns, so that a row has two non-zeros however wide it is."""
    random, rates = np.random.default_rng(0), []
    y = random.integers(5, size=rows)
    for count in (250, 25):
        X = pd.DataFrame(random.integers(count, size=(rows, 2))).astype("category")

        def play(X: pd.DataFrame = X) -> None:
            hm.simulate(hm.BPA(range(5), kernel=hm.Laplacian(1), seed=0), X, y, progress=False)

        rates.append(rows / cpu_seconds(play, repeats=4))
    return Target("Kernel BPA, 500 categories", "rounds/s", *rates, "50 categories", 0.5)


def endless(data: hm.Dataset, name: str, make: Callable[..., Any]) -> Iterator[dict[str, Any]]:
    """Rows drawn again and again with a little jitter, so that none is ever a duplicate."""
    model, random = make(data.classes, seed=0), np.random.default_rng(0)
    for chunk in range(CHUNKS):
        rows = random.integers(len(data), size=CHUNK)
        X, y = data.X[rows] + random.normal(scale=5, size=(CHUNK, data.X.shape[1])), data.y[rows]
        # Tracing slows Python down, so it has the first tenth of each chunk to itself.
        edge, missed = CHUNK // 10, []
        tracemalloc.start()
        held = len(pickle.dumps(model))
        tracemalloc.reset_peak()
        missed.append(hm.simulate(model, X[:edge], y[:edge], progress=False).missed("played"))
        peak = held + tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        before = time.process_time()
        missed.append(hm.simulate(model, X[edge:], y[edge:], progress=False).missed("played"))
        seconds = time.process_time() - before
        yield {
            "learner": name,
            "rounds": (chunk + 1) * CHUNK,
            "microseconds_a_round": 1e6 * seconds / (CHUNK - edge),
            "peak_bytes": peak,
            "prototypes": model.n_prototypes,
            "played_error": float(np.concatenate(missed).mean()),
        }


def run() -> Results:
    data = hm.load_dataset("pendigits").shuffled(0)
    first_calls = []
    for name, make in BUDGETED.items():
        play = partial(hm.simulate, make(data.classes, seed=0), data.X[:10], data.y[:10])
        first_calls.append({"learner": name, "seconds": cpu_seconds(play)})
    target, costs = against_numpy(data)
    long = [row for name, make in BUDGETED.items() for row in endless(data, name, make)]
    return Results(
        [target, more_categories()],
        {"cost": costs, "endless": long, "compilation_or_cache_load": first_calls},
    )
