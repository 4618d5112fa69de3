"""`AutoLearner`'s space for wide sparse data: a linear model with a variance for each weight."""

import math

import numpy as np

from hitmiss._native.prefetch import prefetch
from hitmiss.core._memory import check_memory
from hitmiss.core._rows import Row
from hitmiss.core._types import Floats, Scratch
from hitmiss.spaces import SecondOrder
from hitmiss.spaces.linear import LinearSpace

# A class meets many more misses than hits, so it believes a hit more.
_HIT_RIDGE, _MISS_RIDGE = 0.05, 0.7
# Few hits have covered few of a class's words, so its scores run low. It gets extra optimism.
_NEWCOMER_BONUS, _HITS_TO_HALVE_IT = 2.0, 20.0


class WideSpace(LinearSpace, SecondOrder):
    """Diagonal AROW (Crammer, Kulesza and Dredze 2009) on damped rows of unit length."""

    uncertainties: Floats  # the variance of each weight
    hits: Floats  # how many each class has learnt from
    unit: Scratch  # the entries of the example last scored, damped and scaled
    spreads: Scratch  # the variance of each class's score for it

    def scores(self, x: Row, out: Floats) -> None:
        total = 0.0
        for i in range(len(x.values)):
            prefetch(self.weights[x.indices[i]])
            prefetch(self.uncertainties[x.indices[i]])
            self.unit[i] = math.copysign(math.log1p(abs(x.values[i])), x.values[i])
            total += self.unit[i] ** 2
        scale = 1.0 / math.sqrt(total) if total > 1e-200 else 0.0
        for k in range(len(out)):
            out[k] = self.spreads[k] = 0.0
        for i in range(len(x.values)):
            self.unit[i] = value = scale * self.unit[i]
            weights, variances = self.weights[x.indices[i]], self.uncertainties[x.indices[i]]
            for k in range(len(out)):
                out[k] += value * weights[k]
            for k in range(len(out)):
                self.spreads[k] += value**2 * variances[k]

    def variance(self, k: int, x: Row) -> float:
        bonus = _NEWCOMER_BONUS / (1.0 + self.hits[k] / _HITS_TO_HALVE_IT)
        return (1.0 + bonus) * self.spreads[k]

    def regress(self, k: int, target: float, x: Row, weight: float = 1.0) -> None:
        score = 0.0
        for i in range(len(x.values)):
            score += self.unit[i] * self.weights[x.indices[i], k]
        self.hits[k] += target > 0.0
        gain = 1.0 / (self.spreads[k] + (_HIT_RIDGE if target > 0.0 else _MISS_RIDGE) / weight)
        for i in range(len(x.values)):
            j = x.indices[i]
            direction = self.uncertainties[j, k] * self.unit[i]
            self.weights[j, k] += gain * (target - score) * direction
            self.uncertainties[j, k] -= gain * direction**2


def wide_space(n_classes: int, width: int) -> WideSpace:
    what = f"{width:,} features and {n_classes:,} classes"
    check_memory(what, 2 * width * n_classes, "hash the features into fewer columns")
    shape = width, n_classes
    return WideSpace(
        weights=np.zeros(shape),
        uncertainties=np.ones(shape),
        hits=np.zeros(n_classes),
        unit=np.zeros(width),
        spreads=np.zeros(n_classes),
    )
