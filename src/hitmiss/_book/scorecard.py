"""Collect the claims that executed notebooks judged into one page of Markdown."""

import platform
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

from hitmiss._book.outputs import outputs
from hitmiss._book.parameters import declarations
from hitmiss._book.plan import parameters_cell

CLAIM_KEY = "hitmiss_claim"
_CRITERION = "- {statement}\n  - {criterion}"
VERDICTS = ("reproduced", "partly", "not reproduced", "inconclusive", "not testable here")
_PACKAGES = (
    "hitmiss numpy scipy numba pandas scikit-learn matplotlib seaborn papermill jupyter-book"
)


def versions() -> dict[str, str]:
    return {"Python": platform.python_version()} | {
        name: version(name) for name in _PACKAGES.split()
    }


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def claims(notebook: Any) -> list[dict[str, str]]:
    return [o.metadata[CLAIM_KEY] for o in outputs(notebook.cells) if CLAIM_KEY in o.metadata]


def anchor(claim: Mapping[str, str]) -> str:
    return "claim-" + re.sub(r"[\W_]+", "-", claim["name"].lower())


def title(notebook: Any) -> str:
    return notebook.cells[0].source.splitlines()[0].removeprefix("# ")


def tally(chapters: Mapping[str, Any]) -> str:
    verdicts = [claim["verdict"] for notebook in chapters.values() for claim in claims(notebook)]
    counts = ", ".join(f"**{verdicts.count(verdict)} {verdict}**" for verdict in VERDICTS)
    return f"This build judged {len(verdicts)} claims: {counts}."


def scorecard(chapters: Mapping[str, Any]) -> str:
    """The page's generated part, from executed notebooks by their path in the book."""
    judged = {path: claims(notebook) for path, notebook in chapters.items()}
    everything = [claim for entries in judged.values() for claim in entries]
    if twice := [name for name, n in Counter(map(anchor, everything)).items() if n > 1]:
        raise ValueError(f"the claim {twice[0]!r} is reported more than once")
    parts = [tally(chapters)]
    for path, entries in judged.items():
        if entries:
            rows = [_row(path, claim) for claim in entries]
            parts += [
                f"## {title(chapters[path])}",
                markdown_table(["Claim", "Published", "Ours", "Verdict"], rows),
                ":::{admonition} Criteria\n:class: dropdown",
                "\n".join(map(_CRITERION.format_map, entries)),
                ":::",
            ]
    settings = [(f"[{title(nb)}](../{path}.ipynb)", _settings(nb)) for path, nb in chapters.items()]
    parts += [
        "## This run",
        "Versions: " + ", ".join(f"{name} {number}" for name, number in versions().items()) + ".",
        "Where `seeds` is $n$, the runs use the seeds $0, \\dots, n-1$.",
        markdown_table(["Chapter", "Parameters"], settings),
    ]
    return "\n\n".join(parts)


def _row(path: str, claim: Mapping[str, str]) -> list[str]:
    style = claim["verdict"].replace(" ", "-")
    return [
        f"{claim['statement']} ({claim['source']})",
        claim["paper"],
        f"{claim['ours']} [See the evidence.](../{path}.ipynb#{anchor(claim)}){{.evidence}}",
        f"[{claim['verdict']}]{{.verdict .{style}}}",
    ]


def _settings(notebook: Any) -> str:
    declared = declarations(parameters_cell(notebook).source)
    return ", ".join(f"`{p.name}={p.default}`" for p in declared.values())
