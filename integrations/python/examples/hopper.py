"""Grains drain from a hopper, at the steady rate that makes an hourglass keep time.

Run `python hopper.py OUT.png`. It needs matplotlib.
"""

import argparse

import hitgrid
import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# In grain diameters, with a gravity and a grain mass of 1.
WIDTH, OUTLET, GRAINS = 40.0, 9.0, 3000
STIFFNESS, DAMPING, FRICTION = 20_000.0, 40.0, 0.4
TIME_STEP = 0.002
WALL = np.array([[OUTLET / 2, 0], [WIDTH / 2, 12], [WIDTH / 2, 120]])


def accelerations(contacts: hitgrid.Contacts, velocities: Floats) -> Floats:
    """A spring and a dashpot along each normal, and sliding friction across it."""
    a, b, normal = contacts.index_a, contacts.index_b, contacts.normal
    tangent = normal[:, ::-1] * [-1, 1]
    relative = velocities[b] - velocities[a]
    push = np.maximum(
        STIFFNESS * contacts.depth - DAMPING * (relative * normal).sum(axis=1), 0
    )
    drag = np.clip(
        -DAMPING * (relative * tangent).sum(axis=1), -FRICTION * push, FRICTION * push
    )
    force = push[:, None] * normal + drag[:, None] * tangent
    count = len(velocities)
    totals = [
        np.bincount(b, axis, count) - np.bincount(a, axis, count) for axis in force.T
    ]
    result: Floats = np.column_stack(totals) + np.array([0.0, -1.0])
    return result


def drain(steps: int) -> tuple[Floats, Floats, Floats]:
    """The grains' last positions and speeds, and how many had left after each step."""
    row, column = np.divmod(np.arange(GRAINS), 35)
    positions = np.column_stack([1.1 * (column - 17.25 + row % 2 / 2), 13 + 0.96 * row])
    world = hitgrid.World()
    grains = world.insert_many(
        np.random.default_rng(1).uniform(0.45, 0.55, GRAINS), positions
    )
    walls = [hitgrid.Shape.polyline(WALL * [side, 1]).rounded(0.3) for side in (-1, 1)]
    world.insert_many(walls, fixed=True)

    # The walls have indices too, after the grains', and stay at rest.
    velocities, gone = np.zeros((len(world), 2)), np.zeros(steps)
    for step in range(steps):
        velocities[:GRAINS] += (
            TIME_STEP * accelerations(world.step(), velocities)[:GRAINS]
        )
        positions += TIME_STEP * velocities[:GRAINS]
        world.set_positions(grains, positions)
        gone[step] = np.count_nonzero(positions[:, 1] < 0)
    return positions, np.hypot(*velocities[:GRAINS].T), gone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", help="the image to write")
    parser.add_argument("--steps", type=int, default=30_000)
    options = parser.parse_args()
    positions, speeds, gone = drain(options.steps)

    figure, (picture, chart) = plt.subplots(1, 2, figsize=(9, 5), layout="constrained")
    dots = picture.scatter(*positions.T, c=speeds, s=7, vmin=0, vmax=5)
    for side in (-1, 1):
        picture.plot(*(WALL * [side, 1]).T, color="black")
    picture.set(aspect="equal", xlim=(-WIDTH / 2 - 2, WIDTH / 2 + 2), ylim=(-20, 70))
    figure.colorbar(dots, label="speed")
    chart.plot(TIME_STEP * np.arange(options.steps), gone)
    chart.set(xlabel="time", ylabel="grains that have left")
    figure.savefig(options.plot)
    print(f"{gone[-1]:.0f} of {GRAINS} grains left the hopper")


if __name__ == "__main__":
    main()
