"""Python values as strict JSON. One that JSON lacks becomes an object with one key, its tag."""

import datetime
import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from typing import Any
from uuid import UUID

import numpy as np

from hitmiss._native.lazy import pd
from hitmiss._native.parts import Part

# What decoding can raise when it is given JSON that encoding did not write.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


_sorted = partial(sorted, key=repr)


def _by_fields(kind: Any, *names: str) -> Any:
    """The form of a type whose constructor takes these attributes, in order."""
    return kind, lambda value: [getattr(value, name) for name in names], lambda parts: kind(*parts)


# tag: the type, how to take a value apart, and how to put it together again
_FORMS: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "float": (float, repr, float),
    "tuple": (tuple, list, tuple),
    "dict": (dict, lambda value: [list(item) for item in value.items()], dict),
    "set": (set, _sorted, set),
    "frozenset": (frozenset, _sorted, frozenset),
    "range": _by_fields(range, "start", "stop", "step"),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "complex": _by_fields(complex, "real", "imag"),
    "decimal": (Decimal, str, Decimal),
    "fraction": _by_fields(Fraction, "numerator", "denominator"),
    "uuid": (UUID, str, UUID),
    "date": (datetime.date, str, datetime.date.fromisoformat),
    "time": (datetime.time, str, datetime.time.fromisoformat),
    "datetime": (datetime.datetime, str, datetime.datetime.fromisoformat),
    "timedelta": _by_fields(datetime.timedelta, "days", "seconds", "microseconds"),
}
_TAGS = {kind: tag for tag, (kind, _, _) in _FORMS.items()}
_PANDAS_TAGS = ("timestamp", "duration", "period", "interval", "na", "nat")


@cache
def _add_pandas_forms() -> None:
    forms: Any = {
        "timestamp": (pd.Timestamp, pd.Timestamp.isoformat, pd.Timestamp),
        "duration": (pd.Timedelta, pd.Timedelta.isoformat, pd.Timedelta),
        "period": (pd.Period, lambda value: [str(value), value.freqstr], lambda p: pd.Period(*p)),
        "interval": _by_fields(pd.Interval, "left", "right", "closed"),
        "na": (type(pd.NA), lambda value: None, lambda parts: pd.NA),
        "nat": (type(pd.NaT), lambda value: None, lambda parts: pd.NaT),
    }
    _FORMS.update(forms)
    _TAGS.update({kind: tag for tag, (kind, _, _) in forms.items()})


class Encoder:
    def encode(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int, str) or (kind is float and math.isfinite(value)):
            return value
        if kind is list:
            return [self.encode(item) for item in value]
        if kind.__module__.startswith("pandas"):
            _add_pandas_forms()
        if tag := _TAGS.get(kind):
            return {tag: self.encode(_FORMS[tag][1](value))}
        if isinstance(value, np.character):
            return self.encode(value.item())
        if isinstance(value, np.datetime64 | np.timedelta64):
            return {"scalar": [value.dtype.name, int(value.astype(np.int64))]}
        if isinstance(value, np.number | np.bool_) and not isinstance(value.item(), np.generic):
            return {"scalar": [value.dtype.name, self.encode(value.item())]}
        return self.other(value)

    def other(self, value: Any) -> Any:
        if isinstance(value, Part):
            raise TypeError(f"{type(value).__name__} is a class of your own; use pickle for those")
        raise TypeError(
            f"{value!r:.60} is of type {type(value).__name__}, which cannot be stored without "
            "pickle. Labels can be numbers, text, dates and tuples of them; for an Enum, use its "
            "names or values"
        )


class Decoder:
    def decode(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self.decode(item) for item in node]
        if not isinstance(node, dict):
            return node
        ((tag, body),) = node.items()
        if tag in _PANDAS_TAGS:
            _add_pandas_forms()
        if tag in _FORMS:
            return _FORMS[tag][2](self.decode(body))
        if tag == "scalar" and np.dtype(body[0]).kind in "biufcmM":
            return np.array(self.decode(body[1])).astype(body[0])[()]
        return self.other(tag, body)

    def other(self, tag: str, body: Any) -> Any:
        raise ValueError(f"unknown tag {tag!r}")
