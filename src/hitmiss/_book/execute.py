"""Run notebooks through papermill, skipping those whose inputs have not changed."""

import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from joblib import cpu_count
from tqdm import tqdm

from hitmiss._book import CommandError
from hitmiss._book.scorecard import versions
from hitmiss._files import PACKAGE, READ_LOG, checksums, replacing, unchanged

# BLAS threads spin while they wait, which on shared cores slows a solver several times over.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
_KERNEL = {"TQDM_DISABLE": "1", "PYTHONSTARTUP": str(PACKAGE / "_book/templates/kernel_start.py")}
# Saving before and after every cell would cost a second or two for each chapter.
_PAPERMILL = ("-m", "papermill", "--no-progress-bar", "--no-request-save-on-cell-execute")
# Roughly how many ordinary chapters each of these is worth, for judging the time left.
_COSTS = {"auto_learner": 4, "bandit_boosting": 4, "boosting_data": 4}
_METER: Any = {"bar_format": "{percentage:3.0f}% |{bar:20}| {remaining} left", "ascii": " #"}


def execute_all(notebooks: Mapping[str, Any], root: Path, folder: Path, quick: bool) -> None:
    """Leave each notebook, executed, in ``folder``; raise `CommandError` if any failed."""
    folder.mkdir(parents=True, exist_ok=True)
    build = _Build(notebooks, root, folder, quick)
    # Neighbours compile the same learners, so two lanes start from opposite ends: one goes back
    # through the boosters and one on to AutoLearner. They meet among the cheap chapters.
    names = list(build.waiting)
    cut = names.index("bandit_boosting") + 1 if "bandit_boosting" in names else 0
    names = names[cut:] + names[:cut]
    # Sweeps already fill the cores; a second notebook uses those left idle by imports and plots.
    with ThreadPoolExecutor(min(2, cpu_count())) as pool:
        try:
            list(pool.map(build.lane, (names, reversed(names))))
        finally:
            build.interrupt()
    if build.failures:
        raise CommandError("\n".join(build.failures))


class _Build:
    def __init__(self, notebooks: Mapping[str, Any], root: Path, folder: Path, quick: bool) -> None:
        files = [file for file in PACKAGE.rglob("*.*") if file.suffix != ".pyc"]
        library = [file for file in files if not file.is_relative_to(PACKAGE / "_bundled")]
        data = [file for file in (root / "data").iterdir() if file.suffix in (".gz", ".npz")]
        self.shared = [versions(), list(checksums(sorted(library + data)).values())]
        self.folder, self.began = folder, time.perf_counter()
        self.processes: list[subprocess.Popen[bytes]] = []
        self.failures: list[str] = []
        self.environment = os.environ | _ONE_THREAD | _KERNEL
        if quick:  # starting workers would take longer than a quick sweep
            self.environment["LOKY_MAX_CPU_COUNT"] = "1"
        self.waiting = {name: nb for name, nb in notebooks.items() if self._is_stale(name, nb)}
        self.done, self.total = 0, sum(_COSTS.get(name, 1) for name in self.waiting)

    def _key(self, notebook: Any) -> str:
        cells = [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]
        return hashlib.sha256(json.dumps([self.shared, cells], sort_keys=True).encode()).hexdigest()

    def _is_stale(self, name: str, notebook: Any) -> bool:
        # A reader's notebook need not declare what it reads, so it always runs.
        if "own_file" not in notebook.metadata and (self.folder / f"{name}.ipynb").exists():
            with suppress(OSError, ValueError):
                stamp = json.loads((self.folder / f".{name}.json").read_text(encoding="utf-8"))
                if stamp["key"] == self._key(notebook) and unchanged(stamp["files"]):
                    print(f"{name}: unchanged", flush=True)
                    return False
        return True

    def lane(self, names: Iterable[str]) -> None:
        """Run those that the other lane has not taken, and after each say how much time is left."""
        for name in names:
            if notebook := self.waiting.pop(name, None):
                began = time.perf_counter()
                outcome, now = self._update(name, notebook), time.perf_counter()
                self.done += _COSTS.get(name, 1)
                meter = tqdm.format_meter(self.done, self.total, now - self.began, **_METER)
                print(f"{meter}  {name}: {outcome} {now - began:.0f} s", flush=True)

    def _update(self, name: str, notebook: Any) -> str:
        """Replace a notebook's last good output, or else note what went wrong."""
        output, stamp = self.folder / f"{name}.ipynb", self.folder / f".{name}.json"
        partial = output.with_suffix(".partial.ipynb")
        partial.unlink(missing_ok=True)
        try:
            files = self._run(notebook, partial)
        except CommandError as cause:
            kept = f"\nIts partial output is in {partial}" if partial.exists() else ""
            self.failures.append(f"{name} failed: {cause}{kept}")
            return "failed after"
        executed = nbformat.read(partial, as_version=4)
        # The notebook is published for download, and these fields name folders of this machine.
        executed.metadata.pop("papermill", None)
        stamp.unlink(missing_ok=True)
        with replacing(stamp) as new_stamp, replacing(output) as new_output:
            nbformat.write(executed, new_output)
            inputs = {"key": self._key(notebook), "files": checksums(files)}
            new_stamp.write_text(json.dumps(inputs))
        partial.unlink()
        return "ran in"

    def _run(self, notebook: Any, output: Path) -> set[str]:
        """Run papermill, and return the files that the notebook read."""
        with tempfile.TemporaryDirectory(prefix="hitmiss-") as scratch:
            source, log, reads = (Path(scratch, name) for name in ("in.ipynb", "log", "reads"))
            environment = self.environment | {READ_LOG: str(reads)}
            if own_file := notebook.metadata.pop("own_file", None):
                folders = os.path.dirname(own_file), environment.get("PYTHONPATH")
                environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
            nbformat.write(notebook, source)
            reads.touch()
            command = [sys.executable, *_PAPERMILL, str(source), str(output)]
            with log.open("wb") as file:  # idle workers would hold a pipe open
                streams: Any = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
                process = subprocess.Popen(command, env=environment, **streams)
            self.processes.append(process)
            if process.wait() != 0:
                raise CommandError(_cause(output, log))
            return set(reads.read_text(encoding="utf-8").splitlines())

    def interrupt(self) -> None:
        """Stop the notebooks that are still running; a finished process ignores this."""
        self.waiting.clear()
        for process in self.processes:
            process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


def _cause(output: Path, log: Path) -> str:
    for cell in nbformat.read(output, as_version=4).cells if output.exists() else ():
        for shown in cell.get("outputs", ()):
            if shown.output_type == "error":
                return f"cell {cell.execution_count}: {shown.ename}: {shown.evalue}"
    return "\n".join(log.read_text(errors="replace").strip().splitlines()[-5:])
