"""Growing a model's arrays, within a limit."""

import numpy as np

MOST_BYTES = 8 * 2**30


def check_memory(what: str, floats: int, advice: str) -> None:
    """Refuse an allocation that would exhaust most machines."""
    if 8 * floats > MOST_BYTES:
        raise ValueError(
            f"{what} would need {8 * floats / 2**30:,.0f} GiB, over the limit of "
            f"{MOST_BYTES // 2**30} GiB; {advice}"
        )


def enlarged(array: np.ndarray, shape: tuple[int, ...], fill: float = 0.0) -> np.ndarray:
    """A copy in the leading corner of a larger array."""
    larger = np.full(shape, fill, array.dtype) if fill else np.zeros(shape, array.dtype)
    larger[tuple(map(slice, array.shape))] = array
    return larger


def appended(array: np.ndarray, axis: int = 0, fill: float = 0.0) -> np.ndarray:
    """A copy that is one longer along an axis."""
    return enlarged(array, tuple(n + (a == axis) for a, n in enumerate(array.shape)), fill)
