"""Learners named in text, as on a command line: ``BPA`` or ``BPA(C=1, kernel=Laplacian(3))``."""

import ast
import dataclasses
import math
from collections.abc import Callable
from functools import partial
from typing import Any

from hitmiss import boosting, classify
from hitmiss.core._checks import one_of
from hitmiss.core._learner import Learner

_PUBLIC = {name: getattr(part, name) for part in (classify, boosting) for name in part.__all__}
LEARNERS = {
    name: kind
    for name, kind in _PUBLIC.items()
    if isinstance(kind, type) and issubclass(kind, Learner) and kind is not classify.Classifier
}
_SETTINGS = {name: kind for name, kind in _PUBLIC.items() if dataclasses.is_dataclass(kind)}
del _SETTINGS["Kernel"]
_WORDS = {"inf": math.inf, "true": True, "false": False, "none": None}


def learner_named(text: str) -> tuple[str, Callable[..., Any]]:
    """A tidy name, and a function of the classes and a seed. The text is parsed, never run."""
    name, bracket, rest = text.strip().partition("(")
    name = _spelt("learner", name, LEARNERS)
    try:
        call = ast.parse(f"f{bracket or '()'}{rest}", mode="eval").body
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name) or call.args:
            raise ValueError("settings need their names")
        settings = _keywords(call)
        if "seed" in settings:
            raise ValueError("each run sets the seed")
        LEARNERS[name](range(2), **settings)
    except (SyntaxError, TypeError, ValueError) as error:
        raise ValueError(
            f"learner {text!r}: {error}. Write settings as in 'BPA(C=1, kernel=Laplacian(3))'"
        ) from None
    return name + bracket + rest, partial(LEARNERS[name], **settings)


def _spelt(what: str, name: str, choices: dict[str, Any]) -> str:
    folded = "".join(filter(str.isalnum, name)).lower()
    return one_of(what, next((c for c in choices if c.lower() == folded), name), sorted(choices))


def _keywords(call: ast.Call) -> dict[str, Any]:
    return {str(keyword.arg): _value(keyword.value) for keyword in call.keywords}


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.Call):
        kind: Any = _SETTINGS[_spelt("setting", ast.unparse(node.func), _SETTINGS)]
        return kind(*map(_value, node.args), **_keywords(node))
    if isinstance(node, ast.Name):
        return _WORDS[one_of("value", node.id.lower(), _WORDS)]
    return ast.literal_eval(node)
