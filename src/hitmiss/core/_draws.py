"""Draws from the distributions that arms and policies need, made from a `Random` stream."""

import math

from hitmiss._native.compiler import jitable
from hitmiss.core._random import Random
from hitmiss.core._types import Floats


@jitable
def normal(random: Random) -> float:
    """Box and Muller's method, which takes exactly two uniform draws."""
    radius = math.sqrt(-2.0 * math.log(1.0 - random.uniform()))
    return radius * math.cos(2.0 * math.pi * random.uniform())


@jitable
def _gamma(shape: float, random: Random) -> float:
    """Marsaglia and Tsang's rejection method, for a shape of at least 1."""
    d = shape - 1.0 / 3.0
    while True:
        x, u = normal(random), 1.0 - random.uniform()
        v = (1.0 + x / math.sqrt(9.0 * d)) ** 3
        surely = u < 1.0 - 0.0331 * x**4  # spares the logarithms nine times in ten
        if v > 0.0 and (surely or math.log(u) < 0.5 * x * x + d * (1.0 - v + math.log(v))):
            return d * v


@jitable
def beta(a: float, b: float, random: Random) -> float:
    x = _gamma(a, random)
    return x / (x + _gamma(b, random))


@jitable
def draw(P: Floats, random: Random) -> int:
    """A position drawn from P. Rounding never yields one whose probability is zero."""
    remaining, chosen = random.uniform(), 0
    for k in range(len(P)):
        if remaining >= 0.0 and P[k] > 0.0:
            chosen = k
        remaining -= P[k]
    return chosen
