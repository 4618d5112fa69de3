"""The online boosters against river's AdaBoost, with 100 Hoeffding trees on each side."""

import time
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from river import ensemble, tree

import hitmiss as hm
from benchmarks.harness import Results, Target

N_TREES = 100
SHUFFLES = {"pendigits_all": 2, "segment": 5}
# One long shuffle shows what the default trees lose, and a second would slow the suite.
SHUFFLES_AT_DEFAULTS = {"pendigits_all": 1, "segment": 5}
BOOSTERS = {"Adaboost.OLM": hm.AdaboostOLM, "OnlineMBBM": hm.OnlineMBBM}
SPEED_UPS = {"Adaboost.OLM": 10, "OnlineMBBM": 1}
PEER = "river AdaBoost"
# Tuned on shuffles from 1000. Leaves count effective examples, which boosting makes few.
TREES = {
    "Pendigits (all rows)": hm.Trees(grace_period=(2, 8), tie_threshold=5, feature_share=0.2),
    "Segment": hm.Trees(grace_period=(2, 4), tie_threshold=5, feature_share=0.3),
}
# The booster with the lower error on as many shuffles from 1000. Only its error is a target.
CHOSEN = {"Pendigits (all rows)": "OnlineMBBM", "Segment": "Adaboost.OLM"}

Player = Callable[[hm.Dataset, int], Any]


def ours(booster: Any, trees: hm.Trees, data: hm.Dataset, seed: int) -> Any:
    model = booster(data.classes, n_learners=N_TREES, weak_learner=trees, seed=seed)
    return hm.simulate(model, data.X, data.y, progress=False).missed("played")


def boosters(trees: hm.Trees) -> dict[str, Player]:
    return {name: partial(ours, booster, trees) for name, booster in BOOSTERS.items()}


def theirs(data: hm.Dataset, seed: int) -> list[bool]:
    learner = tree.HoeffdingTreeClassifier(grace_period=20, delta=0.1, tau=0.5)
    model, missed = ensemble.AdaBoostClassifier(learner, n_models=N_TREES, seed=seed), []
    for row, label in zip(data.X.tolist(), data.y, strict=True):
        x = dict(enumerate(row))
        missed.append(model.predict_one(x) != label)
        model.learn_one(x, label)
    return missed


def measure(
    players: dict[str, Player], settings: str, data: hm.Dataset, shuffles: int
) -> dict[str, dict[str, Any]]:
    """The players take turns at each shuffle, so that a busy spell on the machine slows all."""
    for play in players.values():
        play(data.take(slice(3)), 0)  # compiles
    seconds, errors = dict.fromkeys(players, 0.0), dict.fromkeys(players, 0.0)
    for seed, (name, play) in product(range(shuffles), players.items()):
        stream, before = data.shuffled(seed), time.process_time()
        missed = play(stream, seed)
        seconds[name] += time.process_time() - before
        errors[name] += float(np.mean(missed[-len(data) // 5 :]))
    return {
        name: {
            "data": data.name,
            "learner": name,
            "settings": settings,
            "shuffles": shuffles,
            "examples_a_second": shuffles * len(data) / seconds[name],
            "final_error": 100 * errors[name] / shuffles,
        }
        for name in players
    }


def run() -> Results:
    targets, rows = [], []
    for dataset, shuffles in SHUFFLES.items():
        data = hm.load_dataset(dataset).scaled("standard")
        found = measure(boosters(TREES[data.name]) | {PEER: theirs}, "tuned", data, shuffles)
        for name, ratio in SPEED_UPS.items():
            rates = found[name]["examples_a_second"], found[PEER]["examples_a_second"]
            targets.append(Target(f"{name}, {data.name}", "examples/s", *rates, PEER, ratio))
        chosen = CHOSEN[data.name]
        errors = found[chosen]["final_error"], found[PEER]["final_error"]
        title = f"{chosen}, chosen beforehand, {data.name}"
        targets.append(Target(title, "% error, last fifth", *errors, PEER, slack=0.5))
        untuned = measure(boosters(hm.Trees()), "default", data, SHUFFLES_AT_DEFAULTS[dataset])
        rows += [*found.values(), *untuned.values()]
    return Results(targets, {"runs": rows})
