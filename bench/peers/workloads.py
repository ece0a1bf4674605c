"""What every peer shares: the constants of the scenes, their start states, checks and timing.

Everything is float32, and y is up.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

Floats = NDArray[np.float32]
Indices = NDArray[np.uint32]

DT = 1 / 60

# scenes/boids.toml. The neighbor radius is 1.
COHESION, ALIGNMENT, SEPARATION = 0.5, 1.0, 0.3
SEPARATION_RADIUS_SQUARED = 0.16
SLOWEST, FASTEST = 1.0, 3.0
NEIGHBORS = 20

# scenes/fountain.toml
GRAVITY, DRAG = -9.81, 0.2
PULL, PULL_X, PULL_Y, PULL_Z, SOFTENING_SQUARED = 20.0, 1.0, 3.0, 0.0, 0.25
RESTITUTION, KEPT_IN_BOUNCE = 0.5, 0.9

UNTIMED_STEPS = 3


@dataclass(frozen=True)
class Work:
    """A simulation that is ready to run."""

    count: int
    steps: int
    step: Callable[[int], None]
    check: Callable[[], dict[str, float]]


def start_boids(count: int) -> tuple[float, Floats]:
    """The side of a wrapped square, and the rows x, y, vx, vy."""
    random = np.random.default_rng(1)
    side = float(np.float32(math.sqrt(count * math.pi / NEIGHBORS)))
    heading = random.random(count) * 2 * math.pi
    x, y = random.random(count) * side, random.random(count) * side
    return side, np.array([x, y, 2 * np.cos(heading), 2 * np.sin(heading)], np.float32)


def check_boids(side: float, state: Floats) -> dict[str, float]:
    """Figures that show whether two programs did the same work."""
    x, y, vx, vy = state
    tree = cKDTree(np.c_[x, y].astype(float) % side, boxsize=side)
    return {
        "mean_neighbors": round((tree.count_neighbors(tree, 1.0) - len(x)) / len(x), 3),
        "mean_speed": round(float(np.hypot(vx, vy).mean(dtype=float)), 4),
    }


def start_particles(count: int) -> list[Floats]:
    """The columns x, y, z, vx, vy, vz and the life that is left."""
    ranges = [(-2, 2), (0, 4), (-2, 2), (-2, 2), (-4, 4), (-2, 2), (0, 3)]
    uniform = np.random.default_rng(2).random((len(ranges), count))
    return [
        np.ascontiguousarray(row * (high - low) + low, np.float32)
        for row, (low, high) in zip(uniform, ranges, strict=True)
    ]


def check_particles(state: list[Floats]) -> dict[str, float]:
    """Figures that show whether two programs did the same work."""
    y, vy = state[1], state[4]
    return {
        "mean_y": round(float(y.mean(dtype=float)), 4),
        "mean_vy": round(float(vy.mean(dtype=float)), 4),
        "min_y": float(y.min()),
    }


def time_steps(work: Work) -> float:
    """Nanoseconds for an element in the median step. The untimed ones take the compiling."""
    times = []
    for number in range(UNTIMED_STEPS + work.steps):
        began = time.perf_counter_ns()
        work.step(number)
        times.append(time.perf_counter_ns() - began)
    return float(np.median(times[UNTIMED_STEPS:])) / work.count
