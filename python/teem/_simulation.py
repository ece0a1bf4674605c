"""A scene in motion."""

import json
import math
import os
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _values
from ._scene import AnyScene, Scene, prepared

# WebGPU's default limit on a texture's side.
_LONGEST_SIDE = 8192

# The columns of a table, by the array that they come from.
_COLUMNS = {
    "ids": ["id"],
    "positions": ["x", "y", "z"],
    "velocities": ["vx", "vy", "vz"],
    "radii": ["radius"],
    "ages": ["age"],
    "colors": ["red", "green", "blue"],
    "opacities": ["opacity"],
}

# What the key of an attribute's array begins with.
_ATTRIBUTE = "attributes."


class Event(NamedTuple):
    """Something that happened to one element: a `contact`, a `death` or an `arrival`."""

    kind: str
    id: int
    position: tuple[float, float, float]
    velocity: tuple[float, float, float]


def _joined(tables: list[dict[str, NDArray[Any]]]) -> dict[str, NDArray[Any]]:
    """The rows of all the tables. An attribute that one of them lacks is NaN there."""
    columns = dict.fromkeys(column for table in tables for column in table)
    blanks = [np.full(len(table["id"]), np.nan, np.float32) for table in tables]
    return {
        column: np.concatenate(
            [table.get(column, blank) for table, blank in zip(tables, blanks, strict=True)]
        )
        for column in columns
    }


class Simulation:
    """A scene in motion. `simulation[name]` is one of its systems."""

    def __init__(
        self,
        scene: AnyScene,
        *,
        backend: str = "auto",
        seed: int | None = None,
        threads: int | None = None,
        set: Mapping[str, Any] | None = None,
        record_events: bool = False,
    ) -> None:
        """`backend` is `auto`, `cpu` or `gpu`. `set` changes keys of the scene."""
        threads = None if threads is None else _values.whole("threads", threads)
        self._native = _native.Simulation(prepared(scene, set, seed)._native, backend, threads, record_events)
        self._arrays: dict[str, dict[str, NDArray[Any]]] = {}

    @property
    def steps(self) -> int:
        """How many have been taken."""
        return self._native.clock()[0]

    @property
    def time(self) -> float:
        """The time that is shown, in seconds."""
        return self._native.clock()[1]

    @property
    def scene(self) -> Scene:
        """A copy of the scene, with the changes so far."""
        return Scene._of(self._native.scene())

    @property
    def is_over(self) -> bool:
        """Whether the duration has passed or, without one, the crowds have arrived and the shots ended."""
        return self._native.is_over()

    def step(self, count: int = 1) -> None:
        """Takes this many steps. Ctrl-C stops it between two."""
        self._changing().step(_values.whole("count", count))

    def advance_to(self, time: float) -> None:
        """Goes on to `time` seconds. Between two steps, what is shown is interpolated."""
        steps = time / self.scene.dt
        if 0 <= steps < 2**32:
            self.step(max(0, math.floor(steps) - 1 - self.steps))
        self._changing().advance_to(time)

    def set(self, path: str, value: object) -> None:
        """Changes a live key, such as a collider's position, from the next step on. None removes it."""
        self._changing().apply(_values.change(path, value))

    def summary(self) -> dict[str, Any]:
        """Each system's count and measures, the warnings and the hash of the state."""
        return dict(json.loads(self._native.summary()))

    def table(self) -> dict[str, NDArray[Any]]:
        """A row for each element of every system, as columns for `pandas.DataFrame`."""
        return _joined([self[name].table() for name in self])

    def render(self, size: tuple[int, int] = (1280, 720), *, transparent: bool = False) -> NDArray[np.uint8]:
        """A picture of this width and height, as sRGB with alpha in the shape (height, width, 4)."""
        width, height = (_values.whole("size", side, 1, _LONGEST_SIDE) for side in size)
        return self._native.render((width, height), transparent).reshape(height, width, 4)

    def save_checkpoint(self, path: str | os.PathLike[str]) -> None:
        """Writes the state to a file, atomically."""
        self._native.save_checkpoint(path)

    def load_checkpoint(self, path: str | os.PathLike[str]) -> None:
        """Takes on the state of a run that began with the same scene and seed."""
        self._changing().load_checkpoint(path)

    def __getitem__(self, name: str) -> "System":
        if name not in self._native.systems():
            raise KeyError(f"the scene has no system `{name}`; it has {', '.join(self)}")
        return System(self, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._native.systems())

    def _changing(self) -> _native.Simulation:
        self._arrays = {}
        return self._native


class System:
    """One system's elements as they are now, in order of id.

    Each array is a read-only copy, which later steps leave as it is. To change the elements, assign a whole
    array: `system.positions = system.positions + 1`.
    """

    __slots__ = ("_simulation", "name")

    def __init__(self, simulation: Simulation, name: str) -> None:
        self._simulation = simulation
        self.name = name

    @property
    def ids(self) -> NDArray[np.uint64]:
        """(n,): each belongs to one element for the whole run."""
        return self._array("ids")

    @property
    def positions(self) -> NDArray[np.float64]:
        """(n, 3), in meters."""
        return self._array("positions")

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        self.set_positions(self.ids, positions)

    @property
    def velocities(self) -> NDArray[np.float32]:
        """(n, 3), in meters a second."""
        return self._array("velocities")

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        self.set_velocities(self.ids, velocities)

    @property
    def radii(self) -> NDArray[np.float32]:
        """(n,), in meters."""
        return self._array("radii")

    @radii.setter
    def radii(self, radii: ArrayLike) -> None:
        self.set("radius", self.ids, radii)

    @property
    def ages(self) -> NDArray[np.float32]:
        """(n,), in seconds."""
        return self._array("ages")

    @ages.setter
    def ages(self, ages: ArrayLike) -> None:
        self.set("age", self.ids, ages)

    @property
    def colors(self) -> NDArray[np.float32]:
        """(n, 3), in linear light."""
        return self._array("colors")

    @colors.setter
    def colors(self, colors: ArrayLike) -> None:
        self.set("color", self.ids, colors)

    @property
    def opacities(self) -> NDArray[np.float32]:
        """(n,), from 0 to 1."""
        return self._array("opacities")

    @opacities.setter
    def opacities(self, opacities: ArrayLike) -> None:
        self.set("opacity", self.ids, opacities)

    @property
    def attributes(self) -> "Attributes":
        """The scene's own columns by name, each (n,) or (n, parts). Assign to one to set it."""
        return Attributes(self)

    @property
    def rotations(self) -> NDArray[np.float32]:
        """(n, 4): the quaternion x, y, z, w that turns x to where each faces, and z to its up."""
        return self._array("rotations")

    @property
    def events(self) -> list[Event]:
        """What happened in the last step. It needs `record_events`."""
        return [Event(*event) for event in self._simulation._native.events(self.name)]

    def table(self) -> dict[str, NDArray[Any]]:
        """A row for each element, as columns for `pandas.DataFrame`."""
        count = len(self)
        table = {"time": np.full(count, self._simulation.time), "system": np.full(count, self.name, object)}
        for array, columns in _COLUMNS.items():
            table.update(zip(columns, self._array(array).reshape(count, len(columns)).T.copy(), strict=True))
        for name, values in self.attributes.items():
            parts = [name] if values.ndim == 1 else [f"{name}_{axis}" for axis in "xyzw"[: values.shape[1]]]
            table.update(zip(parts, values.reshape(count, len(parts)).T.copy(), strict=True))
        return table

    def set(self, column: str, ids: ArrayLike, values: ArrayLike) -> None:
        """Sets a column for some elements, to a row for each or to one for all.

        It has the name that expressions use: `position`, `velocity`, `color`, `opacity`, `radius`,
        `rotation`, `age` or an attribute's.
        """
        if column in ("position", "velocity"):
            return (self.set_positions if column == "position" else self.set_velocities)(ids, values)
        ids = _values.ids(ids)
        numbers = _values.column(column, values, len(ids), self._width(column))
        self._simulation._changing().set_column(self.name, column, ids, numbers)

    def set_positions(self, ids: ArrayLike, positions: ArrayLike) -> None:
        """Moves some elements."""
        ids = _values.ids(ids)
        positions = _values.rows("positions", positions, 3, np.float64, len(ids))
        self._simulation._changing().set_positions(self.name, ids, positions)

    def set_velocities(self, ids: ArrayLike, velocities: ArrayLike) -> None:
        """Gives some elements other velocities."""
        ids = _values.ids(ids)
        velocities = _values.rows("velocities", velocities, 3, np.float32, len(ids))
        self._simulation._changing().set_velocities(self.name, ids, velocities)

    def burst(self, places: ArrayLike, count: int) -> range:
        """Fires `count` particles from a place, or from each of several, and returns their ids."""
        places = _values.rows("places", places, 3, np.float64)
        return range(*self._simulation._changing().burst(self.name, places, _values.whole("count", count)))

    def add(self, group: str, places: ArrayLike) -> range:
        """Adds people of a group to a crowd that has `spare` room, and returns their ids."""
        places = _values.rows("places", places, 3, np.float64)
        return range(*self._simulation._changing().add_people(self.name, group, places))

    def remove(self, ids: ArrayLike) -> None:
        """Takes particles, birds or people away."""
        self._simulation._changing().remove_elements(self.name, _values.ids(ids))

    def send(self, ids: ArrayLike, to: str) -> None:
        """Has people find their way to the goal or the exit of this name."""
        self._simulation._changing().send_people(self.name, _values.ids(ids), to)

    def steer(self, ids: ArrayLike, velocities: ArrayLike) -> None:
        """Has people try to keep these velocities, (n, 2) or one for all, until told otherwise."""
        ids = _values.ids(ids)
        velocities = _values.rows("velocities", velocities, 2, np.float32, len(ids))
        self._simulation._changing().steer_people(self.name, ids, velocities)

    def __len__(self) -> int:
        return len(self.ids)

    def _width(self, column: str) -> int:
        """The numbers that an element has in a column."""
        array = self._arrays().get(_ATTRIBUTE + column)
        return 3 if column == "color" else 1 if array is None or array.ndim == 1 else array.shape[1]

    def _array(self, name: str) -> NDArray[Any]:
        return self._arrays()[name]

    def _arrays(self) -> dict[str, NDArray[Any]]:
        known = self._simulation._arrays
        if self.name not in known:
            known[self.name] = self._simulation._native.elements(self.name)
            for array in known[self.name].values():
                array.flags.writeable = False
        return known[self.name]


class Attributes(Mapping[str, NDArray[np.float32]]):
    """A system's own columns, by name. Each array is a read-only copy; assign a whole one to set it."""

    def __init__(self, system: System) -> None:
        self._system = system

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        if name not in list(self):
            raise KeyError(f"`{self._system.name}` has no attribute `{name}`; it has {list(self)}")
        return self._system._array(_ATTRIBUTE + name)

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self._system.set(name, self._system.ids, values)

    def __iter__(self) -> Iterator[str]:
        return (key.removeprefix(_ATTRIBUTE) for key in self._system._arrays() if key.startswith(_ATTRIBUTE))

    def __len__(self) -> int:
        return len(list(iter(self)))
