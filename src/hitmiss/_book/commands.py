"""``hitmiss reproduce``, ``hitmiss book`` and ``hitmiss course``."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hitmiss._book.course import write_course
from hitmiss._book.errors import CommandError
from hitmiss._book.execute import execute_all
from hitmiss._book.plan import plan
from hitmiss._book.site import build_pdf, build_site, require_latex
from hitmiss._files import project_root


def reproduce(
    names: Sequence[str], given: Mapping[str, str], quick: bool, out: Path | None
) -> None:
    root = project_root()
    notebooks = plan(root, names, given, quick)
    with _claimed(out, quick) as folder:
        execute_all(notebooks, root, folder / "notebooks", quick)
    print(f"The executed notebooks are in {folder / 'notebooks'}")


def book(given: Mapping[str, str], quick: bool, out: Path | None, pdf: bool) -> None:
    root = project_root()
    if pdf:
        require_latex()
    notebooks = plan(root, [], given, quick)
    with _claimed(out, quick) as folder:
        execute_all(notebooks, root, folder / "notebooks", quick)
        executed = [folder / "notebooks" / f"{name}.ipynb" for name in notebooks]
        page = (build_pdf if pdf else build_site)(root, executed, folder)
    print(f"The book is at {page}")


def course(out: Path, build: Path) -> None:
    unexecuted = write_course(project_root(), build / "notebooks", out)
    print(f"The course is in {out.resolve()}")
    if unexecuted:
        print(
            f"{len(unexecuted)} chapters have no results in {build}, so their slides lack "
            "figures and code listings. To add those, run `hitmiss reproduce` first."
        )


@contextmanager
def _claimed(out: Path | None, quick: bool) -> Iterator[Path]:
    """The output folder, which no other build may use meanwhile."""
    folder = (out or Path("_build", "quick" if quick else "full")).resolve()
    if folder == project_root() or (folder / "_toc.yml").exists():
        raise CommandError(f"--out {folder} would overwrite the notebooks' sources")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            yield folder
    except Timeout:
        raise CommandError(f"another build is using {folder}") from None
