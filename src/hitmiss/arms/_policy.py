"""The interface that every policy shares. All checks come before the first change of state."""

from collections.abc import Callable, Iterable
from dataclasses import field
from typing import Any, ClassVar

import numpy as np

from hitmiss._native.binding import machine_code
from hitmiss.core import Floats, Model, PythonRandom, Random, appended, jit, seeded, setting
from hitmiss.core._checks import number, reward_within, subset, whole_number

LARGEST = 1e100  # sums and products of numbers below this cannot overflow


@jit
def choose(rule: Any, random: Random) -> int:
    return rule.choose(random)


@jit
def learn_reward(rule: Any, random: Random, arm: int, reward: float, probability: float) -> None:
    rule.learn(arm, reward, probability, random)


def arm_numbers(name: str, values: Any, dimensions: int, low: float, high: float) -> Floats:
    """A fresh array of numbers between ``low`` and ``high``, with one arm to a column."""
    shape = "a list of numbers, one an arm" if dimensions == 1 else "a table of rounds by arms"
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must be {shape}, but its rows differ in length") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be {shape}, not {values!r:.80}")
    if array.ndim != dimensions or array.size == 0:
        raise ValueError(f"{name} must be {shape}, but has shape {array.shape}")
    array = np.array(array, dtype=np.float64, order="C")
    for extreme in (array.min(), array.max()):
        number(f"each entry of {name}", extreme, at_least=low, at_most=high)
    return array


def _checked_range(reward_range: Any) -> tuple[float, float]:
    if not isinstance(reward_range, tuple | list) or len(reward_range) != 2:
        raise TypeError(f"reward_range must be a pair (low, high), not {reward_range!r}")
    low = number("the start of reward_range", reward_range[0], infinite=True)
    return low, number("the end of reward_range", reward_range[1], above=low, infinite=True)


def _for_each_arm(part: Any, change: Callable[[Floats], Floats]) -> Any:
    """A rule with each of its arrays of floats changed. All those have one entry an arm."""
    if isinstance(part, tuple):
        return type(part)(*(_for_each_arm(field, change) for field in part))
    return change(part) if isinstance(part, np.ndarray) and part.dtype == np.float64 else part


class Policy(Model):
    """Checks input for a compiled rule, which has ``choose``, ``learn`` and ``rounds``."""

    full_feedback: ClassVar[bool] = False
    reward_range = (0.0, 1.0)  # only some policies take another

    n_arms: int = field(kw_only=False, metadata={"at_least": 1, "at_most": 10**8})
    seed: int | None = setting(None, at_least=0)

    def __post_init__(self) -> None:
        self._rule: Any
        self._random = seeded(self.seed)
        vars(self)["reward_range"] = _checked_range(self.reward_range)
        super().__post_init__()

    @property
    def rounds(self) -> int:
        """How many updates the policy has had."""
        return int(self._rule.rounds[0])

    def pull(self, *, allowed: Iterable[int] | None = None) -> int:
        """Choose an arm, numbered from 0. With ``allowed``, choose as if only those existed."""
        return self._call_step(choose) if allowed is None else self._pull_within(allowed)[0]

    def add_arm(self) -> int:
        """Add an arm, and return its number. What has been learnt is kept."""
        arm = self.n_arms
        self._rule = _for_each_arm(self._rule, appended)
        if hasattr(self._rule, "welcome"):
            self._rule.welcome(arm)
        vars(self)["n_arms"] = arm + 1
        return arm

    def update(self, arm: int, reward: float) -> None:
        """Learn that ``arm`` paid ``reward``. Feedback may come late or out of order."""
        self._call_step(learn_reward, *self._checked(arm, reward), 1.0)

    def _pull_within(self, allowed: Any) -> tuple[int, float]:
        """The arm and, for a rule that draws from chances P, the chance that it had."""
        arms = subset(allowed, self._checked_arm)
        rule = _for_each_arm(self._rule, lambda values: values[arms])
        if hasattr(rule, "P"):
            if rule.P.sum() < 1e-40:  # they have underflowed, but the sums behind them have not
                rule.reweigh()
            rule.P[:] /= rule.P.sum()
        pull = machine_code(choose, [rule, self._random], ())
        k = pull() if pull else rule.choose(PythonRandom(*self._random))
        return int(arms[k]), float(rule.P[k]) if hasattr(rule, "P") else 1.0

    def _checked_arm(self, arm: Any) -> int:
        return whole_number("arm", arm, at_least=0, at_most=self.n_arms - 1)

    def _checked(self, arm: Any, reward: Any) -> tuple[int, float]:
        k, (low, high) = self._checked_arm(arm), self.reward_range
        return k, reward_within("reward", reward, max(low, -LARGEST), min(high, LARGEST))

    def _step_parts(self) -> dict[str, Any]:
        # Only a rule that weighs by importance reads the chances P.
        chances = self._rule.P if hasattr(self._rule, "P") else np.ones(self.n_arms)
        P, row = (None, np.zeros(self.n_arms)) if self.full_feedback else (chances, None)
        return {"rule": self._rule, "random": self._random, "P": P, "row": row}
