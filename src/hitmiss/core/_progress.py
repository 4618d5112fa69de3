"""Long runs go in blocks, between which they show progress and notice Ctrl-C."""

import sys
import time
from collections.abc import Iterator
from typing import Any

from hitmiss.core._checks import flag

Span = tuple[int, int]

QUIET_SECONDS = 2.0
_BLOCK_SECONDS = 0.1

# A thread's CPU time ignores other work on the machine, but ticks every 15 ms on Windows.
cpu_seconds = time.perf_counter if sys.platform == "win32" else time.thread_time


def progress_bar(total: int, unit: str, progress: bool | None) -> Any:
    """A bar on standard error: always, never, or (None) once the work proves long."""
    from tqdm import tqdm

    # Unless it is told, tqdm heeds TQDM_DISABLE, which a book build sets.
    told: Any = {} if progress is None else {"disable": not flag("progress", progress)}
    delay = 0.0 if progress else QUIET_SECONDS
    return tqdm(total=total, unit=unit, leave=bool(progress), delay=delay, **told)


def blocks(total: int, largest: int, progress: bool | None, fixed: bool = False) -> Iterator[Span]:
    """Cut ``total`` rounds into (start, stop) pairs, sized to take about a tenth of a second."""
    start, size = 0, largest if fixed else min(64, largest)
    with progress_bar(total, " rounds", progress) as bar:
        while start < total:
            stop, before = min(total, start + size), time.perf_counter()
            yield start, stop
            if not fixed:
                fitting = int(size * _BLOCK_SECONDS / max(time.perf_counter() - before, 1e-9))
                size = max(1, min(fitting, 16 * size, largest))
            if progress or stop < total:  # a bar that came unasked only at the end would just flash
                bar.update(stop - start)
            start = stop
