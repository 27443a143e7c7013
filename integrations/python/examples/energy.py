"""A gas of rounded squares with springs at their contacts, which shows which springs conserve energy.

Run `python energy.py`.
"""

import argparse

import numpy as np
from hitgrid import Shape, World
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Each square has a mass of 1.
SQUARE = Shape.rectangle(0.8, 0.8).rounded(0.1)
INERTIA = SQUARE.second_moment / SQUARE.area
ACROSS, SPACING, STIFFNESS, TIME_STEP = 6, 1.25, 2_000.0, 0.0005


def drift(springs: int, steps: int) -> float:
    """The energy's greatest change, as a share, with a spring on so many of each contact's points."""
    count, rng = ACROSS**2, np.random.default_rng(1)
    # Each row is x, y and the angle.
    poses = np.zeros((count, 3))
    poses[:, :2] = SPACING * np.column_stack(np.divmod(np.arange(count), ACROSS))
    speeds, masses = rng.normal(0, 1, (count, 3)), np.array([1, 1, INERTIA])
    world = World(period=ACROSS * SPACING)
    ids = world.insert_many(SQUARE, poses[:, :2])

    def forces() -> tuple[Floats, float]:
        """The force and torque on each square, and the energy in the springs."""
        world.set_poses(ids, poses[:, :2], poses[:, 2])
        contacts = world.step()
        is_used = np.arange(2) < np.minimum(contacts.point_count, springs)[:, None]
        depths = np.maximum(-contacts.point_separations, 0) * is_used
        pushes = STIFFNESS * depths[..., None] * contacts.normal[:, None]
        totals = np.zeros((count, 3))
        for index, shift, sign in (
            (contacts.index_a, 0, -1),
            (contacts.index_b, contacts.shift, 1),
        ):
            arms = contacts.points - (poses[index, :2] + shift)[:, None]
            torques = arms[..., 0] * pushes[..., 1] - arms[..., 1] * pushes[..., 0]
            np.add.at(totals, index, sign * np.dstack([pushes, torques]).sum(axis=1))
        return totals, STIFFNESS * (depths**2).sum() / 2

    start, (force, stored) = (masses * speeds**2).sum() / 2, forces()
    changes = np.zeros(steps)
    # Velocity Verlet.
    for step in range(steps):
        speeds += TIME_STEP / 2 * force / masses
        poses += TIME_STEP * speeds
        force, stored = forces()
        speeds += TIME_STEP / 2 * force / masses
        changes[step] = ((masses * speeds**2).sum() / 2 + stored) / start - 1
    return float(changes[np.abs(changes).argmax()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=40_000)
    steps = parser.parse_args().steps
    print(f"{drift(1, steps):+.2%} with a spring on the first point alone")
    print(f"{drift(2, steps):+.2%} with springs on both points")


if __name__ == "__main__":
    main()
