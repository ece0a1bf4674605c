"""Boids in a wrapped square, with a counting sort by cell in every step.

The 3 by 3 cells around each cell are copied once into a padded list, so that the loop over pairs is
branch-free SIMD.
"""

import numpy as np
from numba import float32 as f32
from numba import int32 as i32
from numba import njit, prange
from numba import uint64 as u64

import workloads as scene
from workloads import Floats, Indices, Work

COUNT, STEPS = 100_000, 20
DT, ZERO, ONE = np.float32(scene.DT), np.float32(0), np.float32(1)


@njit(fastmath=True, error_model="numpy")
def sort_by_cell(
    state: Floats, ordered: Floats, cells: Indices, starts: Indices, fills: Indices, side: float, across: int
) -> None:
    scale = f32(across) / side
    starts[:] = 0
    for i in range(len(cells)):
        cell = min(i32(state[1, i] * scale), across - 1) * across + min(i32(state[0, i] * scale), across - 1)
        cells[i] = cell
        starts[u64(cell + 1)] += 1
    for c in range(across * across):
        starts[c + 1] += starts[c]
        fills[c] = starts[c]
    for i in range(len(cells)):
        home = cells[i]
        slot = fills[home]
        fills[home] = slot + 1
        ordered[0, slot] = state[0, i]
        ordered[1, slot] = state[1, i]
        ordered[2, slot] = state[2, i]
        ordered[3, slot] = state[3, i]


def flock(ordered: Floats, state: Floats, starts: Indices, side: np.float32, across: int) -> None:
    for row in prange(across):
        room = 256
        xs = np.empty(room, np.float32)
        ys = np.empty(room, np.float32)
        us = np.empty(room, np.float32)
        vs = np.empty(room, np.float32)
        for column in range(across):
            listed = np.int64(0)
            for row_step in range(-1, 2):
                near_row = np.int64(row) + row_step
                shift_y = ZERO
                if near_row < 0:
                    near_row += across
                    shift_y = -side
                elif near_row >= across:
                    near_row -= across
                    shift_y = side
                # The cells beside this one, then those across either seam.
                for span in range(3):
                    if span == 0:
                        left, right, shift_x = max(column - 1, 0), min(column + 2, across), ZERO
                    elif span == 1 and column == 0:
                        left, right, shift_x = across - 1, across, -side
                    elif span == 2 and column == across - 1:
                        left, right, shift_x = 0, 1, side
                    else:
                        continue
                    first = np.int64(starts[near_row * across + left])
                    count = np.int64(starts[near_row * across + right]) - first
                    if listed + count + 16 > room:
                        more = np.empty(room + count, np.float32)
                        room += len(more)
                        xs = np.concatenate((xs, more))
                        ys = np.concatenate((ys, more))
                        us = np.concatenate((us, more))
                        vs = np.concatenate((vs, more))
                    for j in range(count):
                        to, source = u64(listed + j), u64(first + j)
                        xs[to] = ordered[0, source] + shift_x
                        ys[to] = ordered[1, source] + shift_y
                        us[to] = ordered[2, source]
                        vs[to] = ordered[3, source]
                    listed += count
            while listed & 15:
                xs[listed], ys[listed], us[listed], vs[listed] = f32(1e6), ZERO, ZERO, ZERO
                listed += 1

            for i in range(starts[row * across + column], starts[row * across + column + 1]):
                x, y, u, v = ordered[0, i], ordered[1, i], ordered[2, i], ordered[3, i]
                near = sum_x = sum_y = sum_u = sum_v = push_x = push_y = ZERO
                for j in range(listed):
                    dx = xs[j] - x
                    dy = ys[j] - y
                    squared = dx * dx + dy * dy
                    weight = ONE if squared < ONE else ZERO
                    too_close = ONE if squared < f32(scene.SEPARATION_RADIUS_SQUARED) else ZERO
                    push = too_close / (squared + f32(1e-3))
                    near += weight
                    sum_x += weight * dx
                    sum_y += weight * dy
                    sum_u += weight * us[j]
                    sum_v += weight * vs[j]
                    push_x -= push * dx
                    push_y -= push * dy
                # The boid has counted itself.
                near -= ONE
                sum_u -= u
                sum_v -= v
                if near > f32(0.5):
                    share = ONE / near
                    cohesion, alignment = f32(scene.COHESION), f32(scene.ALIGNMENT)
                    separation = f32(scene.SEPARATION)
                    u += DT * (
                        cohesion * sum_x * share + alignment * (sum_u * share - u) + separation * push_x
                    )
                    v += DT * (
                        cohesion * sum_y * share + alignment * (sum_v * share - v) + separation * push_y
                    )
                speed = np.sqrt(u * u + v * v) + f32(1e-9)
                scale = min(max(speed, f32(scene.SLOWEST)), f32(scene.FASTEST)) / speed
                u *= scale
                v *= scale
                x += u * DT
                y += v * DT
                state[0, i] = x + side if x < 0 else (x - side if x >= side else x)
                state[1, i] = y + side if y < 0 else (y - side if y >= side else y)
                state[2, i] = u
                state[3, i] = v


def prepare(*, parallel: bool) -> Work:
    side, state = scene.start_boids(COUNT)
    across = int(side)
    ordered = np.empty_like(state)
    cells, starts, fills = (np.zeros(size, np.uint32) for size in (COUNT, across**2 + 1, across**2))
    compiled = njit(fastmath=True, error_model="numpy", parallel=parallel)(flock)

    def step(_number: int) -> None:
        sort_by_cell(state, ordered, cells, starts, fills, np.float32(side), across)
        compiled(ordered, state, starts, np.float32(side), across)

    return Work(COUNT, STEPS, step, check=lambda: scene.check_boids(side, state))
