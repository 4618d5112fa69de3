"""The arguments of the commands that execute notebooks."""

import argparse
import importlib.util
from pathlib import Path
from typing import Any

from hitmiss._book.errors import CommandError


def add_commands(commands: Any) -> None:
    reproduce = commands.add_parser("reproduce", help="execute notebooks through papermill")
    reproduce.add_argument(
        "notebooks", nargs="*", metavar="NOTEBOOK", help="by name; the default is every chapter"
    )
    add_build_options(reproduce)
    reproduce.set_defaults(
        run=lambda args: book_module("commands").reproduce(
            args.notebooks, dict(args.parameters), args.quick, args.out
        )
    )
    book = commands.add_parser("book", help="execute every chapter and build the HTML book")
    add_build_options(book)
    book.add_argument("--pdf", action="store_true", help="build a PDF instead; needs TeX Live")
    book.set_defaults(
        run=lambda args: book_module("commands").book(
            dict(args.parameters), args.quick, args.out, args.pdf
        )
    )
    course = commands.add_parser("course", help="write student and instructor notebooks and slides")
    course.add_argument("--out", type=Path, metavar="DIR", required=True)
    course.add_argument(
        "--build",
        type=Path,
        metavar="DIR",
        default=Path("_build", "full"),
        help="take the figures from this build; the default is _build/full",
    )
    course.set_defaults(run=lambda args: book_module("commands").course(args.out, args.build))


def add_build_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-p",
        dest="parameters",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a parameter in each notebook that has it; separate a list's items with commas",
    )
    parser.add_argument("--quick", action="store_true", help="short streams and few seeds")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="the default is _build/full, or _build/quick"
    )


def book_module(name: str) -> Any:
    """A module of the book tooling, which is an optional part of the installation."""
    for package in ("papermill", "jupyter_book", "seaborn", "ipykernel"):
        if importlib.util.find_spec(package) is None:
            raise CommandError(
                f"this command needs {package}; install the book extra, for example with "
                'pip install ".[book]" in a checkout'
            )
    return importlib.import_module(f"hitmiss._book.{name}")
