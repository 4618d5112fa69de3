"""Bounds on BPA's squared loss, and checks of a run against them."""

import math
from typing import Any

import numpy as np

from hitmiss.core import Floats, Trace
from hitmiss.core._checks import flag, number
from hitmiss.datasets import Dataset
from hitmiss.theory._played import checked_weights, examples, played_problem, row_norms

_ROUNDING = 1e-9  # the bounds can be met with equality


class BoundViolationError(AssertionError):
    """A run broke a bound that is proved for BPA."""


def comparator_losses(U: Any, data: Dataset, played: Any) -> Floats:
    """The hinge loss of the fixed weights ``U`` on the label played in each round.

    >>> import hitmiss as hm
    >>> from hitmiss.theory.classification import comparator_losses
    >>> comparator_losses([[0.5], [0.0]], hm.Dataset([[1.0], [4.0]], [0, 1]), [0, 0]).tolist()
    [0.5, 3.0]
    """
    return played_problem(data, played).losses(U)


def separable_bound(U: Any, data: Dataset) -> float:
    """R²‖U‖², which bounds BPA's total squared loss at C=inf if ``U`` has no loss.

    R is the length of the longest example, and ``U`` has a row for each class.

    >>> import hitmiss as hm
    >>> from hitmiss.theory.classification import separable_bound
    >>> separable_bound([[1.0], [-1.0]], hm.Dataset([[2.0], [-1.0]], [0, 1]))
    8.0

    References:
        Zhong and Daucé (2016), Sparse Online Learning with Bandit Feedback, Theorem 1.
    """
    X = examples(data)
    U = checked_weights(U, (len(data.classes), X.shape[1]))
    return float(row_norms(X).max() ** 2 * np.sum(U**2))


def noisy_bound(U: Any, data: Dataset, played: Any, *, published: bool = False) -> float:
    """(R‖U‖ + 2√Σ(ℓ*R/‖x‖)²)², which bounds BPA's total squared loss at C=inf for any ``U``.

    Args:
        published: Leave out the factors R/‖x‖, as the paper does. That changes nothing if all
            examples have one length. Otherwise the result is not a bound.

    >>> import hitmiss as hm
    >>> from hitmiss.theory.classification import noisy_bound
    >>> data, U = hm.Dataset([[0.5], [1.0]], [0, 1]), [[0.0], [0.0]]
    >>> round(noisy_bound(U, data, [0, 0])), round(noisy_bound(U, data, [0, 0], published=True))
    (20, 8)

    References:
        Zhong and Daucé (2016), Sparse Online Learning with Bandit Feedback, Theorem 2.
    """
    problem = played_problem(data, played)
    losses = problem.losses(U) * problem.stretch(flag("published", published))
    return float((problem.radius * np.linalg.norm(U) + 2 * np.linalg.norm(losses)) ** 2)


def damped_bound(U: Any, data: Dataset, played: Any, *, C: float) -> float:
    """(R² + 1/2C)(‖U‖² + 2CΣℓ*²), which bounds BPA's total squared loss at a finite ``C``.

    >>> import hitmiss as hm
    >>> from hitmiss.theory.classification import damped_bound
    >>> damped_bound([[0.0], [0.0]], hm.Dataset([[0.5], [1.0]], [0, 1]), [0, 0], C=0.5)
    4.0

    References:
        Crammer et al. (2006), Online Passive-Aggressive Algorithms, Theorem 5.
    """
    C, problem = number("C", C, above=0), played_problem(data, played)
    loss = np.sum(problem.losses(U) ** 2)
    return float((problem.radius**2 + 0.5 / C) * (np.sum(np.square(U)) + 2 * C * loss))


def check_separable_bound(trace: Trace, data: Dataset, U: Any) -> float:
    """The run's squared loss as a share of `separable_bound`; above 1, `BoundViolationError`.

    The run must start from a new linear model with C=inf. A ``U`` with any loss on the labels
    played is a ``ValueError``, since the theorem then says nothing.

    >>> import hitmiss as hm
    >>> from hitmiss.theory.classification import check_separable_bound
    >>> data = hm.Dataset([[1.0], [-1.0]], [0, 1])
    >>> trace = hm.simulate(hm.BPA(data.classes, seed=0), data.X, data.y)
    >>> check_separable_bound(trace, data, [[1.0], [-1.0]]) <= 1
    True
    """
    total = np.sum(_losses(trace, data) ** 2)
    return _share(total, _verified_bound(trace, data, U), "the squared loss", "Theorem 1")


def check_large_losses(trace: Trace, data: Dataset, U: Any, *, threshold: float) -> float:
    """The rounds with a loss above ``threshold``, as a share of R²‖U‖²/threshold².

    Raises as `check_separable_bound` does. The model's own threshold may be anything up to this
    one; if the two are equal, the rounds counted are its updates.

    >>> import hitmiss as hm
    >>> from hitmiss.theory.classification import check_large_losses
    >>> data = hm.Dataset([[1.0], [-1.0]], [0, 1])
    >>> trace = hm.simulate(hm.BPA(data.classes, threshold=0.5, seed=0), data.X, data.y)
    >>> check_large_losses(trace, data, [[1.0], [-1.0]], threshold=0.5) <= 1
    True
    """
    threshold = number("threshold", threshold, above=0)
    count = np.sum(_losses(trace, data) > threshold)
    bound = _verified_bound(trace, data, U) / threshold / threshold
    return _share(count, bound, f"the number of losses above {threshold:g}", "Theorem 1")


def check_noisy_bound(trace: Trace, data: Dataset, U: Any, *, C: float = math.inf) -> float:
    """The run's squared loss as a share of `noisy_bound`, or of `damped_bound` at a finite ``C``.

    Above 1 it raises `BoundViolationError`. The run must start from a new linear model. A poor
    ``U`` passes easily, so take it from `tightest_comparator`.

    >>> import hitmiss as hm
    >>> from hitmiss.theory.classification import check_noisy_bound
    >>> data = hm.Dataset([[1.0], [1.0]], [0, 1])
    >>> trace = hm.simulate(hm.BPA(data.classes, seed=0), data.X, data.y)
    >>> check_noisy_bound(trace, data, [[0.0], [0.0]]) <= 1
    True
    """
    total = np.sum(_losses(trace, data) ** 2)
    if math.isinf(number("C", C, above=0, infinite=True)):
        bound, name = noisy_bound(U, data, trace.played), "Theorem 2"
    else:
        bound, name = damped_bound(U, data, trace.played, C=C), "the theorem for finite C"
    return _share(total, bound, "the squared loss", name)


def _losses(trace: Trace, data: Dataset) -> Floats:
    if not isinstance(trace, Trace):
        raise TypeError(f"trace must be what simulate returned, not {type(trace).__name__}")
    if not isinstance(data, Dataset):
        raise TypeError(f"data must be a Dataset, not {type(data).__name__}")
    if not np.array_equal(trace.truth, data.y):
        raise ValueError("the trace is not a run on this data: their labels differ")
    if np.isnan(trace.loss).any():
        raise ValueError("the trace has rounds without a loss; learn must return the round's loss")
    return trace.loss


def _verified_bound(trace: Trace, data: Dataset, U: Any) -> float:
    losses = comparator_losses(U, data, trace.played)
    if losses.max() > _ROUNDING:
        raise ValueError(
            f"Theorem 1 needs a comparator without loss, but U loses {losses.max():.3g} in round "
            f"{losses.argmax() + 1}"
        )
    return separable_bound(U, data)


def _share(measured: Any, bound: float, what: str, theorem: str) -> float:
    if measured > bound * (1 + _ROUNDING):
        raise BoundViolationError(f"{what} is {measured:.6g}, but {theorem} allows {bound:.6g}")
    return float(measured / bound)
