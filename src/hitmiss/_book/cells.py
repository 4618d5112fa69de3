"""Turn a notebook's plain conventions into the book's boxes and folds.

The sources hold no directives, so they read well in JupyterLab. A Markdown cell that opens with
a bold heading such as ``**Theorem 4.3.**`` becomes a box of that kind.
"""

import ast
import re
from typing import Any

STATEMENTS = ("Definition", "Theorem", "Lemma", "Corollary", "Proposition")
_BOXES = dict.fromkeys(STATEMENTS, "statement") | {
    "Objectives": "objectives",
    "Proof": "proof",
    "Erratum": "erratum",
    "Exercise": "exercise",
    "Solution": "solution dropdown",
    "Setup": "solution dropdown",
}
_HEADING = re.compile(rf"\*\*(({'|'.join(_BOXES)})\b.*?)\.?\*\*\s*(.*)", re.DOTALL)
_LONG_PROOF = 900  # characters


def box_kind(cell: Any) -> str | None:
    """The word that opens a boxed Markdown cell, such as ``"Theorem"``."""
    match = _HEADING.match(cell.source) if cell.cell_type == "markdown" else None
    return match[2] if match else None


def prepare_for_page(notebook: Any, printed: bool) -> None:
    """On a ``printed`` page a folded cell would be lost, so solutions stay open there."""
    for cell in notebook.cells:
        stays_open = printed and "solution" in cell.metadata.get("tags", ())
        if box_kind(cell):
            cell.source = _boxed(cell.source)
        elif cell.cell_type == "code" and not stays_open:
            _fold(cell)


def _boxed(text: str) -> str:
    heading, kind, body = _HEADING.findall(text)[0]
    style = _BOXES[kind] + (" dropdown" if kind == "Proof" and len(body) > _LONG_PROOF else "")
    number = re.match(r"\w+ (\d+)\.(\d+)", heading)
    anchor = f"({kind.lower()}-{number[1]}-{number[2]})=\n" if number else ""
    return f"{anchor}`````{{admonition}} {heading}\n:class: {style}\n\n{body}\n`````"


def _fold(cell: Any) -> None:
    tags = cell.metadata.setdefault("tags", [])
    if "solution" in tags:
        tags.append("hide-cell")
        _prompt(cell, "the solution's code")
    elif "begin(globals())" in cell.source:
        tags.append("hide-input")
        _prompt(cell, "the imports")
    # A claim's report repeats its criterion, as prose.
    elif "prose" in tags or _every_statement(cell.source, r"(say|source|\w+ = (\{\w+: )?Claim)\("):
        tags.append("remove-input")
    elif not {"check", "stub", "parameters"} & set(tags) and re.search(
        r"^(show|table)\(|^\w+\.report\(|\bClaim\(", cell.source, re.MULTILINE
    ):
        tags.append("hide-input")
        _prompt(cell, "the code")


def _prompt(cell: Any, what: str) -> None:
    cell.metadata["mystnb"] = {
        "code_prompt_show": f"Show {what}",
        "code_prompt_hide": f"Hide {what}",
    }


def _every_statement(code: str, pattern: str) -> bool:
    try:
        return all(re.match(pattern, ast.unparse(node)) for node in ast.parse(code).body)
    except SyntaxError:
        return False
