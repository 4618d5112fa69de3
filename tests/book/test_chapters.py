"""The conventions that the book, the commands and the teaching kit rely on, for every chapter."""

import re
import tomllib

import nbformat
import pytest

from hitmiss._book.cells import STATEMENTS, box_kind
from hitmiss._book.parameters import declarations
from hitmiss._book.plan import chapter_files, parameters_cell, plan
from hitmiss._cli import main
from hitmiss._files import project_root

ROOT = project_root()
CHAPTERS = {path.stem: nbformat.read(path, 4) for path in sorted(ROOT.glob("notebooks/*.ipynb"))}
each_chapter = pytest.mark.parametrize("name", CHAPTERS)


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", ())]


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    out = tmp_path_factory.mktemp("course")
    assert main(["course", "--out", str(out), "--build", str(out / "none")]) == 0
    return out


def test_every_notebook_is_in_the_book_and_has_valid_quick_values():
    assert {f"notebooks/{name}" for name in CHAPTERS} == set(chapter_files(ROOT))
    assert set(plan(ROOT, [], {}, quick=True)) == set(CHAPTERS)


def test_a_parameter_has_one_type_throughout_the_book():
    types = {}
    for notebook in CHAPTERS.values():
        for parameter in declarations(parameters_cell(notebook).source).values():
            types.setdefault(parameter.name, set()).add(parameter.type)
    assert {name: kinds for name, kinds in types.items() if len(kinds) > 1} == {}


@each_chapter
def test_parameters_are_typed_and_commented(name):
    cell = parameters_cell(CHAPTERS[name])
    declared = declarations(cell.source)
    assert len(declared) == len(cell.source.splitlines()) > 0
    assert all(parameter.comment for parameter in declared.values())


@each_chapter
def test_the_source_is_plain_and_has_no_outputs(name):
    assert not any(cell.get("outputs") for cell in CHAPTERS[name].cells)
    assert not re.search(r"```\{|:::|\{\w+(:\w+)?\}`", prose(CHAPTERS[name]))


@each_chapter
def test_structure(name):
    notebook = CHAPTERS[name]
    assert "?" in notebook.cells[0].source
    assert box_kind(notebook.cells[1]) == "Objectives"
    assert "Prerequisites" in notebook.cells[1].source
    headings = re.findall(r"^## (.*)", prose(notebook), re.MULTILINE)
    assert headings[-3:] == ["Take-aways", "Exercises", "Sources"]
    kinds = re.findall(r"^\*\*Exercise \d+ \((\w+)", prose(notebook), re.MULTILINE)
    assert {"derivation", "coding", "experiment"} <= set(kinds)


@each_chapter
def test_each_check_fails_on_the_stub_and_passes_on_the_solution(name, course):
    student, instructor = (
        nbformat.read(course / kind / f"{name}.ipynb", 4) for kind in ("student", "instructor")
    )
    (imports,) = [cell for cell in student.cells if "begin(globals())" in cell.source]
    setting = f"{parameters_cell(student).source}\n{imports.source}\n"
    tasks = list(zip(tagged(student, "stub"), tagged(student, "check"), strict=True))
    assert tasks
    for stub, check in tasks:
        with pytest.raises(NotImplementedError):
            exec(f"{setting}{stub.source}\n{check.source}", {})
        # An answer that runs but returns nonsense has to fail too.
        careless = stub.source.replace("raise NotImplementedError", "return 0")
        with pytest.raises((AssertionError, TypeError, ValueError, AttributeError, IndexError)):
            exec(f"{setting}{careless}\n{check.source}", {})
        earlier = instructor.cells[: [cell.id for cell in instructor.cells].index(check.id)]
        assert "solution" in earlier[-1].metadata["tags"]
        exec(f"{setting}{earlier[-1].source}\n{check.source}", {})


@each_chapter
def test_each_check_rejects_plausible_answers_even_in_the_solved_notebook(name):
    notebook = CHAPTERS[name]
    (imports,) = [cell for cell in notebook.cells if "begin(globals())" in cell.source]
    (check,) = tagged(notebook, "check")
    solution = notebook.cells[notebook.cells.index(check) - 1]
    setting = f"{parameters_cell(notebook).source}\n{imports.source}\n"
    kept = ROOT / "tests" / "book" / "wrong_answers" / f"{name}.toml"
    answers = tomllib.loads(kept.read_text(encoding="utf-8"))
    assert len(answers) >= 2
    for answer in answers.values():
        with pytest.raises(AssertionError):
            exec(f"{setting}{answer}\n{solution.source}\n{check.source}", {})
    (stub,) = tagged(notebook, "stub")
    exec(f"{setting}{stub.source}\n{solution.source}\n{check.source}", {})


@each_chapter
def test_statements_are_numbered_by_chapter(name):
    chapter = chapter_files(ROOT).index(f"notebooks/{name}") + 1
    boxes = [cell.source for cell in CHAPTERS[name].cells if box_kind(cell) in STATEMENTS]
    for position, box in enumerate(boxes, start=1):
        assert re.match(rf"\*\*\w+ {chapter}\.{position}\b", box), box[:60]


@each_chapter
def test_every_exercise_is_solved_but_not_for_students(name, course):
    cells = CHAPTERS[name].cells
    for i, cell in enumerate(cells):
        if box_kind(cell) == "Exercise":
            answer = next(c for c in cells[i + 1 :] if "stub" not in c.metadata.get("tags", ()))
            assert box_kind(answer) == "Solution" or "solution" in answer.metadata.get("tags", ())
    student = nbformat.read(course / "student" / f"{name}.ipynb", 4)
    assert "**Solution" not in prose(student)
    hidden = {cell.source for cell in tagged(CHAPTERS[name], "solution")}
    assert not hidden & {cell.source for cell in student.cells}


def test_the_kit_never_overwrites_a_lecturers_edits(course, capsys):
    edited = course / "slides" / "notes.txt"
    edited.write_text("mine")
    assert main(["course", "--out", str(course)]) == 1
    assert "remove it first" in capsys.readouterr().err
    assert edited.read_text() == "mine"
