"""Streams with a known margin, and BPA without rounding for the small counterexamples."""

from collections.abc import Sequence
from fractions import Fraction
from numbers import Rational
from typing import Any, NamedTuple

import numpy as np

from hitmiss.core._checks import number, whole_number
from hitmiss.datasets import Dataset
from hitmiss.datasets._dataset import generator

_CLUTTER = 5


def make_separable(
    rows: int = 5000, *, n_classes: int = 4, margin: float = 0.1, seed: int = 0
) -> Dataset:
    """Convex classes in the unit ball, each separable from the rest with at least this margin.

    An example of class k has a strength s, uniform between ``margin`` and 1/3. Feature k is √6·s,
    a feature that all classes share is √3·s, and five more are clutter, uniform over what is left
    of the ball. The unit vector with √(2/3) in place k and -√(1/3) in the shared place scores s
    on class k and -s on the others. So R²‖U‖² is at most ``n_classes / margin**2``.

    >>> from hitmiss.theory.classification import make_separable
    >>> make_separable(100, n_classes=3, margin=0.2)
    <Dataset Separable: 100 rows, 9 features, 3 classes>
    """
    rows, random = whole_number("rows", rows, at_least=1), generator(seed, "separable")
    n_classes = whole_number("n_classes", n_classes, at_least=2)
    strength = random.uniform(number("margin", margin, above=0, at_most=1 / 3), 1 / 3, (rows, 1))
    y = random.integers(n_classes, size=rows)
    clutter = random.normal(size=(rows, _CLUTTER))
    lengths = np.sqrt(np.maximum(0, 1 - 9 * strength**2)) * random.power(_CLUTTER, (rows, 1))
    clutter *= lengths / np.linalg.norm(clutter, axis=1, keepdims=True)
    own = y[:, None] == np.arange(n_classes)
    X = np.hstack([np.sqrt(6) * strength * own, np.sqrt(3) * strength, clutter])
    return Dataset(X, y, tuple(range(n_classes)), "Separable")


class ExactRun(NamedTuple):
    """What `exact_bpa` did: the label played and the loss in each round, and the last weights."""

    played: list[int]
    losses: list[Fraction]
    weights: list[list[Fraction]]


def exact_bpa(
    X: Sequence[Sequence[Any]],
    y: Sequence[int],
    *,
    n_classes: int,
    played: Sequence[int] | None = None,
) -> ExactRun:
    """Run BPA at C=inf in rational arithmetic, where a tiny loss is never rounded to zero.

    Args:
        X: Rows of integers or fractions.
        y: The true labels, from 0.
        played: The labels to play. By default play is greedy, with ties to the lowest label.

    >>> from fractions import Fraction
    >>> from hitmiss.theory.classification import exact_bpa
    >>> exact_bpa([[1, 0], [Fraction(-3, 5), Fraction(4, 5)]], [0, 0], n_classes=2,
    ...           played=[0, 0]).losses
    [Fraction(1, 1), Fraction(8, 5)]
    """
    last = whole_number("n_classes", n_classes, at_least=2) - 1
    if len({len(x) for x in X}) != 1:
        raise ValueError("X must have one or more rows, all of one length")
    if not all(isinstance(value, Rational) for x in X for value in x):
        raise TypeError("X must hold integers or fractions, since floats are rounded already")
    for name, labels in (("y", y), ("played", y if played is None else played)):
        if len(labels) != len(X):
            raise ValueError(f"X has {len(X):,} rows, but {name} has {len(labels):,} labels")
        for label in labels:
            whole_number(f"a label in {name}", label, at_least=0, at_most=last)

    W = np.full((n_classes, len(X[0])), Fraction(0))
    choices, losses = [], []
    for t, row in enumerate(X):
        x = np.array([Fraction(int(value.numerator), int(value.denominator)) for value in row])
        k = int(np.argmax(W @ x) if played is None else played[t])
        sign = 1 if k == y[t] else -1
        loss = max(Fraction(0), 1 - sign * (W[k] @ x))
        if x.any():
            W[k] += sign * loss / (x @ x) * x
        choices.append(k)
        losses.append(loss)
    return ExactRun(choices, losses, W.tolist())
