import copy
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import teem


def test_keys_are_set_from_python_values_and_comments_survive():
    scene = teem.Scene.parse("version = 1 # mine\n")
    text = 'quotes " \\ \n \x7f é 🌊'
    scene.update({"description": text, "forces.wind": {"type": "uniform", "acceleration": np.arange(3.0)}})
    scene["seed"] = np.int64(7)
    assert (scene["description"], scene["forces.wind.acceleration"], scene["seed"]) == (text, [0, 1, 2], 7)
    twin = copy.deepcopy(scene)
    del scene["forces.wind"]
    assert "forces.wind" in twin and "forces.wind" not in scene and "# mine" in scene.to_toml()
    assert teem.Scene(twin.to_dict()).to_dict() == twin.to_dict()


def test_errors_are_the_commands_messages_and_change_nothing():
    Path("typo.toml").write_text("version = 1\n[particles.a]\nraduis = 1\n")
    with pytest.raises(teem.InputError, match=r"typo.toml:3:1.*did you mean `radius`") as raised:
        teem.Scene.load("typo.toml")
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    scene = teem.Scene.load("fountain")
    before = scene.to_toml()
    for value in [-1, float("nan"), "fast", object(), 2**70]:
        with pytest.raises(ValueError):
            scene.update({"seed": 3, "forces.air.rate": value})
    assert scene.to_toml() == before


def test_a_pickle_carries_the_files(room):
    pickled, summary = pickle.dumps(room), teem.run(room, backend="cpu")
    os.remove("room.wkt")
    assert teem.run(pickle.loads(pickled), backend="cpu")["state_hash"] == summary["state_hash"]
    assert summary["systems"]["people"]["arrived"] == 20


def test_a_scene_keeps_its_folder_when_the_current_one_changes(room, monkeypatch):
    Path("room.toml").write_text(room.to_toml())
    scene = teem.Scene.load("room.toml")
    monkeypatch.chdir("..")
    assert len(teem.Simulation(scene, backend="cpu")["people"]) == 20


def test_run_gives_what_the_command_prints():
    arguments = "run evacuation --backend cpu --seed 1 --duration 5 --set crowd.people.patience=9 --json"
    printed = subprocess.run(
        [sys.executable, "-m", "teem", *arguments.split()], capture_output=True, text=True
    )
    summary = teem.run("evacuation", backend="cpu", seed=1, duration=5, set={"crowd.people.patience": 9})
    assert f'"state_hash":"{summary["state_hash"]}"' in printed.stdout and summary["steps"] == 50
    assert (
        subprocess.run([sys.executable, "-m", "teem", "run", "nothing"], capture_output=True).returncode == 2
    )
    with pytest.raises(teem.InputError, match="fps"):
        teem.run("fountain", fps=-1)


def test_the_manuals_examples_run():
    manual = Path(__file__, "../../../docs").resolve()
    examples = [
        example
        for page in sorted(manual.glob("*.md"))
        for example in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    ]
    assert len(examples) >= 4
    for example in examples:
        exec(example, {})
