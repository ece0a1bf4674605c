"""Spreading calls over threads or a cluster, and keeping a journal of those that are done."""

import hashlib
import json
import os
import threading
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Protocol, TypeAlias, runtime_checkable

from . import _native
from ._run import AnyPath, cancellation
from ._scene import Scene
from .errors import InputError

_HEADING = b'{"teem_journal": 1}\n'

# A function and its arguments.
Call: TypeAlias = tuple[Callable[..., Any], tuple[Any, ...]]


@runtime_checkable
class Cluster(Protocol):
    """The part of Dask's `Client` that a sweep uses."""

    def get_executor(self, **kwargs: Any) -> Executor: ...  # noqa: ANN401
    def submit(self, func: Callable[..., Any], *args: Any, **kwargs: Any) -> Any: ...  # noqa: ANN401


def fingerprint(*parts: object) -> str:
    """It changes with anything that a result depends on, the release included."""
    digest = hashlib.sha256(_native.VERSION.encode())
    for part in parts:
        if isinstance(part, Scene):
            files = part._native.files()
            part = fingerprint(part.to_toml(), *files, *files.values())
        digest.update(hashlib.sha256(part if isinstance(part, bytes) else repr(part).encode()).digest())
    return digest.hexdigest()


class Journal:
    """Results by key, which are also added to a file if there is one: a line of JSON for each."""

    def __init__(self, path: AnyPath | None) -> None:
        self.results: dict[str, Any] = {}
        self._path = None if path is None else Path(path)
        if self._path is None:
            return
        content = self._path.read_bytes() if self._path.exists() else b""
        if not content:
            self._append(_HEADING)
        elif not content.startswith(_HEADING):
            raise InputError(f"{path}: this is not the journal of a sweep; choose another name")
        for line in content.splitlines()[1:]:
            try:
                key, result = json.loads(line)
            except (TypeError, ValueError):
                # A kill cut it short, so that call is made again.
                continue
            self.results[key] = result
        if content and not content.endswith(b"\n"):
            self._append(b"\n")

    def note(self, key: str, result: object) -> None:
        self.results[key] = result
        self._append(json.dumps([key, result]).encode() + b"\n")

    def _append(self, line: bytes) -> None:
        if self._path is not None:
            with self._path.open("ab") as file:
                file.write(line)
                file.flush()
                os.fsync(file.fileno())


def spread(
    calls: Mapping[str, Call], executor: Executor | Cluster | None
) -> Generator[tuple[str, Any], None, None]:
    """Each call's key and result, as they come. Closing it cancels the rest."""
    with ExitStack() as cleanup:
        if executor is None:
            stop = threading.Event()
            threads = ThreadPoolExecutor(os.cpu_count(), initializer=cancellation.set, initargs=(stop,))
            executor = cleanup.enter_context(threads)
            cleanup.callback(stop.set)
        elif isinstance(executor, Cluster):
            calls = _with_scenes_sent_once(calls, executor)
            executor = executor.get_executor(pure=False)
        pending: dict[Future[Any], str] = {}
        cleanup.callback(lambda: [future.cancel() for future in pending])
        for key, (function, arguments) in calls.items():
            pending[executor.submit(function, *arguments)] = key
        while pending:
            # Without a timeout, Windows would not let Ctrl-C through.
            done = wait(pending, timeout=0.25, return_when=FIRST_COMPLETED).done
            for future in sorted(done, key=lambda future: future.exception() is not None):
                yield pending.pop(future), future.result()


def _with_scenes_sent_once(calls: Mapping[str, Call], cluster: Cluster) -> dict[str, Call]:
    """Each scene becomes a task's result, which unlike scattered data outlives the worker that holds it."""
    sent: dict[int, object] = {}

    def stand_in(argument: object) -> object:
        if isinstance(argument, Scene) and id(argument) not in sent:
            sent[id(argument)] = cluster.submit(Scene.copy, argument, pure=False)
        return sent.get(id(argument), argument)

    return {key: (function, tuple(map(stand_in, arguments))) for key, (function, arguments) in calls.items()}
