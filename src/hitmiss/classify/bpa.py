"""Bandit Passive-Aggressive."""

import math
from collections.abc import Hashable, Iterable

from hitmiss.classify.exploration import epsilon_exploration
from hitmiss.core import Choice, Floats, Random, Row, Rule
from hitmiss.core._checks import number
from hitmiss.core._learner import BanditLearner
from hitmiss.spaces import FirstOrder
from hitmiss.spaces.budgeted import additive_space, checked_budget
from hitmiss.spaces.kernels import Kernel

__all__ = ["BPA", "BPARule", "BPAVariant"]


class BPARule(Rule):
    """Algorithm 1 of Zhong and Daucé."""

    C: float = math.inf

    def learn(
        self, space: FirstOrder, x: Row, scores: Floats, choice: Choice, hit: bool, random: Random
    ) -> float:
        sign = 1.0 if hit else -1.0
        loss = max(0.0, 1.0 - sign * scores[choice.played])
        if loss > 0.0:
            stiffness = space.squared_norm(x) + 0.5 / self.C
            if stiffness > 0.0:  # a zero vector at C=inf has no update
                space.add(choice.played, sign * loss / stiffness, x)
        return loss


class BPA(BanditLearner):
    """Move the played class just enough to score 1 after a hit, or -1 after a miss.

    Its loss is the played class's one-versus-all hinge loss.

    Args:
        epsilon: The chance of playing a uniformly random label: 0 is greedy, 1 uniform.
        decay: Round t explores with the chance ``epsilon / t**decay``.
        C: How aggressive an update is. Infinity removes the whole loss; less resists noise.
        hit_margin: The score asked of a hit: 1 in the paper, 0 in its first author's program.
        threshold: Update only on a loss above this, which bounds the prototypes stored.
        kernel: A `Kernel`, or None for a linear model.
        budget: The most prototypes that a kernel model keeps, in equal shares for the classes.
            A class that is full projects one prototype on the others. None sets no limit.
        seed: Fixes exploration and how ties break.

    >>> import hitmiss as hm
    >>> model = hm.BPA(["cat", "dog"], seed=0)
    >>> model.learn([1.0, 2.0], hm.Decision("cat", greedy="cat"), hit=False)
    1.0
    >>> model.scores([1.0, 2.0]).tolist()
    [-1.0, 0.0]

    References:
        Zhong and Daucé (2016), Sparse Online Learning with Bandit Feedback, Algorithm 1.
    """

    def __init__(
        self,
        classes: Iterable[Hashable],
        *,
        epsilon: float = 0.1,
        decay: float = 0.0,
        C: float = math.inf,
        hit_margin: float = 1.0,
        threshold: float = 0.0,
        kernel: Kernel | None = None,
        budget: int | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(classes, seed)
        explorer = epsilon_exploration(epsilon, decay)
        self.epsilon, self.decay = explorer.epsilon, float(decay)
        self.C = number("C", C, above=0, infinite=True)
        self.hit_margin = number("hit_margin", hit_margin, at_least=0, at_most=1e50)
        # Every first loss is at most 1, so a threshold of 1 would never learn.
        self.threshold = number("threshold", threshold, at_least=0, below=1)
        self.kernel = kernel
        self.budget = checked_budget(budget, len(self.classes))
        rule = bpa_rule(self.C, self.hit_margin, self.threshold)
        self._assemble(additive_space(len(self.classes), kernel, self.budget), explorer, rule)


class BPAVariant(BPARule):
    """The rule with another margin for hits, or a threshold under which a loss is let go."""

    hit_margin: float = 1.0
    threshold: float = 0.0

    def learn(
        self, space: FirstOrder, x: Row, scores: Floats, choice: Choice, hit: bool, random: Random
    ) -> float:
        sign, margin = (1.0, self.hit_margin) if hit else (-1.0, 1.0)
        loss = max(0.0, margin - sign * scores[choice.played])
        stiffness = space.squared_norm(x) + 0.5 / self.C
        if loss > self.threshold and stiffness > 0.0:
            space.add(choice.played, sign * loss / stiffness, x)
        return loss


def bpa_rule(C: float, hit_margin: float, threshold: float) -> BPARule:
    return BPARule(C) if (hit_margin, threshold) == (1, 0) else BPAVariant(C, hit_margin, threshold)
