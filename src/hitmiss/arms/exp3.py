"""Exponential weights on unbiased estimates of the losses."""

import math
from typing import NamedTuple

import numpy as np

from hitmiss.arms._weights import ImportanceWeighted, checked_step, softmax
from hitmiss.core import Floats, Ints, Random
from hitmiss.core._draws import draw

__all__ = ["Exp3"]


class Exp3Rule(NamedTuple):
    eta: float
    shrinks: bool
    losses: Floats
    P: Floats
    rounds: Ints  # one number

    def choose(self, random: Random) -> int:
        return draw(self.P, random)

    def learn(self, arm: int, reward: float, probability: float, random: Random) -> None:
        self.rounds[0] += 1
        self.losses[arm] += (1.0 - reward) / probability
        softmax(-self.step_size(), self.losses, self.P)

    def reweigh(self) -> None:
        softmax(-self.step_size(), self.losses, self.P)

    def welcome(self, arm: int) -> None:
        self.losses[arm] = self.losses[:arm].min()
        self.reweigh()

    def step_size(self) -> float:
        return self.eta / math.sqrt(self.rounds[0] + 1) if self.shrinks else self.eta


class Exp3(ImportanceWeighted):
    """`Hedge` for bandit feedback: the loss seen is divided by the chance of seeing it.

    Args:
        eta: The step size. By default round t uses sqrt(ln K / (t K)).
        horizon: Instead of ``eta``, the number of rounds T, for the step sqrt(2 ln K / (T K)).
        seed: Fixes the draws.

    >>> import math
    >>> import hitmiss as hm
    >>> policy = hm.Exp3(2, eta=math.log(2), seed=0)
    >>> policy.update(1, 0.0, probability=0.5)
    >>> policy.probabilities().round(2).tolist()
    [0.8, 0.2]

    References:
        Bubeck and Cesa-Bianchi (2012), Regret Analysis of Stochastic and Nonstochastic
        Multi-armed Bandit Problems, section 3.1.
    """

    def __init__(
        self,
        n_arms: int,
        *,
        eta: float | None = None,
        horizon: int | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(n_arms, seed)
        self.eta, self.horizon = checked_step(eta, horizon)
        K, shrinks = self.n_arms, eta is None and horizon is None
        step = self.eta or math.sqrt(math.log(K) / K * (2 / self.horizon if self.horizon else 1))
        self._rule = Exp3Rule(step, shrinks, np.zeros(K), np.full(K, 1 / K), np.zeros(1, np.int64))
