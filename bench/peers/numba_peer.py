"""Times hand-fused Numba kernels on the work of fountain.toml, boids.toml or sheet.toml in scenes/.

The serial variant is compiled without Numba's parallel runtime. The parallel one takes its threads from
NUMBA_NUM_THREADS, and may be the faster even on one.
"""

import argparse
import json

import numba

import numba_boids
import numba_cloth
import numba_particles
from workloads import time_steps

WORKLOADS = {
    "particles": numba_particles.prepare,
    "boids": numba_boids.prepare,
    "cloth": numba_cloth.prepare_grid,
    "cloth-mesh": numba_cloth.prepare_mesh,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument("--variant", choices=["serial", "parallel"], default="serial")
    arguments = parser.parse_args()

    work = WORKLOADS[arguments.workload](parallel=arguments.variant == "parallel")
    result = {
        "version": numba.__version__,
        "count": work.count,
        "wall_ns_per_element_step": round(time_steps(work), 3),
        "check": work.check(),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
