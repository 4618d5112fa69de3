"""A learner with nothing to tune."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from hitmiss.classify.auto._metric import recalibrated, stored
from hitmiss.classify.auto._scaled_prototypes import no_scaled_prototypes
from hitmiss.classify.auto._wide_space import wide_space
from hitmiss.classify.kernel_confidit import LazyOptimism, SparseConfiditRule, lazy_optimism
from hitmiss.core import Choice, Explorer, Floats, Ints, Random, Row, Rule
from hitmiss.core._game import Record
from hitmiss.core._learner import BanditLearner
from hitmiss.core._rows import Rows
from hitmiss.core._schema import Schema
from hitmiss.spaces import SecondOrder
from hitmiss.spaces.budgeted import basis_space, checked_budget
from hitmiss.spaces.kernel_ridge import kernel_ridge
from hitmiss.spaces.kernels import Matern

_WIDE, _VERY_WIDE, _SPARSE = 256, 4096, 0.05
_LONGEST_WAIT = 2048  # rounds between two calibrations
_ROUNDS, _CONFIDENT, _CONFIDENT_MISSES = 0, 1, 2

__all__ = ["AutoLearner", "AutoRule", "Doubt", "Recipe"]


class Doubt(Explorer):
    """Some class is right. If even the most hopeful looks wrong, the model is: try any."""

    optimism: LazyOptimism
    rate: float

    def choose(self, space: SecondOrder, x: Row, scores: Floats, random: Random) -> Choice:
        choice = self.optimism.choose(space, x, scores, random)
        epsilon = self.rate * min(1.0, max(0.0, -self.optimism.upper[choice.played]))
        played = random.below(len(scores)) if random.uniform() < epsilon else choice.played
        probability = (1.0 - epsilon) * (played == choice.played) + epsilon / len(scores)
        return Choice(played, choice.greedy, probability)


class AutoRule(Rule):
    """Sparse Confidit's rule, and a word to the best rival after a hit."""

    confidit: SparseConfiditRule
    rival_score: float
    rival_target: float
    tally: Floats

    def learn(
        self, space: SecondOrder, x: Row, scores: Floats, choice: Choice, hit: bool, random: Random
    ) -> float:
        self.tally[_ROUNDS] += 1
        if scores[choice.played] > 0.5:
            self.tally[_CONFIDENT] += 1
            self.tally[_CONFIDENT_MISSES] += not hit
        if hit:  # then every other class is wrong: tell the one that most needs to know
            rival = random.argmax_except(scores, choice.played)
            if scores[rival] > self.rival_score:
                space.regress(rival, self.rival_target, x)
        return self.confidit.learn(space, x, scores, choice, hit, random)


@dataclass(frozen=True)
class Recipe:
    """The one configuration. The book switches its parts off to see what each is worth."""

    eta: float = 0.25
    threshold: float = 0.3
    ridge: float = 0.01
    noise_gain: float = 3.0  # the ridge added for each unit of estimated noise
    newcomer_bonus: float = 4.0  # extra optimism about a class that has been told little
    rival_score: float = -0.25  # a hit corrects the best other class if it scored above this
    doubt: float = 0.25
    selectivity: float = 0.5  # the power of a column's relevance in its weight


class AutoLearner(BanditLearner):
    """Sparse kernel Confidit on raw features, with nothing to tune.

    From past rows alone it estimates, and keeps revising, each column's scale and relevance, the
    kernel's width and the noise in the labels. On wide sparse data it is a linear model. Its
    loss is the played class's hinge loss.

    Args:
        budget: The most prototypes kept, in equal shares for the classes. The default allows
            256 a class, and fewer when there are more than 32 classes.
        seed: Fixes exploration and how ties break.

    >>> import hitmiss as hm
    >>> data = hm.load_dataset("segment").shuffled(seed=0)
    >>> model = hm.AutoLearner(data.classes, seed=0)
    >>> hm.simulate(model, data.X, data.y).played_error < 0.1
    True

    References:
        See `KernelConfidit`. The linear model is that of Crammer, Kulesza and Dredze (2009),
        Adaptive Regularization of Weight Vectors.
    """

    _one_hot = False  # codes keep the width fixed, however many categories turn up
    recipe: ClassVar[Recipe] = Recipe()  # a subclass may change it, as the book's ablation does

    def __init__(
        self, classes: Iterable[Hashable], *, budget: int | None = None, seed: int | None = None
    ) -> None:
        super().__init__(classes, seed)
        count, recipe = len(self.classes), self.recipe
        self.budget = checked_budget(budget, count) or count * min(256, max(32, 8192 // count))
        self._categorical = np.zeros(0, np.bool_)
        self._due = 2  # the round after which to calibrate next
        self._assemble(
            kernel_ridge(basis_space(count, Matern(1.0), self.budget), recipe.ridge),
            Doubt(lazy_optimism(recipe.eta, count), recipe.doubt),
            AutoRule(SparseConfiditRule(recipe.threshold), recipe.rival_score, -1.0, np.zeros(3)),
        )

    def _widen(self, width: int, schema: Schema | None, x: Row) -> None:
        if width == self._width:  # a new category is only a new code
            return
        numeric = width if schema is None else len(schema.numeric)
        if numeric == width > _VERY_WIDE:
            self._go_linear(width)
        else:
            self._categorical = np.arange(width) >= numeric
            span = replace(self._space.span, prototypes=no_scaled_prototypes(width))
            self._space = replace(self._space, span=span)

    def _choose_space(self, x: Row) -> None:
        """Between wide and very wide, the first row learnt from tells whether data is sparse."""
        if (
            _WIDE < self._width <= _VERY_WIDE
            and self._rule.tally[_ROUNDS] == 0
            and np.count_nonzero(x.values) < _SPARSE * self._width
            and not self._categorical.any()
        ):
            self._go_linear(self._width)

    def _go_linear(self, width: int) -> None:
        self._space = wide_space(len(self.classes), width)
        # Rows of text overlap little, so the scores stay small: correct a rival more gently.
        self._rule = replace(self._rule, rival_target=-0.5)

    def _update(self, step: Any, x: Row, told: Any) -> float:
        self._choose_space(x)
        loss = super()._update(step, x, told)
        self._calibrate_if_due()
        return loss

    def _play(self, rows: Rows, truth: Ints, record: Record, start: int = 0) -> None:
        if len(truth):
            self._choose_space(rows.row(0))
        while True:
            wait = self._due - int(self._rule.tally[_ROUNDS])
            stop = min(len(truth), start + (wait if wait > 0 else _LONGEST_WAIT))
            super()._play(rows, truth[:stop], record, start)
            self._calibrate_if_due()
            if (start := stop) == len(truth):
                return

    def _calibrate_if_due(self) -> None:
        rounds = int(self._rule.tally[_ROUNDS])
        if rounds >= self._due and self.n_prototypes:
            self._calibrate()
            self._due = rounds + min(_LONGEST_WAIT, max(2, rounds // 3))

    def _calibrate(self) -> None:
        recipe, space, tally = self.recipe, self._space, self._rule.tally
        noise = tally[_CONFIDENT_MISSES] / (tally[_CONFIDENT] + 10)
        added_ridge = recipe.noise_gain * noise
        width = 0.3 + 0.4 * min(1.0, 20 / space.span.share)  # fewer prototypes must reach further
        space = replace(space, ridge=float(recipe.ridge + added_ridge))
        self._space = recalibrated(space, self._categorical, width, recipe.selectivity)

        slots, owners = stored(space)
        told = np.bincount(owners, space.masses[slots], len(self.classes))
        bonus = recipe.newcomer_bonus / (1 + (told / (2 * len(self.classes))) ** 2)
        # A larger ridge leaves larger variances, which should not mean more exploration.
        self._explorer.optimism.eta[:] = recipe.eta * (1 + bonus) / (1 + 3 * added_ridge)
        tally[_CONFIDENT:] *= 0.8  # so that the estimate of the noise can fall again
