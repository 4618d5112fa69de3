"""What the exponential-weights policies share. They store sums, and never the weights."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from hitmiss._native.compiler import jitable
from hitmiss.arms._policy import LARGEST, Policy, learn_reward
from hitmiss.core import Floats
from hitmiss.core._checks import number, whole_number
from hitmiss.core._memory import appended

RAREST = 1e-50


@jitable
def softmax(rate: float, sums: Floats, P: Floats) -> None:
    """Make P proportional to exp(rate * sums). Shifting by the largest exponent keeps it finite."""
    largest, total = -math.inf, 0.0
    for k in range(len(P)):
        largest = max(largest, rate * sums[k])
    for k in range(len(P)):
        P[k] = math.exp(rate * sums[k] - largest)
        total += P[k]
    for k in range(len(P)):
        P[k] /= total


def checked_step(eta: Any, horizon: Any) -> tuple[float | None, int | None]:
    if eta is not None and horizon is not None:
        raise ValueError("give eta or horizon, not both: the horizon serves only to choose eta")
    return (
        None if eta is None else number("eta", eta, above=0, at_most=LARGEST),
        None if horizon is None else whole_number("horizon", horizon, at_least=1),
    )


class Pull(int):
    """An arm's number, which remembers the chance that it had of being pulled."""

    probability: float


class ImportanceWeighted(Policy):
    """A policy that divides feedback by the chance that the arm had when it was pulled."""

    def __init__(self, n_arms: int, seed: int | None) -> None:
        super().__init__(n_arms, seed)
        self._waiting = np.zeros(self.n_arms, np.int64)
        self._latest_chance = np.zeros(self.n_arms)

    def probabilities(self) -> Floats:
        """The chance of each arm being pulled next."""
        return self._rule.P.copy()

    def pull(self, *, allowed: Iterable[int] | None = None) -> Pull:
        """Draw an arm. It is an ``int`` whose ``probability`` is the chance that it had."""
        if allowed is None:
            arm = Pull(super().pull())
            arm.probability = float(self._rule.P[arm])
        else:
            k, chance = self._pull_within(allowed)
            arm = Pull(k)
            arm.probability = chance
        self._latest_chance[arm] = arm.probability
        self._waiting[arm] += 1
        return arm

    def add_arm(self) -> int:
        """Add an arm, level with the leader, and return its number."""
        self._waiting, self._latest_chance = appended(self._waiting), appended(self._latest_chance)
        return super().add_arm()

    def update(self, arm: int, reward: float, probability: float | None = None) -> None:
        """Learn that ``arm`` paid ``reward``. Feedback may come late or out of order.

        Hand back the very object that `pull` returned, or else give its ``probability``. A bare
        number gets the chance of that arm's latest pull, or its present chance if no pull of it
        awaits feedback.
        """
        k, reward = self._checked(arm, reward)
        if probability is None:
            known = self._latest_chance if self._waiting[k] else self._rule.P
            probability = max(getattr(arm, "probability", known[k]), RAREST)
        probability = number("probability", probability, at_least=RAREST, at_most=1)
        self._call_step(learn_reward, k, reward, probability)
        self._waiting[k] = max(0, self._waiting[k] - 1)
