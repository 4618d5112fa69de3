"""Decide which notebooks run with which parameters, refusing a mistake before anything runs."""

import copy
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat
import yaml

from hitmiss._book.parameters import Parameter, declarations, with_values
from hitmiss.core._checks import one_of


def parts(root: Path) -> dict[str, list[str]]:
    """The notebooks of each part of the book, as ``notebooks/name``, by the part's caption."""
    contents = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
    found: dict[str, list[str]] = {}
    for part in contents.get("parts", [contents]):
        for chapter in part["chapters"]:
            if chapter.get("file", "").startswith("notebooks/"):
                found.setdefault(part.get("caption", "Chapters"), []).append(chapter["file"])
    return found


def chapter_files(root: Path) -> list[str]:
    return [file for files in parts(root).values() for file in files]


def parameters_cell(notebook: Any) -> Any:
    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", ()):
            return cell
    return nbformat.v4.new_code_cell()


def plan(root: Path, names: Sequence[str], given: Mapping[str, str], quick: bool) -> dict[str, Any]:
    """The named notebooks (by default the book's), each with its parameters written in.

    A parameter goes to every chosen notebook that declares it.
    """
    chapters = [Path(file).name for file in chapter_files(root)]
    present = sorted(path.stem for path in (root / "notebooks").glob("*.ipynb"))
    available = list(dict.fromkeys(chapters + present))
    chosen = [
        one_of("notebook", Path(name).name.removesuffix(".ipynb"), available) for name in names
    ]
    notebooks = {
        name: nbformat.read(root / "notebooks" / f"{name}.ipynb", as_version=4)
        for name in chosen or chapters
    }
    declared = {name: declarations(parameters_cell(nb).source) for name, nb in notebooks.items()}
    for parameter in given:
        one_of("parameter", parameter, sorted(set().union(*declared.values())))
    return {
        name: _parameterised(name, notebook, declared[name], given, quick)
        for name, notebook in notebooks.items()
    }


def _parameterised(
    name: str,
    notebook: Any,
    declared: Mapping[str, Parameter],
    given: Mapping[str, str],
    quick: bool,
) -> Any:
    settings = notebook.metadata.get("hitmiss", {})
    asked = dict(settings.get("quick", {})) if quick else {}
    asked |= {key: value for key, value in given.items() if key in declared}
    try:
        values = {
            key: declared[one_of("parameter", key, declared)].coerce(value)
            for key, value in asked.items()
        }
        for key, choices in settings.get("choices", {}).items():
            value = values.get(key, [])
            for item in value if isinstance(value, list) else [value]:
                if not (item.startswith("openml:") and "openml:" in choices):
                    one_of(key, item, choices)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    notebook = copy.deepcopy(notebook)
    cell = parameters_cell(notebook)
    cell.source = with_values(cell.source, values)
    return notebook
