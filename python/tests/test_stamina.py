"""Each gallery scene at ten times its length, and at ten times its size."""

import math
import re
import time
from pathlib import Path

import numpy as np
import pytest

import teem

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("name", teem.gallery())]

WIDER = math.sqrt(10)


def own_length(simulation):
    """Runs it to its end. Returns the steps, and the processor's seconds."""
    began = time.process_time()
    while not simulation.is_over:
        simulation.step(10)
    return simulation.steps, time.process_time() - began


def cost(simulation, steps):
    began = time.process_time()
    simulation.step(steps)
    return time.process_time() - began


def assert_finite(simulation):
    for name in simulation:
        assert (
            np.isfinite(simulation[name].positions).all() and np.isfinite(simulation[name].velocities).all()
        )
    assert not any("range of numbers" in warning for warning in simulation.summary()["warnings"])


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) / 256


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="it reads its memory as Linux tells it")
def test_ten_times_as_long(name):
    simulation = teem.Simulation(name, backend="cpu", threads=1)
    steps, first = own_length(simulation)
    second, before = cost(simulation, steps), resident_megabytes()
    last, growth = cost(simulation, 8 * steps) / 8, resident_megabytes() - before
    print(f"{name}: {first:.2f} s, then {second:.2f} s, then {last:.2f} s each; {growth:.1f} MB more")
    assert_finite(simulation)
    assert growth < 8 and last < 2 * max(first, second) + 0.1


def widened(value, key=""):
    """A crowd or a collider with ten times the floor."""
    if isinstance(value, dict):
        wider = {name: widened(item, name) for name, item in value.items()}
        return wider | ({"radius": value["radius"] * WIDER} if key == "circle" else {})
    if isinstance(value, str) and "(" in value:
        return re.sub(r"-?[\d.]+", lambda number: f"{float(number[0]) * WIDER:.4f}", value)
    if key in ["position", "size", "bottom", "top"]:
        return [value[0] * WIDER, value[1] * WIDER, *value[2:]]
    return value


def multiplied(value, key=""):
    if isinstance(value, dict):
        return value if key == "trigger" else {name: multiplied(item, name) for name, item in value.items()}
    return 10 * value if key in ["count", "capacity", "rate", "burst"] else value


def enlarged(keys):
    """Crowds and flocks get more room, cloth a finer grid, and a pool table nine more beside it."""
    for kind in ["particles", "flock", "crowd"]:
        keys[kind] = {name: multiplied(system) for name, system in keys.get(kind, {}).items()}
    for particles in keys["particles"].values():
        particles.setdefault("capacity", 1_000_000)
    for driver in keys.get("drivers", {}).values():
        if driver["path"].endswith("emitter.rate"):
            driver["values"] = [10 * value for value in driver["values"]]
    for flock in keys["flock"].values():
        flock["size"] = [side * 10 ** (1 / len(flock["size"])) for side in flock["size"]]
    for cloth in keys.get("cloth", {}).values():
        if "grid" in cloth:
            cloth["grid"] = [round(side * WIDER) for side in cloth["grid"]]
    if keys["crowd"]:
        keys |= {table: widened(keys.get(table, {})) for table in ["crowd", "colliders"]}
    keys["billiards"] = {
        f"{name}{copy or ''}": it for name, it in keys.get("billiards", {}).items() for copy in range(10)
    }
    return keys


def test_ten_times_as_large(name):
    """For as many steps as the scene itself takes."""
    small = teem.Simulation(name, backend="cpu", threads=1)
    steps, base = own_length(small)
    large = teem.Simulation(teem.Scene(enlarged(teem.Scene.load(name).to_dict())), backend="cpu", threads=1)
    seconds = cost(large, steps)
    print(f"{name}: {base:.2f} s, and {seconds / base:.1f} times that")
    assert_finite(large)
    assert seconds < 30 * base + 1
