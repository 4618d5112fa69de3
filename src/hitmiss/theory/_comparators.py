"""The fixed weights that BPA is measured against, each the solution of a convex problem."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linprog, minimize, nnls

from hitmiss.core._checks import flag
from hitmiss.core._labels import encode
from hitmiss.core._types import Floats
from hitmiss.datasets import Dataset
from hitmiss.theory._played import examples, played_problem, row_norms

_DENSE_ENTRIES = 50_000_000
_GAP = 1e-4


class TightestComparator(NamedTuple):
    """What `tightest_comparator` found.

    Attributes:
        weights: The comparator, with a row for each class.
        bound: `noisy_bound` at these weights.
        floor: A value that the bound exceeds or meets at all weights, by weak duality.
    """

    weights: Floats
    bound: float
    floor: float

    @property
    def gap(self) -> float:
        """The largest share of ``bound`` that other weights could save."""
        return max(0.0, 1.0 - self.floor / self.bound)


def hard_margin_comparator(data: Dataset) -> Floats:
    """The shortest weights that score each example at least 1 in its class, at most -1 in others.

    There is no bias. The result has a row for each class and is verified to have no loss;
    if there are no such weights, a ``ValueError`` names a class that cannot be separated.

    >>> import hitmiss as hm
    >>> from hitmiss.theory.classification import hard_margin_comparator
    >>> hard_margin_comparator(hm.Dataset([[1.0, 0.0], [0.0, 2.0]], [0, 1])).round(6).tolist()
    [[1.0, -0.5], [-1.0, 0.5]]
    """
    X = examples(data)
    used = np.unique(X.indices)
    if len(data) * len(used) > _DENSE_ENTRIES:
        raise ValueError(
            f"the solver is dense, and {len(data):,} rows of {len(used):,} features are too "
            "many for it; take fewer rows"
        )
    radius, truth = row_norms(X).max() or 1.0, encode(data.y, data.classes)
    dense, U = X[:, used].toarray() / radius, np.zeros((len(data.classes), X.shape[1]))
    for k, label in enumerate(data.classes):
        signed = np.where(truth == k, 1.0, -1.0)[:, None] * dense
        # The shortest separator points at the point of the rows' convex hull nearest to zero.
        # Least squares with a row of ones finds a multiple of that point.
        system = np.vstack([signed.T, np.ones(len(data))])
        mixture = nnls(system, np.append(np.zeros(len(used)), 1.0), maxiter=30 * len(data))[0]
        support = signed[mixture > 0]
        u = np.linalg.lstsq(support, np.ones(len(support)))[0]  # more exact than the mixture
        margin = np.min(signed @ u)
        if not margin > 1e-10 * np.linalg.norm(u):
            raise ValueError(
                f"no hyperplane through the origin separates class {label!r} from the others, "
                "so the data is not one-versus-all separable"
            )
        slack = 4 * len(used) * np.finfo(float).eps * np.linalg.norm(u)  # covers rounding
        U[k, used] = u / (margin - slack) / radius
    signs = np.where(truth[:, None] == np.arange(len(U)), 1.0, -1.0)
    if not np.min(signs * (X @ U.T)) >= 1.0:
        raise ValueError("the margin is too thin to verify in floating point")
    return U


def tightest_comparator(
    data: Dataset, played: Any, *, published: bool = False
) -> TightestComparator:
    """The weights that minimise `noisy_bound` for the labels played, with a certificate.

    The search aims at a ``gap`` of 0.01%. On badly scaled features it may stop short, and
    ``gap`` then says by how much.

    >>> import hitmiss as hm
    >>> from hitmiss.theory.classification import tightest_comparator
    >>> found = tightest_comparator(hm.Dataset([[1.0]] * 4, [0, 1, 0, 1]), [0, 0, 0, 0])
    >>> round(found.bound, 6), found.gap < 1e-4
    (16.0, True)
    """
    problem = played_problem(data, played)
    b, radius = problem.stretch(flag("published", published)), problem.radius or 1.0
    A = problem.signed.multiply(b[:, None] / radius).tocsr()
    transposed = A.T

    # With v = RU, the bound's square root is ‖v‖ + 2‖[b - Av]₊‖. Its corners are rounded off.
    def objective(v: Floats, rounding: float) -> tuple[float, Floats]:
        losses = np.maximum(0.0, b - A @ v)
        size, loss = np.sqrt(v @ v + rounding**2), np.sqrt(losses @ losses + rounding**2)
        return size + 2 * loss, v / size - 2 * (transposed @ losses) / loss

    def floor(beta: Floats) -> float:
        # If β ≥ 0, ‖β‖ ≤ 2 and ‖Aᵀβ‖ ≤ 1, then β·b ≤ ‖v‖ + 2‖[b - Av]₊‖ for every v.
        scale = max(np.linalg.norm(beta) / 2, np.linalg.norm(transposed @ beta))
        return float(beta @ b / scale) ** 2 if scale else 0.0

    v = np.zeros(A.shape[1])
    best = TightestComparator(v.reshape(problem.shape), float(4 * b @ b), floor(b))
    for rounding in 10.0 ** -np.arange(1, 7):
        if best.gap <= _GAP:
            break
        v = _descend(objective, v, rounding)
        losses = np.maximum(0.0, b - A @ v)
        bound = float(np.linalg.norm(v) + 2 * np.linalg.norm(losses)) ** 2
        if bound < best.bound:
            best = best._replace(weights=v.reshape(problem.shape) / radius, bound=bound)
        best = best._replace(floor=max(best.floor, floor(losses)))
    return best


def best_fixed_comparator(data: Dataset, played: Any, *, squared: bool = True) -> Floats:
    """The fixed weights with the least total loss on the labels played, chosen in hindsight.

    Args:
        squared: Minimise the sum of the squared hinge losses, or else of the losses themselves.

    >>> import hitmiss as hm
    >>> from hitmiss.theory.classification import best_fixed_comparator
    >>> data = hm.Dataset([[1.0]] * 4, [0, 0, 0, 1])
    >>> [best_fixed_comparator(data, [0] * 4, squared=s)[0, 0].round(4).item() for s in (1, 0)]
    [0.5, 1.0]
    """
    problem = played_problem(data, played)
    scales = np.sqrt(problem.signed.multiply(problem.signed).sum(axis=0))
    scales[scales == 0] = 1.0
    A = problem.signed.multiply(1 / scales).tocsr()  # columns of one length converge faster
    transposed, zeros = A.T, np.zeros(A.shape[1])

    def objective(v: Floats) -> tuple[float, Floats]:
        losses = np.maximum(0.0, 1.0 - A @ v)
        return losses @ losses, -2 * (transposed @ losses)

    if flag("squared", squared):
        v = _descend(objective, zeros)
        solved = np.abs(objective(v)[1]).max() <= 1e-4 * np.sqrt(len(data))
    else:
        # The dual programme has a constraint for each weight, not for each round.
        result = linprog(-np.ones(len(data)), A_eq=transposed, b_eq=zeros, bounds=(0, 1))
        solved = result.success
        v = -result.eqlin.marginals if solved else zeros
    if not solved:
        raise RuntimeError("the solver did not converge; are some features nearly collinear?")
    return (v / scales).reshape(problem.shape)


def _descend(objective: Callable[..., Any], start: Floats, *arguments: float) -> Floats:
    options = {"ftol": 1e-14, "gtol": 1e-8, "maxiter": 5000, "maxls": 60}
    return minimize(objective, start, arguments, "L-BFGS-B", jac=True, options=options).x
