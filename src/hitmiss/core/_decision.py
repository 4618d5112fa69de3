"""What a learner did in a round: in the user's labels, and in positions for compiled code."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from hitmiss.core._checks import explained
from hitmiss.core._values import MALFORMED, Decoder, Encoder


class Choice(NamedTuple):
    """A `Decision` as rules see it, with the classes numbered from 0."""

    played: int
    greedy: int
    probability: float


@dataclass(frozen=True, slots=True)
class Decision:
    """What a learner did in one round. Hand it back to ``learn`` with the feedback.

    Attributes:
        label: The label played.
        greedy: The label that the learner believed in, exploration aside.
        probability: The chance of playing ``label``, given ``greedy`` and how any ties broke.
        context: Anything else that the learner needs from that moment; opaque and JSON-able.
    """

    label: Any
    greedy: Any
    probability: float = 1.0
    context: Any = None

    def to_json(self) -> str:
        """Strict JSON to keep until the feedback comes. Labels keep their types.

        >>> import hitmiss as hm
        >>> text = hm.Decision(("red", 2), greedy="cat", probability=0.05).to_json()
        >>> text
        '{"label": {"tuple": ["red", 2]}, "greedy": "cat", "probability": 0.05, "context": null}'
        >>> hm.Decision.from_json(text).label
        ('red', 2)
        """
        encode = Encoder().encode
        return json.dumps({name: encode(getattr(self, name)) for name in self.__match_args__})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The decision that `to_json` wrote."""
        with explained("this is not what Decision.to_json wrote", *MALFORMED):
            fields, decode = json.loads(text), Decoder().decode
            return cls(**{name: decode(fields[name]) for name in cls.__match_args__})
