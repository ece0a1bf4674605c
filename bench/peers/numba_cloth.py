"""The sheet: XPBD with stretch, shear and skip-one bending distances in twelve colors, ten substeps a step.

One version takes its constraints from index lists, as for any mesh. The other knows that the sheet is a grid.
"""

import numpy as np
from numba import float32 as f32
from numba import njit, prange
from numba import uint64 as u64
from numpy.typing import NDArray

import workloads as scene
from workloads import Floats, Indices, Work

SIDE, SUBSTEPS, STEPS = 128, 10, 30
COUNT = SIDE * SIDE
H, ZERO = np.float32(scene.DT / SUBSTEPS), np.float32(0)
SHEAR, BEND = 1e-6, 1e-4


def start() -> tuple[Floats, Floats]:
    """The positions, and the inverse masses, which are zero at two corners."""
    row, column = np.divmod(np.arange(COUNT), SIDE)
    weights = np.ones(COUNT, np.float32)
    weights[[0, SIDE - 1]] = 0
    return np.c_[column / (SIDE - 1), np.zeros(COUNT), row / (SIDE - 1)].astype(np.float32), weights


def constraints() -> tuple[Indices, Indices, Floats, NDArray[np.int32]]:
    """Each one's two vertices and compliance, and where each color starts."""
    row, column = np.divmod(np.arange(COUNT), SIDE)
    firsts, seconds, compliances, starts = [], [], [], [0]
    kinds = [(0, 1, 0.0), (1, 0, 0.0), (1, 1, SHEAR), (1, -1, SHEAR), (0, 2, BEND), (2, 0, BEND)]
    for down, across, compliance in kinds:
        fits = (row + down < SIDE) & (column + across < SIDE) & (column + across >= 0)
        parity = (row // down if down else column // across) % 2
        for color in (0, 1):
            first = np.flatnonzero(fits & (parity == color))
            firsts.append(first)
            seconds.append(first + down * SIDE + across)
            compliances.append(np.full(len(first), compliance / H**2))
            starts.append(starts[-1] + len(first))
    return (
        np.concatenate(firsts).astype(np.uint32),
        np.concatenate(seconds).astype(np.uint32),
        np.concatenate(compliances).astype(np.float32),
        np.array(starts, np.int32),
    )


def step_mesh(
    p: Floats,
    old: Floats,
    velocity: Floats,
    firsts: Indices,
    seconds: Indices,
    rest: Floats,
    compliance: Floats,
    starts: NDArray[np.int32],
) -> None:
    for _ in range(SUBSTEPS):
        for i in prange(len(old)):
            if p[i, 3] > 0:
                velocity[i, 1] += f32(scene.GRAVITY) * H
            for axis in range(3):
                old[i, axis] = p[i, axis]
                p[i, axis] += velocity[i, axis] * H
        for color in range(len(starts) - 1):
            base = starts[color]
            for offset in prange(starts[color + 1] - base):
                e = u64(base + offset)
                a, b = firsts[e], seconds[e]
                x0, y0, z0, w0 = p[a, 0], p[a, 1], p[a, 2], p[a, 3]
                x1, y1, z1, w1 = p[b, 0], p[b, 1], p[b, 2], p[b, 3]
                dx, dy, dz = x0 - x1, y0 - y1, z0 - z1
                length = np.sqrt(dx * dx + dy * dy + dz * dz)
                share = (rest[e] - length) / ((w0 + w1 + compliance[e]) * length + f32(1e-12))
                dx, dy, dz = dx * share, dy * share, dz * share
                p[a, 0], p[a, 1], p[a, 2] = x0 + w0 * dx, y0 + w0 * dy, z0 + w0 * dz
                p[b, 0], p[b, 1], p[b, 2] = x1 - w1 * dx, y1 - w1 * dy, z1 - w1 * dz
        for i in prange(len(old)):
            for axis in range(3):
                velocity[i, axis] = (p[i, axis] - old[i, axis]) / H


@njit(fastmath=True, error_model="numpy", inline="always")
def link(
    xs: Floats,
    ys: Floats,
    zs: Floats,
    ws: Floats,
    a: np.uint64,
    b: np.uint64,
    rest: np.float32,
    compliance: np.float32,
) -> None:
    x0, y0, z0, w0, x1, y1, z1, w1 = xs[a], ys[a], zs[a], ws[a], xs[b], ys[b], zs[b], ws[b]
    dx, dy, dz = x0 - x1, y0 - y1, z0 - z1
    length = np.sqrt(dx * dx + dy * dy + dz * dz)
    share = (rest - length) / ((w0 + w1 + compliance) * length + f32(1e-12))
    dx, dy, dz = dx * share, dy * share, dz * share
    xs[a], ys[a], zs[a] = x0 + w0 * dx, y0 + w0 * dy, z0 + w0 * dz
    xs[b], ys[b], zs[b] = x1 - w1 * dx, y1 - w1 * dy, z1 - w1 * dz


@njit(fastmath=True, error_model="numpy")
def step_grid(xs: Floats, ys: Floats, zs: Floats, ws: Floats, old: Floats, velocity: Floats) -> None:
    edge, shear, bend = f32(1 / (SIDE - 1)), f32(SHEAR) / (H * H), f32(BEND) / (H * H)
    diagonal = edge * f32(2**0.5)
    for _ in range(SUBSTEPS):
        for i in range(COUNT):
            velocity[1, i] += f32(scene.GRAVITY) * H * ws[i]
        for axis, places in enumerate((xs, ys, zs)):
            before, speeds = old[axis], velocity[axis]
            for i in range(COUNT):
                before[i] = places[i]
                places[i] += speeds[i] * H
        for color in range(2):
            for row in range(SIDE):
                for pair in range((SIDE - color) // 2):
                    a = u64(row * SIDE + color + 2 * pair)
                    link(xs, ys, zs, ws, a, a + u64(1), edge, ZERO)
        for color in range(2):
            for row in range(color, SIDE - 1, 2):
                for column in range(SIDE):
                    a = u64(row * SIDE + column)
                    link(xs, ys, zs, ws, a, a + u64(SIDE), edge, ZERO)
        for color in range(2):
            for row in range(color, SIDE - 1, 2):
                for column in range(SIDE - 1):
                    a = u64(row * SIDE + column)
                    link(xs, ys, zs, ws, a, a + u64(SIDE + 1), diagonal, shear)
        for color in range(2):
            for row in range(color, SIDE - 1, 2):
                for column in range(SIDE - 1):
                    a = u64(row * SIDE + column + 1)
                    link(xs, ys, zs, ws, a, a + u64(SIDE - 1), diagonal, shear)
        for color in range(2):
            for row in range(SIDE):
                for first in range(2 * color, 2 * color + 2):
                    for group in range((SIDE - first + 1) // 4):
                        a = u64(row * SIDE + first + 4 * group)
                        link(xs, ys, zs, ws, a, a + u64(2), edge + edge, bend)
        for color in range(2):
            for row in range(SIDE - 2):
                if (row // 2) % 2 == color:
                    for column in range(SIDE):
                        a = u64(row * SIDE + column)
                        link(xs, ys, zs, ws, a, a + u64(2 * SIDE), edge + edge, bend)
        for axis, places in enumerate((xs, ys, zs)):
            before, speeds = old[axis], velocity[axis]
            for i in range(COUNT):
                speeds[i] = (places[i] - before[i]) / H


def check(positions: Floats) -> dict[str, float]:
    """The strain over the edges along the grid."""
    lattice = positions.reshape(SIDE, SIDE, 3)
    lengths = np.concatenate([np.linalg.norm(np.diff(lattice, axis=axis), axis=2).ravel() for axis in (0, 1)])
    strain = lengths * (SIDE - 1) - 1
    return {"mean_strain": round(float(abs(strain).mean()), 4), "max_strain": round(float(strain.max()), 2)}


def prepare_mesh(*, parallel: bool) -> Work:
    positions, weights = start()
    firsts, seconds, compliance, starts = constraints()
    rest = np.linalg.norm(positions[firsts] - positions[seconds], axis=1).astype(np.float32)
    p, old, velocity = np.ascontiguousarray(np.c_[positions, weights]), positions.copy(), positions * 0
    compiled = njit(fastmath=True, error_model="numpy", parallel=parallel)(step_mesh)
    return Work(
        COUNT,
        STEPS,
        step=lambda _: compiled(p, old, velocity, firsts, seconds, rest, compliance, starts),
        check=lambda: check(p[:, :3]),
    )


def prepare_grid(*, parallel: bool) -> Work:
    """It has no parallel version, so both are the same."""
    del parallel
    positions, weights = start()
    p = positions.T.copy()
    old, velocity = p.copy(), p * 0
    return Work(
        COUNT,
        STEPS,
        step=lambda _: step_grid(p[0], p[1], p[2], weights, old, velocity),
        check=lambda: check(p.T),
    )
