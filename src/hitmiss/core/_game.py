"""The rounds of the game, for every classifier and online booster.

Single steps and whole runs call the same methods in the same order, so they agree exactly. They
run compiled or, line for line the same, in Python. Compiled code cannot grow a space, so a step
that finds too little room for a round's ``additions`` stops and says so.
"""

from typing import Any, NamedTuple

from hitmiss._native.compiler import jit
from hitmiss.core._decision import Choice
from hitmiss.core._random import Random
from hitmiss.core._rows import Row, Rows
from hitmiss.core._types import Flags, Floats, Ints


class Record(NamedTuple):
    """A run's arrays, one entry a round, and how its feedback travels. Labels are positions."""

    played: Ints
    greedy: Ints
    probability: Floats  # kept only for late feedback
    loss: Floats
    prototypes: Ints
    lost: Flags
    flipped: Flags
    label_sets: Flags  # a row for each distinct set, which y then numbers; none for single labels
    delay: int

    def part(self, start: int, stop: int) -> "Record":
        return Record._make([*(array[start:stop] for array in self[:-2]), *self[-2:]])

    def choice(self, t: int) -> Choice:
        return Choice(int(self.played[t]), int(self.greedy[t]), float(self.probability[t]))

    def bit(self, t: int, played: int, y: int) -> bool:
        """What the learner is told about round t."""
        if len(self.label_sets) == 0:
            return (played == y) != self.flipped[t]
        return (played < self.label_sets.shape[1] and self.label_sets[y, played]) != self.flipped[t]


@jit
def score(space: Any, x: Row, out: Any) -> None:
    space.scores(x, out)


@jit
def act(explorer: Any, space: Any, scores: Any, random: Random, x: Row) -> tuple[int, int, float]:
    space.scores(x, scores)
    choice = explorer.choose(space, x, scores, random)
    return choice.played, choice.greedy, choice.probability


class Subset(NamedTuple):
    """A space as an explorer sees it when only some classes are open, numbered from 0."""

    space: Any
    allowed: Ints

    def scores(self, x: Row, out: Floats) -> None:
        self.space.scores(x, out)

    def squared_norm(self, x: Row) -> float:
        return self.space.squared_norm(x)

    def variance(self, k: int, x: Row) -> float:
        return self.space.variance(self.allowed[k], x)

    def variance_bound(self, k: int, x: Row) -> float:
        return self.space.variance_bound(self.allowed[k], x)

    def variances(self, x: Row, out: Floats) -> None:
        for k in range(len(out)):
            out[k] = self.variance(k, x)

    def size(self) -> int:
        return self.space.size()


@jit
def act_within(
    explorer: Any, space: Any, scores: Floats, random: Random, x: Row, allowed: Ints
) -> tuple[int, int, float]:
    """``allowed`` holds two or more classes, in increasing order."""
    space.scores(x, scores)
    for k in range(len(allowed)):
        scores[k] = scores[allowed[k]]
    choice = explorer.choose(Subset(space, allowed), x, scores[: len(allowed)], random)
    return allowed[choice.played], allowed[choice.greedy], choice.probability


@jit
def learn(
    rule: Any, space: Any, scores: Any, random: Random, additions: int, x: Row, told: Any
) -> tuple[bool, float]:
    if not space.has_room(additions, x):
        return False, 0.0
    played, greedy, probability, hit = told
    space.scores(x, scores)  # afresh: with late feedback, the scores that act saw are stale
    return True, rule.learn(space, x, scores, Choice(played, greedy, probability), hit, random)


@jit
def learn_label(
    rule: Any, space: Any, scores: Any, random: Random, additions: int, x: Row, y: int
) -> tuple[bool, float]:
    if not space.has_room(additions, x):
        return False, 0.0
    space.scores(x, scores)
    return True, rule.learn_label(space, x, scores, y, random)


@jit
def play(
    explorer: Any,
    bandit: Any,
    supervised: Any,
    space: Any,
    scores: Any,
    random: Random,
    additions: int,
    rows: Rows,
    truth: Ints,
    record: Record,
    start: int,
) -> int:
    """Play from round ``start`` on, and return the first round that was not played.

    The rule comes as ``bandit`` or as ``supervised``. The other is None, so Numba drops its branch.
    """
    for t in range(start, len(truth)):
        due = t - record.delay  # the round whose feedback arrives at the end of this one
        x = rows.row(t)
        earlier = rows.row(max(due, 0)) if record.delay else x
        if not space.has_room(additions, earlier):
            return t
        space.scores(x, scores)
        choice = explorer.choose(space, x, scores, random)
        made = Choice(int(choice.played), int(choice.greedy), float(choice.probability))
        record.greedy[t] = made.greedy
        if record.delay:
            record.probability[t] = made.probability
        if due >= 0 and not record.lost[due]:
            y = truth[due]
            if record.delay:
                made = record.choice(due)
                space.scores(earlier, scores)
            if bandit is not None:
                hit = record.bit(due, made.played, y)
                record.loss[due] = bandit.learn(space, earlier, scores, made, hit, random)
            if supervised is not None:
                record.loss[due] = supervised.learn_label(space, earlier, scores, y, random)
        record.prototypes[t], record.played[t] = space.size(), choice.played
    return len(truth)
