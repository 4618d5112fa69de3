"""Replay labelled data as the hit-or-miss game, with feedback as late and faulty as asked."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from hitmiss._native.lazy import is_frame, is_sparse
from hitmiss.core._checks import flag, number, whole_number
from hitmiss.core._game import Record
from hitmiss.core._labels import encode_sets, factorize, members, plain
from hitmiss.core._learner import Learner
from hitmiss.core._model import lock_of, runs_compiled
from hitmiss.core._progress import blocks, cpu_seconds
from hitmiss.core._random import seeded
from hitmiss.core._rows import Matrix
from hitmiss.core._schema import as_pandas
from hitmiss.core._trace import WINDOW, Trace
from hitmiss.core._types import Flags, Ints

_BLOCK_ROUNDS = 8192
_BLOCK_ENTRIES = 2**19  # caps the copy made of a block that is not float64 already

# Plays rounds start to stop, and returns the CPU seconds taken.
_Player = Callable[[int, int], float]
Drift = float | tuple[float, float] | None
UNPLAYED = -1
_STREAM = 13  # of the seed; a model with the same seed draws from another


def _staged(
    truth: Ints, sets: Flags, supervised: bool, delay: int, rates: Any, drift: Drift, seed: Any
) -> tuple[Ints, Ints, Record]:
    """The truth after drift, the labels that feedback is based on, and a blank record."""
    rounds, n_classes = len(truth), sets.shape[1]
    delay = min(whole_number("delay", delay, at_least=0), rounds)
    rates = [number(name, rate, at_least=0, at_most=1) for name, rate in rates.items()]
    if supervised and len(sets):
        raise ValueError("a learner that is told the true label cannot take sets of labels")
    told, (lost, flipped) = truth, np.zeros((2, rounds), np.bool_)
    if any(rates) or drift is not None:
        # Four draws a round, so that no condition moves the rounds that another one picks.
        draws = np.random.default_rng(seeded(seed, _STREAM).state).random((rounds, 4)).T
        lost, flipped = draws[0] < rates[0], draws[1] < rates[1]
        if drift is not None:
            truth, sets = _rotated(truth, sets, _drifted(drift, draws[2]))
        told = truth
        if supervised:
            other = 1 + (draws[3] * (n_classes - 1)).astype(np.int64)
            told = (truth + flipped * other) % n_classes
    played, (greedy, prototypes) = np.full(rounds, UNPLAYED), np.zeros((2, rounds), np.int64)
    chance, loss = np.empty(rounds), np.zeros(rounds)
    return truth, told, Record(played, greedy, chance, loss, prototypes, lost, flipped, sets, delay)


def _drifted(drift: Any, draws: Any) -> Flags:
    """The rounds with the new labels: none before the span, ever more within it, all after."""
    rounds = len(draws)
    span = [
        int(rounds * number("drift, as a share of the stream,", end, at_least=0, at_most=1))
        if isinstance(end, float | np.floating)
        else whole_number("drift", end, at_least=0, at_most=rounds)
        for end in (drift if isinstance(drift, tuple) else (drift, drift))
    ]
    if len(span) != 2 or span[0] > span[1]:
        raise ValueError(f"drift must be one round, or (start, stop) in that order, not {drift}")
    return np.arange(rounds) >= span[0] + draws * (span[1] - span[0])


def _rotated(truth: Ints, label_sets: Flags, drifted: Flags) -> tuple[Ints, Flags]:
    """In the drifted rounds each class takes the name of the next, and the last of the first."""
    if len(label_sets) == 0:
        return (truth + drifted) % label_sets.shape[1], label_sets
    renamed = np.roll(label_sets, 1, axis=1)
    return truth + drifted * len(label_sets), np.concatenate([label_sets, renamed])


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped `simulate`. ``trace`` holds the rounds that the model has learnt from."""

    def __init__(self, trace: Trace) -> None:
        super().__init__(f"stopped after {len(trace):,} rounds")
        self.trace = trace


def simulate(
    model: Any,
    X: Any,
    y: Any,
    *,
    delay: int = 0,
    lost: float = 0.0,
    flipped: float = 0.0,
    drift: Drift = None,
    seed: int | None = None,
    timed: bool = False,
    progress: bool | None = None,
) -> Trace:
    """Play one round for each row, in the order given, carrying on from the model's state.

    Built-in learners run compiled. Any other object with ``act`` and ``learn`` (or
    ``learn_label``) is stepped in Python. All the data is checked before the first round.

    Args:
        X: An array, a SciPy sparse matrix, or a data frame from pandas, polars or the like.
            `AutoLearner` also takes a list of strings or of dicts.
        y: The true labels. A bandit learner is told only whether it played the right one.
            Where a row has a set of labels, any of them is a hit, and an empty set has no hit.
        delay: Feedback arrives this many rounds late. What is pending at the end is dropped.
        lost: The chance that a round's feedback never arrives.
        flipped: The chance that a hit is reported as a miss, or a miss as a hit. A supervised
            learner is told one of the other labels instead, each as likely as the next.
        drift: After this many rounds, each class takes the name of the next in ``classes``. Over
            a span ``(start, stop)`` the new names take over gradually. A float, such as 0.5, is a
            share of the stream.
        seed: Fixes which rounds are lost, flipped or drifted, whatever the model.
        timed: Measure ``trace.cost`` every 100 rounds instead of over long blocks.
        progress: Show a progress bar. By default one appears after two seconds.

    >>> import hitmiss as hm
    >>> data = hm.load_dataset("balance").shuffled(seed=0)
    >>> trace = hm.simulate(hm.BPA(data.classes, epsilon=0.0, seed=0), data.X, data.y)
    >>> len(trace), trace.played_error == trace.greedy_error
    (625, True)
    """
    timed = flag("timed", timed)
    progress = None if progress is None else flag("progress", progress)
    X = as_pandas(X)
    if isinstance(model, type) or not hasattr(model, "act"):
        raise TypeError(f"model must be a learner, with act and learn, not {model!r}")
    if not hasattr(model, "learn") and not hasattr(model, "learn_label"):
        raise TypeError(f"{type(model).__name__} has neither learn nor learn_label")
    with lock_of(model):
        built_in = runs_compiled(model, Learner, ("act", "learn", "learn_label"))
        if built_in:
            matrix, schema = model._read(X, "X")
            rounds = matrix.length
        else:
            rounds, example = python_examples(X)
        codes, distinct = factorize(y)
        if rounds != len(codes):
            raise ValueError(f"X has {rounds:,} rows, but y has {len(codes):,} labels")
        labels = _classes(model, distinct, drift)
        truth, sets = encode_sets(codes, distinct, labels)
        supervised, rates = not hasattr(model, "learn"), {"lost": lost, "flipped": flipped}
        truth, told, record = _staged(truth, sets, supervised, delay, rates, drift, seed)
        if built_in and rounds:
            model._adopt(matrix.width, schema, matrix.block(0, 1).row(0))
            if record.delay and model._context() is not None:  # only a Decision can carry it
                built_in, example = False, python_examples(X)[1]
        if built_in:
            row_length = max(1, matrix.data.size // max(1, rounds))
            largest = min(_BLOCK_ROUNDS, max(1, _BLOCK_ENTRIES // row_length))
            play = _compiled_player(model, matrix, told, record)
        else:
            largest, play = _BLOCK_ROUNDS, _python_player(model, example, labels, told, record)
        cost = np.full(rounds, np.nan)
        try:
            for start, stop in blocks(rounds, WINDOW if timed else largest, progress, fixed=timed):
                cost[start:stop] = play(start, stop) / (stop - start)
        except KeyboardInterrupt:
            done = int(np.count_nonzero(record.played != UNPLAYED))
            trace = Trace(labels, truth[:done], record.part(0, done), cost[:done])
            raise Interrupted(trace) from None
        return Trace(labels, truth, record, cost)


def _classes(model: Any, distinct: list[Any], drift: Drift) -> list[Any]:
    if hasattr(model, "classes"):
        return [plain(label) for label in model.classes]
    if drift is not None:
        raise ValueError(f"drift rotates the model's classes, and {type(model).__name__} has none")
    return list(dict.fromkeys(member for label in distinct for member in members(label)))


def _compiled_player(model: Learner, matrix: Matrix, told: Ints, record: Record) -> _Player:
    def play(start: int, stop: int) -> float:
        first = max(0, start - record.delay)  # the oldest round whose feedback is pending
        rows, part = matrix.block(first, stop), record.part(first, stop)
        # Growing the arrays and loading code come first, so that neither is timed.
        model._reserve(2 * (stop - start), 2 * len(rows.values) * (stop - start) // (stop - first))
        model._play(rows, told[:0], part)
        before = cpu_seconds()
        model._play(rows, told[first:stop], part, start - first)
        return cpu_seconds() - before

    return play


def _python_player(
    model: Any, example: Callable[[int], Any], labels: list[Any], told: Ints, record: Record
) -> _Player:
    positions = {label: k for k, label in enumerate(labels)}
    pending: deque[tuple[Any, Any, int]] = deque(maxlen=record.delay + 1)

    def position(label: Hashable) -> int:
        if label not in positions:
            positions[label] = len(labels)
            labels.append(plain(label))
        return positions[label]

    def tell(t: int, x: Any, decision: Any, played: int) -> Any:
        if hasattr(model, "learn"):
            return model.learn(x, decision, bool(record.bit(t, played, told[t])))
        return model.learn_label(x, labels[told[t]])

    def play(start: int, stop: int) -> float:
        before = cpu_seconds()
        for t in range(start, stop):
            x = example(t)
            decision = model.act(x)
            if not (hasattr(decision, "label") and hasattr(decision, "greedy")):
                raise TypeError(f"act must return a hitmiss.Decision, not {decision!r}")
            played = position(decision.label)
            pending.append((x, decision, played))
            if (due := t - record.delay) >= 0 and not record.lost[due]:
                loss = tell(due, *pending[0])
                record.loss[due] = loss if isinstance(loss, Real) else np.nan
            record.prototypes[t] = getattr(model, "n_prototypes", 0)
            record.greedy[t] = position(decision.greedy)
            record.played[t] = played
        return cpu_seconds() - before

    return play


def python_examples(X: Any) -> tuple[int, Callable[[int], Any]]:
    """The number of rows, and row t as a Series, an object, a sparse row or a vector of floats."""
    if is_frame(X):
        numeric = X.select_dtypes("number")
        if numeric.shape[1]:
            Matrix(numeric.to_numpy(np.float64, na_value=np.nan), columns=list(numeric))
        return len(X), lambda t: X.iloc[t]
    records = isinstance(X, list | tuple) and X and all(isinstance(x, str | Mapping) for x in X)
    if records or (isinstance(X, np.ndarray) and X.ndim == 1 and X.dtype == object):
        return len(X), X.__getitem__
    data = Matrix(X).data
    if is_sparse(data):
        return data.shape[0], lambda t: data[t : t + 1]
    return len(data), lambda t: data[t].astype(np.float64)
