"""What every algorithm is written in terms of: learners, rules, rows and random numbers.

Only the names in ``__all__`` are public. The others are here for the library's own algorithms.
"""

from hitmiss._native.compiler import jit, jitable
from hitmiss.core._checks import explained, flag, number, one_of, require, whole_number
from hitmiss.core._decision import Choice, Decision
from hitmiss.core._labels import class_tuple, encode, factorize, label_array
from hitmiss.core._learner import BanditLearner, Learner, RewardLearner, SupervisedLearner
from hitmiss.core._memory import appended, check_memory, enlarged
from hitmiss.core._model import Model, check_settings, setting
from hitmiss.core._plain import PlainLearner
from hitmiss.core._random import PythonRandom, Random, draw, next_uniform, seeded
from hitmiss.core._rows import LARGEST_VALUE, Matrix, Row, as_numbers
from hitmiss.core._rule import Explorer, Rule
from hitmiss.core._schema import Schema, as_pandas
from hitmiss.core._simulate import Interrupted, python_examples, simulate
from hitmiss.core._text import printable
from hitmiss.core._trace import Checkpoints, Trace
from hitmiss.core._types import Flags, Floats, Indices, Ints, Scratch

__all__ = [
    "Choice",
    "Decision",
    "Explorer",
    "Flags",
    "Floats",
    "Indices",
    "Interrupted",
    "Ints",
    "Learner",
    "PlainLearner",
    "Random",
    "Row",
    "Rule",
    "Scratch",
    "Trace",
    "simulate",
]
