"""The Banditron."""

from collections.abc import Hashable, Iterable

from hitmiss.classify.exploration import epsilon_exploration
from hitmiss.core import Choice, Floats, Random, Row, Rule
from hitmiss.core._learner import BanditLearner
from hitmiss.spaces import FirstOrder
from hitmiss.spaces.budgeted import additive_space
from hitmiss.spaces.kernels import Kernel

__all__ = ["Banditron", "BanditronRule"]


class BanditronRule(Rule):
    """The Perceptron's update, with the true class's half weighted by importance."""

    def learn(
        self, space: FirstOrder, x: Row, scores: Floats, choice: Choice, hit: bool, random: Random
    ) -> float:
        reward = hit / choice.probability
        if choice.played == choice.greedy:  # one step, so that a kernel model stores x once
            space.add(choice.greedy, reward - 1.0, x)
        else:
            space.add(choice.played, reward, x)
            space.add(choice.greedy, -1.0, x)
        return 1.0 - hit


class Banditron(BanditLearner):
    """An unbiased estimate of the Perceptron's update, from one bit of feedback.

    Its loss is 1 on a miss and 0 on a hit.

    Args:
        epsilon: The chance of playing a uniformly random label.
        decay: Round t explores with the chance ``epsilon / t**decay``.
        kernel: A `Kernel`, or None for a linear model.
        seed: Fixes exploration and how ties break.

    >>> import hitmiss as hm
    >>> model = hm.Banditron(["cat", "dog"], epsilon=0.5, seed=0)
    >>> model.learn([1.0, 2.0], hm.Decision("dog", greedy="cat", probability=0.25), hit=True)
    0.0
    >>> model.weights.tolist()
    [[-1.0, -2.0], [4.0, 8.0]]

    References:
        Kakade, Shalev-Shwartz and Tewari (2008), Efficient Bandit Algorithms for Online
        Multiclass Prediction.
    """

    def __init__(
        self,
        classes: Iterable[Hashable],
        *,
        epsilon: float = 0.1,
        decay: float = 0.0,
        kernel: Kernel | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(classes, seed)
        explorer = epsilon_exploration(epsilon, decay)
        self.epsilon, self.decay = explorer.epsilon, float(decay)
        self.kernel = kernel
        self._assemble(additive_space(len(self.classes), kernel), explorer, BanditronRule())
