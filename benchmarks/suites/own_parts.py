"""A reader's rule, explorer, kernel and index, each against the library's own."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import hitmiss as hm
from benchmarks.harness import Results, Target, cpu_seconds
from benchmarks.streams import rcv1_shaped
from hitmiss.classify.bpa import BPARule
from hitmiss.spaces.kernels import decay

TURNS = 7


class Pasted(hm.Rule):
    C: float = math.inf

    def learn(self, space: Any, x: Any, scores: Any, choice: Any, hit: Any, random: Any) -> float:
        sign = 1.0 if hit else -1.0
        loss = max(0.0, 1.0 - sign * scores[choice.played])
        if loss > 0.0:
            stiffness = space.squared_norm(x) + 0.5 / self.C
            if stiffness > 0.0:
                space.add(choice.played, sign * loss / stiffness, x)
        return loss


class Uniform(hm.Explorer):
    def choose(self, space: Any, x: Any, scores: Any, random: Any) -> hm.Choice:
        greedy, K = random.argmax(scores), len(scores)
        played = random.below(K) if random.uniform() < 0.1 else greedy
        return hm.Choice(played, greedy, 0.9 * (played == greedy) + 0.1 / K)


class Exponential(hm.Kernel):
    def of_distance(self, squared_distance: float) -> float:
        return decay(math.sqrt(squared_distance) * 0.1)


class Hoeffding(hm.Index):
    def value(self, mean: float, n: float, t: float) -> float:
        return mean + math.sqrt(3.0 * math.log(t) / (2.0 * n))


def versus(name: str, rounds: int, play: Callable[[Any], Any], own: Any, ours: Any) -> Target:
    # They take turns, so that a busy spell slows both. The first turn compiles.
    turns = [[cpu_seconds(partial(play, make)) for make in (own, ours)] for _ in range(TURNS)]
    return Target(name, "rounds/s", *(rounds / np.min(turns, axis=0)).tolist(), "built in", 0.5)


def classify(name: str, data: hm.Dataset, own: Any, **settings: Any) -> Target:
    def play(make: Any) -> None:
        hm.simulate(make(data.classes, seed=0), data.X, data.y, progress=False)

    return versus(f"{name}, {data.name}", len(data), play, own, partial(hm.BPA, **settings))


def run() -> Results:
    digits, text = (
        hm.load_dataset("pendigits_all").shuffled(0),
        hm.load_dataset("r52").shuffled(0, 1500),
    )
    rule, arms = partial(hm.Classifier, rule=Pasted()), hm.BernoulliArms(np.linspace(0.1, 0.9, 10))
    wide, narrow = hm.Laplacian(10), hm.Laplacian(1)

    def pull(make: Any) -> None:
        hm.simulate_arms(make(10, seed=0), arms, 10**6, seed=0, checkpoints=1, progress=False)

    explorer = partial(hm.Classifier, rule=BPARule(), explorer=Uniform())
    return Results(
        [
            classify("A linear rule", digits, rule),
            classify("A linear rule", rcv1_shaped(), rule),
            classify("A kernel rule", digits, partial(rule, kernel=wide), kernel=wide),
            classify("A kernel rule", text, partial(rule, kernel=narrow), kernel=narrow),
            classify("An explorer", digits, explorer),
            classify("A kernel", digits, partial(hm.BPA, kernel=Exponential()), kernel=wide),
            versus("An index", 10**6, pull, partial(hm.IndexPolicy, index=Hoeffding()), hm.UCB),
        ]
    )
