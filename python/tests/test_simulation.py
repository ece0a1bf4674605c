import _thread
import gc
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import teem

FALLING = {
    "dt": 0.01,
    "forces": {"gravity": {"type": "uniform", "acceleration": [0, 0, -10]}},
    "particles": {"stones": {"integrator": "verlet", "emitter": {"burst": 4}}},
}


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_written_state_follows_the_parabola(backend):
    simulation = teem.Simulation(teem.Scene(FALLING), backend=backend)
    stones = simulation["stones"]
    # Neither contiguous nor of the engine's type.
    start = np.arange(24).reshape(4, 6)[:, ::2]
    stones.positions = start
    stones.set_velocities([1, 3], [2, 0, 0])
    simulation.advance_to(1)
    expected = start + np.array([[0, 0, -5], [2, 0, -5]] * 2)
    np.testing.assert_allclose(stones.positions, expected, atol=1e-3)
    assert stones.ids.tolist() == [0, 1, 2, 3] and (simulation.steps, simulation.time) == (100, 1)
    simulation.set("forces.gravity.acceleration", (0, 0, 10))
    simulation.step(100)
    np.testing.assert_allclose(stones.velocities[:, 2], 0, atol=1e-3)


def test_arrays_outlive_the_simulation_and_refuse_writes_that_would_be_lost():
    simulation = teem.Simulation("waterfall", backend="cpu", seed=1)
    simulation.step(20)
    positions = simulation["water"].positions
    kept = positions.copy()
    with pytest.raises(ValueError, match="read-only"):
        positions[0] = 0
    simulation.step(20)
    del simulation
    gc.collect()
    teem.Simulation("fountain", backend="cpu").step(20)
    assert len(kept) > 100 and np.array_equal(positions, kept)


def test_people_are_steered_sent_added_and_removed(room):
    simulation = teem.Simulation(room, backend="cpu", record_events=True)
    people = simulation["people"]
    people.remove(people.ids)
    assert people.positions.shape == (0, 3) and len(pd.DataFrame(simulation.table())) == 0
    walker, caller = people.add("all", [[1, 1, 0], [5, 5, 0]])
    people.steer(walker, [0.5, 0])
    people.send(caller, "corner")
    arrivals = []
    for _ in range(80):
        simulation.step()
        arrivals += [event.id for event in people.events if event.kind == "arrival"]
    assert arrivals == [caller]
    np.testing.assert_allclose(people.positions[:, :2], [[5, 1], [1, 9]], atol=0.6)


def test_bad_arguments_are_refused_with_the_cause():
    simulation = teem.Simulation(teem.Scene(FALLING), backend="cpu")
    stones = simulation["stones"]
    refusals = {
        r"shape \(4, 2\)": lambda: stones.set_positions(stones.ids, np.zeros((4, 2))),
        "4 ids and 3 rows": lambda: stones.set_positions(stones.ids, np.zeros((3, 3))),
        "finite": lambda: stones.set_velocities(0, [np.inf, 0, 0]),
        "not an array of numbers": lambda: stones.burst("here", 1),
        "mask": lambda: stones.set_positions(stones.ids > 1, [0, 0, 0]),
        "only a crowd": lambda: stones.send([0], "home"),
        "`count` is -1": lambda: simulation.step(-1),
        "cannot reach": lambda: simulation.advance_to(float("nan")),
        "structural": lambda: simulation.set("particles.stones.capacity", 9),
        "`size` is 0": lambda: simulation.render((0, 5)),
        "no backend": lambda: teem.Simulation("fountain", backend="tpu"),
    }
    for words, call in refusals.items():
        with pytest.raises(teem.InputError, match=words):
            call()
    with pytest.raises(KeyError, match="stones"):
        simulation["stone"]


def test_the_table_is_the_csv():
    simulation = teem.Simulation("plaza", backend="cpu")
    simulation.advance_to(0.5)
    teem.run("plaza", backend="cpu", duration=0.5, fps=0, out="last.csv")
    written = pd.read_csv("last.csv").drop(columns="frame")
    pd.testing.assert_frame_equal(pd.DataFrame(simulation.table()), written, check_dtype=False, atol=1e-6)


def test_a_picture_has_the_particle_where_the_camera_sees_it():
    particles = {"radius": 0.1, "color": "#ff0000", "emitter": {"burst": 1, "position": [1, 0, 0.5]}}
    camera = {"position": [0, -2, 0], "target": [0, 0, 0], "field_of_view": 90, "bloom": 0}
    simulation = teem.Simulation(teem.Scene({"camera": camera, "particles": {"a": particles}}), backend="cpu")
    picture = simulation.render((120, 80), transparent=True)
    assert (picture.shape, picture.dtype) == ((80, 120, 4), np.uint8)
    np.testing.assert_allclose(np.argwhere(picture[..., 3] > 100).mean(axis=0), [29.5, 79.5], atol=1)
    assert picture[30, 80, 0] > 150 > picture[30, 80, 2]


def test_a_checkpoint_passes_between_the_class_and_run():
    simulation = teem.Simulation("fountain", backend="cpu")
    simulation.step(10)
    simulation.save_checkpoint("state")
    simulation.step(20)
    resumed = teem.run("fountain", backend="cpu", resume="state", duration=simulation.time)
    assert resumed["state_hash"] == simulation.summary()["state_hash"]


SHOTS = np.tile([9.0, 45, 0, 0, 0], (3_000_000, 1))


@pytest.mark.parametrize(
    "work",
    [
        lambda: teem.Simulation("fountain", backend="cpu").step(10**9),
        lambda: teem.run("fountain", backend="cpu", duration=1e6),
        lambda: teem.sweep("fountain", seeds=range(50), duration=1e6),
        lambda: teem.billiards.simulate([[0.3, 0.3], [0.6, 0.61], [0.7, 2]], SHOTS, threads=1),
    ],
)
def test_long_work_lets_other_threads_run_and_answers_ctrl_c(work):
    def interrupt():
        for _ in range(20):
            time.sleep(0.01)
        _thread.interrupt_main()

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        work()


@pytest.mark.parametrize("start", ["Simulation", "run"])
def test_ctrl_c_is_answered_while_routes_are_mapped(start):
    """The mapping goes on unheard in that process, which shows that it was not waited for."""
    script = f"""
import _thread, os, threading, time, teem
goals = {{f"g{{at}}": {{"position": [5 * at + 5, 5]}} for at in range(50)}}
groups = {{name: {{"count": 1, "goals": [name]}} for name in goals}}
crowd = {{"plan": "plan.wkt", "goals": goals, "groups": groups}}
scene = teem.Scene({{"crowd": {{"a": crowd}}}})
threading.Timer(0.1, _thread.interrupt_main).start()
try:
    teem.{start}(scene, backend="cpu", threads=1)
except KeyboardInterrupt:
    spent = time.process_time()
    while time.process_time() < spent + 0.3:
        time.sleep(0.1)
    os._exit(3)
"""
    Path("plan.wkt").write_text("POLYGON ((0 0, 300 0, 300 100, 0 100, 0 0))")
    assert subprocess.run([sys.executable, "-c", script], check=False, timeout=60).returncode == 3


@pytest.mark.parametrize("rate", [24, 30, 144])
@pytest.mark.parametrize("kind", ["particles", "people", "flock", "flag"])
def test_assigning_what_was_read_changes_nothing(room, kind, rate):
    scene = {"particles": teem.Scene(FALLING), "people": room, "flag": "flag"}.get(kind)
    scene = scene or teem.Scene({"flock": {"a": {"count": 50}}})
    plain, touched = (teem.Simulation(scene, backend="cpu") for _ in range(2))
    system = touched[next(iter(touched))]
    for frame in range(1, 12):
        touched.advance_to(frame / rate)
        system.positions, system.velocities = system.positions, system.velocities
    plain.advance_to(11 / rate)
    assert touched.summary()["state_hash"] == plain.summary()["state_hash"]


@pytest.mark.parametrize("rate", [24, 240])
def test_a_change_between_steps_is_read_back_and_keeps_the_motion(rate):
    plain, touched = (teem.Simulation(teem.Scene(FALLING), backend="cpu") for _ in range(2))
    [name] = touched
    for frame in range(1, rate + 1):
        touched.advance_to(frame / rate)
        wanted = touched[name].positions + np.array([1 / rate, 0, 0])
        for _ in range(2):
            touched[name].positions = wanted
            assert touched[name].positions == pytest.approx(wanted, abs=1e-5)
    plain.advance_to(1)
    assert touched[name].positions == pytest.approx(plain[name].positions + np.array([1, 0, 0]), abs=1e-3)


def test_threads_may_share_a_simulation():
    simulation = teem.Simulation(teem.Scene(FALLING), backend="cpu")
    threads = [threading.Thread(target=simulation.step, args=[500]) for _ in range(4)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert simulation.steps == 2000


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="it reads its memory as Linux tells it")
def test_drawing_frame_after_frame_takes_no_more_memory():
    """Debian 12's lavapipe keeps 6 MB for each of these frames if the renderer binds uniforms as such."""
    simulation = teem.Simulation("flag", backend="cpu")

    def megabytes_after(frames):
        for _ in range(frames):
            simulation.step(1)
            simulation.render((32, 18))
        return int(Path("/proc/self/statm").read_text().split()[1]) / 256

    before = megabytes_after(10)
    assert megabytes_after(30) - before < 60


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells its peak memory this simply")
def test_unused_capacity_takes_no_memory():
    program = """
import re, teem
def peak():
    return int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) * 1024
def run(capacity):
    pools = (f"particles.p{n} = {{ capacity = {capacity}, emitter.burst = 100 }}" for n in range(50))
    simulation = teem.Simulation(teem.Scene.parse("\\n".join(["version = 1", *pools])), backend="cpu")
    simulation.step(5)
    assert all(len(simulation[f"p{number}"].positions) == 100 for number in range(50))
    simulation.summary()
    return peak()
small = run(200)
print(run(100_000) - small)
"""
    # The fifty pools have room for 260 MB.
    assert int(subprocess.check_output([sys.executable, "-c", program])) < 25e6


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_any_column_is_set_and_any_element_removed(backend):
    dots = {
        "emitter": {"burst": 3},
        "attributes": {"heat": 1.0, "home": [0, 0, 0]},
        "on_step": "heat *= 2.0;",
    }
    scene = teem.Scene({"particles": {"dots": dots}, "flock": {"birds": {"count": 4}}})
    simulation = teem.Simulation(scene, backend=backend)
    dots, birds = simulation["dots"], simulation["birds"]
    dots.colors, dots.radii, dots.opacities, dots.ages = [1, 0, 0], [0.25, 0.5, 0.75], 0.5, 2
    dots.attributes["heat"] = [1, 2, 3]
    dots.set("home", [2], [4, 5, 6])
    dots.remove([0])
    birds.remove([1, 2])
    simulation.step()
    assert dots.colors.tolist() == [[1, 0, 0]] * 2 and dots.radii.tolist() == [0.5, 0.75]
    assert dots.opacities.tolist() == [0.5] * 2 and np.allclose(dots.ages, 2 + 1 / 60)
    assert list(dots.attributes) == ["heat", "home"] and dots.attributes["heat"].tolist() == [4, 6]
    table = simulation.table()
    assert table["id"].tolist() == [1, 2, 0, 3]
    np.testing.assert_array_equal(table["home_z"], [0, 6, np.nan, np.nan])
    with pytest.raises(teem.InputError, match="did you mean `heat`"):
        dots.set("heats", [1], 0)
    with pytest.raises(teem.InputError, match="give 1 for each id"):
        dots.radii = [1, 2, 3]
