"""The fountain: gravity, drag, a softened attractor, a floor, and rebirth from a hash.

A block that fits the cache is advanced in one branch-free pass, and then searched for the dead.
"""

import numpy as np
from numba import float32 as f32
from numba import int32 as i32
from numba import njit, prange
from numba import uint32 as u32
from numba import uint64 as u64

import workloads as scene
from workloads import Floats, Work

COUNT, STEPS = 1_000_000, 60
BLOCK = 4096
DT, ZERO, ONE = np.float32(scene.DT), np.float32(0), np.float32(1)


@njit(fastmath=True, error_model="numpy", inline="always")
def mix(bits: np.uint32) -> np.uint32:
    bits = u32(u32(bits ^ (bits >> u32(16))) * u32(0x7FEB352D))
    bits = u32(u32(bits ^ (bits >> u32(15))) * u32(0x046CA68B))
    return u32(bits ^ (bits >> u32(16)))


@njit(fastmath=True, error_model="numpy", inline="always")
def unit(bits: np.uint32) -> np.float32:
    return f32(i32(bits >> u32(8))) * f32(1 / 16777216)


@njit(fastmath=True, error_model="numpy")
def advance(xs: Floats, ys: Floats, zs: Floats, us: Floats, vs: Floats, ws: Floats, lives: Floats) -> None:
    for i in range(len(xs)):
        x, y, z, u, v, w = xs[i], ys[i], zs[i], us[i], vs[i], ws[i]
        dx, dy, dz = f32(scene.PULL_X) - x, f32(scene.PULL_Y) - y, f32(scene.PULL_Z) - z
        squared = dx * dx + dy * dy + dz * dz + f32(scene.SOFTENING_SQUARED)
        pull = f32(scene.PULL) / (squared * np.sqrt(squared))
        u += DT * (pull * dx - f32(scene.DRAG) * u)
        v += DT * (pull * dy + f32(scene.GRAVITY) - f32(scene.DRAG) * v)
        w += DT * (pull * dz - f32(scene.DRAG) * w)
        y += v * DT
        hit = y < ZERO
        kept = f32(scene.KEPT_IN_BOUNCE) if hit else ONE
        xs[i] = x + u * DT
        ys[i] = max(y, ZERO)
        zs[i] = z + w * DT
        us[i] = u * kept
        vs[i] = v * (f32(-scene.RESTITUTION) if hit else ONE)
        ws[i] = w * kept
        lives[i] -= DT


@njit(fastmath=True, error_model="numpy")
def respawn(
    xs: Floats, ys: Floats, zs: Floats, us: Floats, vs: Floats, ws: Floats, lives: Floats, salt: int
) -> None:
    for first in range(0, len(xs), 32):
        end = min(first + 32, len(xs))
        any_dead = 0
        for i in range(first, end):
            any_dead |= lives[u64(i)] <= ZERO
        if any_dead:
            for i in range(first, end):
                if lives[i] <= ZERO:
                    xs[i], ys[i], zs[i] = 0, 1, 0
                    bits = mix(u32(i + salt))
                    us[i] = unit(bits) * f32(4) - f32(2)
                    bits = mix(bits)
                    vs[i] = unit(bits) * f32(4) + f32(4)
                    bits = mix(bits)
                    ws[i] = unit(bits) * f32(4) - f32(2)
                    bits = mix(bits)
                    lives[i] = unit(bits) * f32(2) + f32(2)


def step(
    xs: Floats, ys: Floats, zs: Floats, us: Floats, vs: Floats, ws: Floats, lives: Floats, salt: int
) -> None:
    for block in prange((len(xs) + BLOCK - 1) // BLOCK):
        a = np.int64(block) * BLOCK
        b = a + BLOCK
        advance(xs[a:b], ys[a:b], zs[a:b], us[a:b], vs[a:b], ws[a:b], lives[a:b])
        respawn(xs[a:b], ys[a:b], zs[a:b], us[a:b], vs[a:b], ws[a:b], lives[a:b], a + salt)


def prepare(*, parallel: bool) -> Work:
    state = scene.start_particles(COUNT)
    compiled = njit(fastmath=True, error_model="numpy", parallel=parallel)(step)
    return Work(
        COUNT,
        STEPS,
        step=lambda number: compiled(*state, (number * 0x9E3779B9) & 0x7FFFFFFF),
        check=lambda: scene.check_particles(state),
    )
