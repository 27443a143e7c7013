"""A robot drives through a map. It scans to see the walls, and checks the clearance of its footprint.

Run `python robot.py OUT.png`. It needs matplotlib.
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np
from hitgrid import Shape, World
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# In metres.
CELL, RANGE, SAFE = 0.05, 4.0, 0.2
FOOTPRINT = Shape.rectangle(0.7, 0.4).rounded(0.05)
BEAMS = np.radians(np.arange(360))


def building() -> World:
    """An occupancy grid of three rooms, with a table and two pillars."""
    solid = np.ones((160, 240), bool)
    solid[3:-3, 3:-3] = False
    solid[:, 79:82] = solid[:, 159:162] = True
    solid[104:134, 79:82] = solid[36:57, 159:162] = False
    world = World()
    world.insert(Shape.from_grid([CELL, CELL], solid), fixed=True)
    world.insert(Shape.rectangle(1.6, 0.8), [2.4, 2.2], 0.5, fixed=True)
    world.insert_many(Shape.circles([0.3, 0.4]), [[5.1, 2.8], [10.62, 3.7]], fixed=True)
    return world


def route() -> tuple[Floats, Floats]:
    """Positions and headings along a curve through both doors."""
    x = np.linspace(1, 11, 400)
    y = 4.15 + 1.8 * np.cos(np.pi * (x - 4) / 4)
    return np.column_stack([x, y]), np.arctan(np.gradient(y, x))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", help="the image to write")
    options = parser.parse_args()
    world, (positions, headings) = building(), route()

    # Origins of shape (400, 1, 2) and directions of shape (400, 360, 2) make 400 scans.
    angles = headings[:, None] + BEAMS
    directions = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    scans = world.cast_rays(positions[:, None], directions, RANGE)
    clearance = world.nearest_to_shapes(FOOTPRINT, positions, headings)
    tightest, shown = clearance.distance.argmin(), len(positions) // 2

    figure, (picture, chart) = plt.subplots(
        2, 1, figsize=(8, 7.5), height_ratios=[3, 1], layout="constrained"
    )
    for shape, position, angle in zip(
        world.shapes(), world.positions(), world.angles(), strict=True
    ):
        for outline in shape.outlines(position, angle):
            picture.plot(*outline.T, color="0.75", linewidth=1)
    picture.plot(*scans[scans.hit].point.T, ",", color="black")
    ends = (
        positions[shown]
        + directions[shown] * scans[shown].distance.clip(max=RANGE)[:, None]
    )
    beams = [[positions[shown], end] for end in ends]
    picture.add_collection(
        LineCollection(beams, color="orange", linewidth=0.3, zorder=0)
    )
    dots = picture.scatter(*positions.T, c=clearance.distance, s=6, vmin=0)
    for pose in (shown, tightest):
        (outline,) = FOOTPRINT.outlines(positions[pose], headings[pose])
        picture.plot(*outline.T, color="red" if pose == tightest else "black")
    picture.set(
        aspect="equal",
        title="The walls that were seen, one scan, and the tightest pose",
    )
    figure.colorbar(dots, label="clearance, m")

    chart.plot(positions[:, 0], scans.distance.min(axis=1), label="shortest beam")
    chart.plot(positions[:, 0], clearance.distance, label="clearance of the footprint")
    chart.axhline(SAFE, color="red", linestyle=":", label="safe")
    chart.set(xlabel="x, m", ylabel="m", ylim=(0, None))
    chart.legend(loc="upper center", ncols=3, bbox_to_anchor=(0.5, 1.25), frameon=False)
    figure.savefig(options.plot)
    least, unsafe = (
        clearance.distance[tightest],
        len(clearance[clearance.distance < SAFE]),
    )
    print(
        f"{least:.3f} m is the least clearance, and {unsafe} poses have less than {SAFE} m"
    )


if __name__ == "__main__":
    main()
