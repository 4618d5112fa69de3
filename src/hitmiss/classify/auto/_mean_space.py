"""`AutoLearner`'s space for long dense vectors in many classes: one whitened mean a class."""

import math
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from hitmiss._native.fastmath import add_multiple, dot
from hitmiss.core import Floats, Ints, Random, Row
from hitmiss.core._memory import appended, check_memory
from hitmiss.core._types import Scratch
from hitmiss.spaces import Space

_COSINE_WEIGHT = 15.0
_RATE = 2.0  # of the corrections
_MEMORY = 256.0  # hits; a mean forgets older ones
_FREE = -1


class MeanSpace(Space):
    """A class scores its mean's cosine with the row, plus a linear correction.

    Rows are centred, whitened by the spread within the classes, and scaled to unit length. The
    misses of a class are kept until it is found, so that it is not tried twice in one place.
    """

    prior: ClassVar[Any] = (1, 0, 0, -3, 2, 0, 5, -3, -1), (0.5, 4, 0, 3, 2, 0.5, 2, 1, 1)

    moments: Floats  # (2, features): the mean and the squared deviations of all rows
    scatter: Floats  # lower triangle, of the hits about their class's mean
    tally: Floats  # the rows in the moments, and in the scatter
    centre: Floats
    whitener: Floats  # lower triangular
    counts: Floats  # the hits of each class
    means: Floats  # (classes, features), like the next two
    placed: Floats
    corrections: Floats
    missed: Any  # (budget, features), in single precision
    owners: Ints  # the class that missed each
    rows: Scratch  # (3, features): the row last scored, the same in place, and a spare
    cosines: Scratch

    def scores(self, x: Row, out: Floats) -> None:
        raw, z = self.rows[0], self.rows[1]
        for j in range(len(raw)):
            raw[j] = 0.0
        x.scatter(raw)
        self.place(raw, z)
        for k in range(len(out)):
            self.cosines[k] = dot(self.placed[k], z)
            out[k] = _COSINE_WEIGHT * self.cosines[k] + dot(self.corrections[k], z)

    def place(self, raw: Floats, z: Floats) -> None:
        centred = self.rows[2]
        for j in range(len(raw)):
            centred[j] = raw[j] - self.centre[j]
        for i in range(len(raw)):
            z[i] = dot(self.whitener[i], centred[: i + 1])
        scale = 1.0 / (math.sqrt(dot(z, z)) + 1e-100)
        for i in range(len(raw)):
            z[i] *= scale

    def nearness(self, k: int) -> float:
        return self.cosines[k]

    def spread(self, k: int, x: Row) -> float:
        return 0.0

    def untried(self, x: Row, scores: Floats, out: Floats) -> None:
        for k in range(len(out)):
            out[k] = 0.0
        for i in range(len(self.owners)):
            if self.owners[i] != _FREE:
                out[self.owners[i]] -= max(0.0, dot(self.missed[i], self.rows[1])) ** 4

    def teach(
        self, rule: Any, gate: Any, x: Row, scores: Floats, k: int, hit: bool, random: Random
    ) -> float:
        raw, z = self.rows[0], self.rows[1]
        for other in range(len(scores)):
            if abs(gate.gains[other]) > 1e-3:
                add_multiple(self.corrections[other], _RATE * gate.gains[other], z)
        if hit:
            self.include(k)
        elif self.counts[k] == 0.0:
            slot = int(self.tally[0]) % len(self.owners)  # if none is free
            for i in range(len(self.owners) - 1, -1, -1):
                slot = i if self.owners[i] == _FREE else slot
            self.owners[slot] = k
            for j in range(len(z)):
                self.missed[slot, j] = z[j]
        self.tally[0] += 1.0
        for j in range(len(raw)):
            step = raw[j] - self.moments[0, j]
            self.moments[0, j] += step / self.tally[0]
            self.moments[1, j] += step * (raw[j] - self.moments[0, j])
        return 1.0 - gate.chance(k) if hit else gate.chance(k)

    def include(self, k: int) -> None:
        """Move class k's mean towards the row last scored."""
        residual, mean = self.rows[2], self.means[k]
        self.counts[k] += 1.0
        for j in range(len(mean)):
            residual[j] = self.rows[0, j] - mean[j]
        add_multiple(mean, 1.0 / min(self.counts[k], _MEMORY), residual)
        if self.counts[k] > 1.0:
            self.tally[1] += 1.0
            for i in range(len(mean)):
                add_multiple(
                    self.scatter[i], (1.0 - 1.0 / self.counts[k]) * residual[i], residual[: i + 1]
                )
        else:
            for i in range(len(self.owners)):
                self.owners[i] = _FREE if self.owners[i] == k else self.owners[i]
        self.place(mean, self.placed[k])

    def size(self) -> int:
        held = 0
        for owner in self.owners:
            held += owner != _FREE
        return held

    def _calibrate(self) -> None:
        """Standardise, then whiten by the covariance within classes, shrunk to the identity."""
        width, (centre, squares) = len(self.centre), self.moments
        scales = np.sqrt(
            np.divide(self.tally[0], squares, out=np.zeros(width), where=squares > 1e-200)
        )
        within = self.scatter * scales * scales[:, None]
        within *= width / max(np.trace(within), 1e-100)
        within += (1 + width / max(1, self.tally[1])) * np.eye(width)
        self.centre[:], self.whitener[:] = (
            centre,
            np.linalg.inv(np.linalg.cholesky(within)) * scales,
        )
        placed = (self.means - centre) @ self.whitener.T * (self.counts > 0)[:, None]
        self.placed[:] = placed / (np.linalg.norm(placed, axis=1, keepdims=True) + 1e-100)

    def _with_class(self, budget: int | None) -> Self:
        names = ("counts", "means", "placed", "corrections", "cosines")
        return replace(self, **{name: appended(getattr(self, name)) for name in names})


def mean_space(n_classes: int, width: int, budget: int) -> MeanSpace:
    what = f"a budget of {budget:,} with {width:,} features"
    check_memory(what, (budget // 2 + 3 * n_classes + 2 * width) * width, "set a smaller budget")
    return MeanSpace(
        *map(np.zeros, ((2, width), (width, width), 2, width)),
        np.eye(width),
        *map(np.zeros, (n_classes, *[(n_classes, width)] * 3)),
        missed=np.zeros((budget, width), np.float32),
        owners=np.full(budget, _FREE),
        rows=np.zeros((3, width)),
        cosines=np.zeros(n_classes),
    )
