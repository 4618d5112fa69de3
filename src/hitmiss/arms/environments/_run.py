"""What happened in a run on arms."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hitmiss._native.lazy import pd
from hitmiss.core._types import Floats, Ints


class Ledger(NamedTuple):
    """Running totals, and an entry for each round that is to be kept."""

    gaps: Floats
    pulls: Ints
    sums: Floats  # the reward and the gaps so far
    position: Ints  # the rounds played and the entries written
    rounds: Ints  # those to keep, then a zero that never comes
    arms: Ints
    values: Floats  # rows: reward, total reward, pseudo-regret, the best arm's total
    pull_history: Ints  # empty if every round is kept, when `arms` tells the same

    def record(self, arm: int, reward: float) -> None:
        self.pulls[arm] += 1
        self.sums[0] += reward
        self.sums[1] += self.gaps[arm]
        self.position[0] += 1
        i = self.position[1]
        if self.position[0] == self.rounds[i]:
            self.arms[i] = arm
            self.values[0, i] = reward
            self.values[1, i] = self.sums[0]
            self.values[2, i] = self.sums[1]
            if len(self.pull_history):
                for k in range(len(self.pulls)):
                    self.pull_history[i, k] = self.pulls[k]
            self.position[1] += 1


def blank_ledger(gaps: Floats, rounds: Ints, horizon: int) -> Ledger:
    kept, K = len(rounds), len(gaps)
    return Ledger(
        gaps,
        pulls=np.zeros(K, np.int64),
        sums=np.zeros(2),
        position=np.zeros(2, np.int64),
        rounds=np.append(rounds, 0),
        arms=np.empty(kept, np.int64),
        values=np.empty((4, kept)),
        pull_history=np.empty((kept if kept < horizon else 0, K), np.int64),
    )


class ArmsRun:
    """The record of one run, made by `simulate_arms`.

    Each array but ``pulls`` has one entry a round, or one a checkpoint if those were asked for.

    Attributes:
        rounds: The rounds kept, counted from 1.
        arms: The arm pulled in each.
        rewards: What it paid.
        total_reward: The reward so far.
        pulls: How often each arm was pulled in the whole run.
    """

    def __init__(
        self, ledger: Ledger, best_totals: Callable[[Ints], Floats] | None, stochastic: bool
    ) -> None:
        kept = ledger.position[1]
        self.rounds, self.arms, self.pulls = ledger.rounds[:kept], ledger.arms[:kept], ledger.pulls
        self.rewards, self.total_reward, self._gaps, self._best = ledger.values[:, :kept]
        self._history = ledger.pull_history[:kept]
        self._best_totals, self._stochastic = best_totals, stochastic

    def __len__(self) -> int:
        return len(self.rounds)

    def __repr__(self) -> str:
        return f"<ArmsRun of {self.pulls.sum():,} rounds on {len(self.pulls)} arms>"

    @cached_property
    def regret(self) -> Floats:
        """What the best arm in hindsight has paid so far, less the policy's total reward."""
        best = self._best if self._best_totals is None else self._best_totals(self.rounds)
        return best - self.total_reward

    @property
    def pseudo_regret(self) -> Floats:
        """The sum of the pulled arms' gaps so far. Arms that have no means give `regret`."""
        return self._gaps if self._stochastic else self.regret

    def to_frame(self) -> pd.DataFrame:
        """A row for each round kept, as `repeat` wants.

        The columns are ``round``, ``arm``, ``reward``, ``total_reward``, then ``pseudo_regret``
        (for stochastic arms) or ``regret``, and the pulls so far, ``pulls_0``, ``pulls_1``, ...
        """
        history = self._history
        if len(history) < len(self):
            history = np.cumsum(self.arms[:, None] == np.arange(len(self.pulls)), axis=0)
        columns = {
            "round": self.rounds,
            "arm": self.arms,
            "reward": self.rewards,
            "total_reward": self.total_reward,
            "pseudo_regret" if self._stochastic else "regret": self.pseudo_regret,
        }
        return pd.DataFrame(columns | {f"pulls_{k}": pulls for k, pulls in enumerate(history.T)})
