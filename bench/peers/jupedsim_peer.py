"""Times JuPedSim's default model and step on the work of scenes/counterflow.toml, at a tenth its size."""

import json
import random
import time

import jupedsim
import shapely

SIDE = 100  # people along each side of the square, a meter apart
BEYOND = 1000  # m to an exit: people aim at its middle, so a far one keeps their ways parallel
WARM_UP_SECONDS = 0.2
TIMED_SECONDS = 1.0


def counterflow() -> jupedsim.Simulation:
    """People on a lattice with 0.2 m of jitter, each bound east or west at random."""
    floor = shapely.box(-BEYOND, 0, SIDE + BEYOND, SIDE)
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=floor)
    exits = [simulation.add_exit_stage(shapely.box(x, 0, x + 1, SIDE)) for x in (-BEYOND, SIDE + BEYOND - 1)]
    ways = [(stage, simulation.add_journey(jupedsim.JourneyDescription([stage]))) for stage in exits]
    dice = random.Random(1)
    for number in range(SIDE * SIDE):
        y, x = (place + dice.uniform(0.3, 0.7) for place in divmod(number, SIDE))
        stage, journey = dice.choice(ways)
        person = jupedsim.CollisionFreeSpeedModelAgentParameters(
            position=(x, y), radius=0.2, desired_speed=1.34, stage_id=stage, journey_id=journey
        )
        simulation.add_agent(person)
    return simulation


def main() -> None:
    simulation = counterflow()
    dt, count = simulation.delta_time(), simulation.agent_count()
    simulation.iterate(round(WARM_UP_SECONDS / dt))
    steps, began = round(TIMED_SECONDS / dt), time.perf_counter()
    simulation.iterate(steps)
    each = 1e9 * (time.perf_counter() - began) / (count * steps)
    result = {"version": jupedsim.__version__, "count": count, "dt": dt, "wall_ns_per_element_step": each}
    print(json.dumps(result))


if __name__ == "__main__":
    main()
