"""Runs on a Dask cluster that someone else has started."""

import uuid
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from typing import Any

from hitmiss.experiments._shipping import library, run_packed
from hitmiss.experiments._store import Outcome


def run_on_cluster(
    cluster: Any, function: bytes, jobs: Mapping[int, bytes]
) -> Iterator[tuple[int, Outcome]]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise ImportError(
            'a cluster needs the dask extra; in a checkout, pip install ".[dask]"'
        ) from None
    with ExitStack() as stack:
        client = cluster
        if not isinstance(cluster, Client):
            try:
                client = stack.enter_context(Client(cluster, set_as_default=False))
            except OSError as error:
                raise ConnectionError(f"no Dask scheduler answers at {cluster}: {error}") from None
        if not client.nthreads():
            warnings.warn("the cluster has no workers yet; waiting for one", stacklevel=2)
        name = uuid.uuid4().hex
        with warnings.catch_warnings():
            # As a task, the data stays with the scheduler. Scattered, it would die with a worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = client.submit(bytes, function, key=f"hitmiss-data-{name}")
        futures = [
            client.submit(run_packed, n, shared, job, library(), key=f"hitmiss-run-{name}-{n}")
            for n, job in jobs.items()
        ]
        try:
            for future in as_completed(futures, loop=client.loop):
                yield future.result()
        finally:
            if client.status == "running":
                client.cancel([shared, *futures])
