"""Replay labelled data as the hit-or-miss game."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import closing
from numbers import Real
from typing import Any

import numpy as np

from hitmiss._native.lazy import is_frame, is_sparse
from hitmiss.core._checks import flag
from hitmiss.core._game import Record
from hitmiss.core._labels import encode, factorize, plain
from hitmiss.core._learner import Learner
from hitmiss.core._model import lock_of, runs_compiled
from hitmiss.core._progress import blocks, cpu_seconds
from hitmiss.core._rows import Matrix
from hitmiss.core._schema import as_pandas
from hitmiss.core._trace import WINDOW, Trace
from hitmiss.core._types import Ints

_BLOCK_ROUNDS = 8192
_BLOCK_ENTRIES = 2**19  # caps the copy made of a block that is not float64 already
_UNPLAYED = -1

# Plays rounds start to stop into a record of that length, and returns the CPU seconds taken.
_Player = Callable[[int, int, Record], float]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped `simulate`. ``trace`` holds the rounds that the model has learnt from."""

    def __init__(self, trace: Trace) -> None:
        super().__init__(f"stopped after {len(trace):,} rounds")
        self.trace = trace


def simulate(
    model: Any, X: Any, y: Any, *, timed: bool = False, progress: bool | None = None
) -> Trace:
    """Play one round for each row, in the order given, carrying on from the model's state.

    Built-in learners run compiled. Any other object with ``act`` and ``learn`` (or
    ``learn_label``) is stepped in Python. All the data is checked before the first round.

    Args:
        X: An array, a SciPy sparse matrix, or a data frame from pandas, polars or the like.
            `AutoLearner` also takes a list of strings or of dicts.
        y: The true labels. A bandit learner is told only whether it played the right one.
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
    with lock_of(model):
        return _simulate(model, as_pandas(X), y, timed, progress)


def _simulate(model: Any, X: Any, y: Any, timed: bool, progress: bool | None) -> Trace:
    built_in = runs_compiled(model, Learner, ("act", "learn", "learn_label"))
    prepare = _compiled_player if built_in else _python_player
    labels, truth, largest, play = prepare(model, X, y)
    rounds = len(truth)
    record = _blank_record(rounds)
    cost = np.full(rounds, np.nan)
    schedule: Any = blocks(rounds, WINDOW if timed else largest, progress, fixed=timed)
    try:
        with closing(schedule):
            for start, stop in schedule:
                seconds = play(start, stop, _part(record, start, stop))
                cost[start:stop] = seconds / (stop - start)
    except KeyboardInterrupt:
        done = int(np.count_nonzero(record.played != _UNPLAYED))
        raise Interrupted(
            Trace(labels, truth[:done], _part(record, 0, done), cost[:done])
        ) from None
    return Trace(labels, truth, record, cost)


def _blank_record(rounds: int) -> Record:
    return Record(
        played=np.full(rounds, _UNPLAYED),
        greedy=np.empty(rounds, np.int64),
        loss=np.empty(rounds),
        prototypes=np.zeros(rounds, np.int64),
    )


def _part(record: Record, start: int, stop: int) -> Record:
    return Record._make(array[start:stop] for array in record)


def _check_lengths(rows: int, truth: Ints) -> None:
    if rows != len(truth):
        raise ValueError(f"X has {rows:,} rows, but y has {len(truth):,} labels")


def _compiled_player(model: Learner, X: Any, y: Any) -> tuple[list[Any], Ints, int, _Player]:
    matrix, schema = model._read(X, "X")
    truth = encode(y, model.classes)
    _check_lengths(matrix.length, truth)
    if matrix.length:
        model._adopt(matrix.width, schema, matrix.block(0, 1).row(0))

    def play(start: int, stop: int, record: Record) -> float:
        rows = matrix.block(start, stop)
        # Growing the arrays and loading code come first, so that neither is timed.
        model._reserve(2 * (stop - start), 2 * len(rows.values))
        model._play(rows, truth[:0], record)
        before = cpu_seconds()
        model._play(rows, truth[start:stop], record)
        return cpu_seconds() - before

    row_length = max(1, matrix.data.size // max(1, matrix.length))
    largest = min(_BLOCK_ROUNDS, max(1, _BLOCK_ENTRIES // row_length))
    return list(model.classes), truth, largest, play


def _python_player(model: Any, X: Any, y: Any) -> tuple[list[Any], Ints, int, _Player]:
    told_hit = hasattr(model, "learn")
    if isinstance(model, type) or not hasattr(model, "act"):
        raise TypeError(f"model must be a learner, with act and learn, not {model!r}")
    if not told_hit and not hasattr(model, "learn_label"):
        raise TypeError(f"{type(model).__name__} has neither learn nor learn_label")
    length, example = python_examples(X)
    if hasattr(model, "classes"):
        labels = [plain(label) for label in model.classes]
        truth = encode(y, labels)
    else:
        truth, labels = factorize(y)
    _check_lengths(length, truth)
    positions = {label: k for k, label in enumerate(labels)}

    def position(label: Hashable) -> int:
        if label not in positions:
            positions[label] = len(labels)
            labels.append(plain(label))
        return positions[label]

    def play(start: int, stop: int, record: Record) -> float:
        before = cpu_seconds()
        for i, t in enumerate(range(start, stop)):
            x = example(t)
            decision = model.act(x)
            if not (hasattr(decision, "label") and hasattr(decision, "greedy")):
                raise TypeError(f"act must return a hitmiss.Decision, not {decision!r}")
            played = position(decision.label)
            if told_hit:
                loss = model.learn(x, decision, bool(played == truth[t]))
            else:
                loss = model.learn_label(x, labels[truth[t]])
            record.loss[i] = loss if isinstance(loss, Real) else np.nan
            record.prototypes[i] = getattr(model, "n_prototypes", 0)
            record.greedy[i] = position(decision.greedy)
            record.played[i] = played
        return cpu_seconds() - before

    return labels, truth, _BLOCK_ROUNDS, play


def python_examples(X: Any) -> tuple[int, Callable[[int], Any]]:
    """The number of rows, and row t as a Series, a sparse row or a vector of floats."""
    if is_frame(X):
        numeric = X.select_dtypes("number")
        if numeric.shape[1]:
            Matrix(numeric.to_numpy(np.float64, na_value=np.nan), columns=list(numeric))
        return len(X), lambda t: X.iloc[t]
    if isinstance(X, list | tuple) and X and all(isinstance(row, str | Mapping) for row in X):
        return len(X), X.__getitem__
    data = Matrix(X).data
    if is_sparse(data):
        return data.shape[0], lambda t: data[t : t + 1]
    return len(data), lambda t: data[t].astype(np.float64)
