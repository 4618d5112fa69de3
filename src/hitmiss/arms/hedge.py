"""Exponential weights with full feedback."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hitmiss._native.compiler import jit
from hitmiss.arms._policy import Policy, arm_numbers
from hitmiss.arms._weights import checked_step, softmax
from hitmiss.core import Floats, Ints, Random
from hitmiss.core._draws import draw

__all__ = ["Hedge"]


class HedgeRule(NamedTuple):
    eta: float
    shrinks: bool
    losses: Floats
    P: Floats
    rounds: Ints  # one number

    def choose(self, random: Random) -> int:
        return draw(self.P, random)

    def learn(self, rewards: Floats) -> None:
        self.rounds[0] += 1
        for k in range(len(rewards)):
            self.losses[k] += 1.0 - rewards[k]
        softmax(-self.step_size(), self.losses, self.P)

    def reweigh(self) -> None:
        softmax(-self.step_size(), self.losses, self.P)

    def welcome(self, arm: int) -> None:
        self.losses[arm] = self.losses[:arm].min()
        self.reweigh()

    def step_size(self) -> float:
        return self.eta / math.sqrt(self.rounds[0] + 1) if self.shrinks else self.eta


@jit
def _learn(rule: HedgeRule, rewards: Floats) -> None:
    rule.learn(rewards)


class Hedge(Policy):
    """Pull each arm with a chance that falls exponentially in its total loss, 1 - reward.

    Hedge has full feedback: `update` takes the reward of every arm, pulled or not.

    Args:
        eta: The step size. By default round t uses sqrt(8 ln K / t).
        horizon: Instead of ``eta``, the number of rounds T, for the step sqrt(8 ln K / T).
        seed: Fixes the draws.

    >>> import math
    >>> import hitmiss as hm
    >>> policy = hm.Hedge(2, eta=math.log(3), seed=0)
    >>> policy.update([1.0, 0.0])
    >>> policy.probabilities().round(2).tolist()
    [0.75, 0.25]

    References:
        Freund and Schapire's Hedge, as used by Jung, Goetz and Tewari (2017).
    """

    full_feedback = True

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
        step = self.eta or math.sqrt(8 * math.log(K) / (self.horizon or 1))
        self._rule = HedgeRule(step, shrinks, np.zeros(K), np.full(K, 1 / K), np.zeros(1, np.int64))

    def probabilities(self) -> Floats:
        """The chance of each arm being pulled next."""
        return self._rule.P.copy()

    def update(self, rewards: ArrayLike, *mistaken: object) -> None:
        """Learn one round's rewards, one for each arm. Rounds may come late or out of order."""
        if mistaken:
            raise TypeError("Hedge needs every arm's reward: call update(rewards), or use Exp3")
        rewards = arm_numbers("rewards", rewards, 1, *self.reward_range)
        if len(rewards) != self.n_arms:
            raise ValueError(f"there are {self.n_arms} arms, but {len(rewards)} rewards")
        self._call_step(_learn, rewards)
