"""Pool shots without a scene: exact, and many at once.

x runs across the table and y along it, in meters from a corner.
"""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _values
from .errors import InputError

__all__ = ["CUSHION", "POCKET", "POCKETS", "Result", "simulate"]

POCKETS = ("lb", "lc", "lt", "rt", "rc", "rb")
"""Left or right, and bottom, center or top."""

CUSHION = -1
POCKET = -2

_CONTACT = np.dtype(
    [
        ("shot", "i8"),
        ("time", "f8"),
        ("ball", "i4"),
        ("other", "i4"),
        ("x", "f8"),
        ("y", "f8"),
        ("speed", "f8"),
    ]
)


@dataclass(frozen=True, eq=False)
class Result:
    """How a batch of shots ended."""

    positions: NDArray[np.float64]
    """(shots, balls, 2): where each ball stopped or dropped."""
    pockets: NDArray[np.int8]
    """(shots, balls): the index in `POCKETS` of the pocket that each is in, or -1."""
    complete: NDArray[np.bool_]
    """(shots,): false where the balls were stopped after 200,000 events."""
    contacts: NDArray[np.void]
    """If asked for: `shot`, `time`, `ball`, `other` (a ball, `CUSHION` or `POCKET`), `x`, `y`, `speed`."""

    @property
    def pocketed(self) -> NDArray[np.bool_]:
        """(shots, balls)"""
        return self.pockets >= 0


def simulate(
    positions: ArrayLike,
    strikes: ArrayLike,
    preset: str = "wpa-9ft",
    threads: int | None = None,
    *,
    contacts: bool = False,
) -> Result:
    """Plays each strike until the balls stop, on every core unless `threads` says.

    `positions` is (shots, balls, 2) with the cue ball first, or (balls, 2) for the same layout in all. A
    ball in a pocket or at NaN is off the table and stays off, so a result's positions can be played again.
    `strikes` is (shots, 5): the stick's speed, its direction in degrees from +x, the tip's side and vertical
    offsets as shares of the radius, and the elevation in degrees.
    """
    threads = os.cpu_count() or 1 if threads is None else _values.whole("threads", threads)
    return _result(_play(*_batch(positions, strikes), 0, preset, threads, contacts))


def _batch(positions: ArrayLike, strikes: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    layouts, strikes = (
        _values.numbers("positions", positions, float),
        _values.rows("strikes", strikes, 5, float),
    )
    if layouts.ndim == 2:
        layouts = np.tile(layouts, (len(strikes), 1, 1))
    if layouts.ndim != 3 or layouts.shape[::2] != (len(strikes), 2) or layouts.shape[1] == 0:
        shape = np.shape(positions)
        raise InputError(f"`positions` has the shape {shape}; give ({len(strikes)}, balls, 2) or (balls, 2)")
    return layouts, strikes


def _play(
    layouts: NDArray[Any], strikes: NDArray[Any], first: int, preset: str, threads: int, contacts: bool
) -> dict[str, NDArray[Any]]:
    arrays = _native.play_shots(layouts.reshape(-1, 2), strikes, first, preset, threads, contacts)
    arrays["positions"] = arrays["positions"].reshape(layouts.shape)
    arrays["pockets"] = arrays["pockets"].reshape(layouts.shape[:2])
    return arrays


def _result(arrays: dict[str, NDArray[Any]]) -> Result:
    contacts = np.empty(len(arrays["contacts"]), _CONTACT)
    for name, column in zip(_CONTACT.names or (), arrays["contacts"].T, strict=True):
        contacts[name] = column
    return Result(arrays["positions"], arrays["pockets"], arrays["complete"], contacts)
