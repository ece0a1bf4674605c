"""Prints pooltool's median CPU seconds for a shot of each set in a file of shots, as JSON."""

import argparse
import json
import statistics
import time
from pathlib import Path
from typing import TypedDict

import pooltool

TABLE = pooltool.Table.from_table_specs(pooltool.objects.PocketTableSpecs(l=2.54, w=1.27))
STICK_SPEED_PER_BALL_SPEED = (1 + 0.170097 / 0.567) / 2


class Shot(TypedDict):
    balls: list[list[float]]
    speed: float
    phi: float


def seconds(shot: Shot) -> float:
    names = ["cue", *map(str, range(1, len(shot["balls"])))]
    speed = shot["speed"] * STICK_SPEED_PER_BALL_SPEED
    cue = pooltool.Cue(cue_ball_id="cue", V0=speed, phi=shot["phi"], a=0.0, b=0.0)
    balls = {name: pooltool.Ball.create(name, xy=xy) for name, xy in zip(names, shot["balls"], strict=True)}
    system = pooltool.System(cue=cue, table=TABLE.copy(), balls=balls)
    start = time.process_time()
    pooltool.simulate(system, inplace=True, max_events=5000)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shots", type=Path)
    sets: dict[str, list[Shot]] = json.loads(parser.parse_args().shots.read_text())["sets"]
    for shots in sets.values():
        for shot in shots[:3]:
            seconds(shot)  # Compiles the just-in-time kernels.
    print(json.dumps({name: statistics.median(map(seconds, shots)) for name, shots in sets.items()}))


if __name__ == "__main__":
    main()
