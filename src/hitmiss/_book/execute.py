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
from pathlib import Path
from typing import Any

import nbformat
from joblib import cpu_count

from hitmiss._book.errors import CommandError
from hitmiss._book.scorecard import versions
from hitmiss._files import PACKAGE, READ_LOG, replacing

# Sweeps already fill the cores; a second notebook uses those left idle by imports and plots.
_AT_ONCE = min(2, cpu_count())
# BLAS threads spin while they wait, which on shared cores slows a solver several times over.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


def execute_all(notebooks: Mapping[str, Any], root: Path, folder: Path, quick: bool) -> None:
    """Leave each notebook, executed, in ``folder``; raise `CommandError` if any failed."""
    folder.mkdir(parents=True, exist_ok=True)
    library = [
        path
        for path in PACKAGE.rglob("*")
        if path.suffix in (".py", ".js", ".css")
        and "_bundled" not in path.relative_to(PACKAGE).parts
    ]
    data = [path for path in (root / "data").iterdir() if path.suffix in (".gz", ".npz")]
    shared = [versions(), list(_digests(sorted(library + data)).values())]
    waiting = []
    for name, notebook in notebooks.items():
        cells = [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]
        key = hashlib.sha256(json.dumps([shared, cells], sort_keys=True).encode()).hexdigest()
        if _is_current(folder / f"{name}.ipynb", key):
            print(f"{name}: unchanged", flush=True)
        else:
            waiting.append(_Run(notebook, folder / f"{name}.ipynb", key))

    environment = os.environ | _ONE_THREAD | {"TQDM_DISABLE": "1"}
    if quick:  # starting workers would take longer than a quick sweep
        environment |= {"LOKY_MAX_CPU_COUNT": "1"}
    running: list[_Run] = []
    failures = []
    try:
        while waiting or running:
            while waiting and len(running) < _AT_ONCE:
                running.append(waiting.pop(0))
                running[-1].start(environment)
            time.sleep(0.05)
            for run in [run for run in running if run.process.poll() is not None]:
                running.remove(run)
                if failure := run.finish():
                    failures.append(failure)
    finally:
        for run in running:
            run.stop()
    if failures:
        raise CommandError("\n".join(failures))


class _Run:
    """One papermill process. It writes beside the last good output, and replaces it on success."""

    def __init__(self, notebook: Any, output: Path, key: str) -> None:
        self.notebook, self.output, self.key = notebook, output, key
        self.partial = output.with_suffix(".partial.ipynb")

    def start(self, environment: Mapping[str, str]) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="hitmiss-")
        source, self.log, self.reads = (
            Path(self.scratch.name, name) for name in (self.output.name, "log", "reads")
        )
        nbformat.write(self.notebook, source)
        self.reads.touch()
        self.partial.unlink(missing_ok=True)
        self.began = time.perf_counter()
        command: list[Any] = [
            sys.executable,
            "-m",
            "papermill",
            source,
            self.partial,
            "--no-progress-bar",
        ]
        environment = {**environment, READ_LOG: str(self.reads)}
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment
            )

    def finish(self) -> str | None:
        """Keep the output, and return what went wrong if anything did."""
        with self.scratch:
            name, seconds = self.output.stem, time.perf_counter() - self.began
            if self.process.returncode != 0:
                print(f"{name}: failed after {seconds:.0f} s", flush=True)
                return f"{name} failed: {self._cause()}\nIts partial output is in {self.partial}"
            executed = nbformat.read(self.partial, as_version=4)
            files = sorted(set(self.reads.read_text(encoding="utf-8").splitlines()))
            _keep(executed, self.output, {"key": self.key, "files": _digests(map(Path, files))})
            self.partial.unlink()
            print(f"{name}: ran in {seconds:.0f} s", flush=True)
            return None

    def stop(self) -> None:
        if hasattr(self, "process"):
            self.process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
            try:
                self.process.wait(10)
            except subprocess.TimeoutExpired:
                self.process.kill()

    def _cause(self) -> str:
        if self.partial.exists():
            for cell in nbformat.read(self.partial, as_version=4).cells:
                for output in cell.get("outputs", ()):
                    if output.output_type == "error":
                        return f"cell {cell.execution_count}: {output.ename}: {output.evalue}"
        return "\n".join(self.log.read_text(errors="replace").strip().splitlines()[-5:])


def _stamp_file(output: Path) -> Path:
    return output.with_name(f".{output.stem}.json")


def _keep(executed: Any, output: Path, stamp: dict[str, Any]) -> None:
    # The notebook is published for download, and these fields name folders of the build machine.
    executed.metadata.pop("papermill", None)
    _stamp_file(output).unlink(missing_ok=True)
    with replacing(output) as scratch:
        nbformat.write(executed, scratch)
    with replacing(_stamp_file(output)) as scratch:
        scratch.write_text(json.dumps(stamp), encoding="utf-8")


def _is_current(output: Path, key: str) -> bool:
    try:
        stamp = json.loads(_stamp_file(output).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return False
    files = stamp["files"]
    return output.exists() and stamp["key"] == key and files == _digests(map(Path, files))


def _digests(paths: Iterable[Path]) -> dict[str, str | None]:
    digests: dict[str, str | None] = {}
    for path in paths:
        try:
            with path.open("rb") as file:
                digests[str(path)] = hashlib.file_digest(file, "sha256").hexdigest()
        except FileNotFoundError:
            digests[str(path)] = None
    return digests
