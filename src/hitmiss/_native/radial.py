"""A radial kernel's values at many prototypes: the inner loop of every kernel learner.

Each function says in plain Python what it does. Its compiled form does that in lanes, and takes
only contiguous arrays.
"""

from typing import Any

from hitmiss._native.compiler import compiled_form_of, jitable
from hitmiss._native.lanes import LANES, load, multiply_add, store


def apply_kernel(kernel: Any, squared_distances: Any) -> None:
    """Replace each squared distance with the kernel's value."""
    squared_distances[:] = [kernel.of_distance(squared) for squared in squared_distances]


def measure_and_apply(kernel: Any, points: Any, query: Any, out: Any) -> None:
    """Write the kernel's value between the query and each of the first columns of ``points``."""
    out[:] = ((points[:, : len(out)] - query[:, None]) ** 2).sum(axis=0)
    apply_kernel(kernel, out)


@compiled_form_of(apply_kernel)
def _apply_in_lanes(kernel: Any, squared_distances: Any) -> None:
    whole = len(squared_distances) // LANES * LANES
    for i in range(0, whole, LANES):
        store(squared_distances, i, kernel.of_distance(load(squared_distances, i)))
    for i in range(whole, len(squared_distances)):
        squared_distances[i] = kernel.of_distance(squared_distances[i])


@compiled_form_of(measure_and_apply)
def _measure_in_lanes(kernel: Any, points: Any, query: Any, out: Any) -> None:
    last = len(out) - LANES
    if last < 0:
        for i in range(len(out)):
            squared = 0.0
            for j in range(len(query)):
                gap = points[j, i] - query[j]
                squared = multiply_add(gap, gap, squared)
            out[i] = kernel.of_distance(squared)
        return
    # Distances wait for memory and exponentials for arithmetic, so each block's distances are
    # taken beside the previous block's exponentials. The last two blocks may overlap.
    start, pending = 0, kernel.radius(_block_distances(points, query, 0))
    while start < last:
        following = min(start + LANES, last)
        measured = kernel.radius(_block_distances(points, query, following))
        store(out, start, kernel.height(pending))
        start, pending = following, measured
    store(out, start, kernel.height(pending))


@jitable(forceinline=True)
def _block_distances(points: Any, query: Any, start: int) -> Any:
    gap = load(points[0], start) - query[0]
    squared = gap * gap
    for j in range(1, len(query)):
        gap = load(points[j], start) - query[j]
        squared = multiply_add(gap, gap, squared)
    return squared
