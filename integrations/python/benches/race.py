"""Races hitgrid against SciPy, vesin, Shapely, pymunk and the Rust library, on drifting discs.

A frame takes new positions and returns the touching pairs as arrays. hitgrid and pymunk give each
pair's normal and depth too. Each frame counts at its best of the rounds, and the table has the mean.
"""

import argparse
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import hitgrid
import numpy as np
import pymunk
import pymunk.batch
import shapely
import vesin
from numpy.typing import NDArray
from scipy.spatial import KDTree

Floats = NDArray[np.float64]
Frame = Callable[[Floats], int]

# There is one disc to each unit of area.
RADIUS, SPEED = 0.35, 0.05
WARM_UP = 3


def with_hitgrid(start: Floats, threads: int) -> Frame:
    world = hitgrid.World(max_threads=threads)
    ids = world.insert_many(hitgrid.Shape.circle(RADIUS), start)

    def frame(positions: Floats) -> int:
        world.set_positions(ids, positions)
        it = world.step()
        return min(map(len, (it.a, it.b, it.index_a, it.index_b, it.normal, it.depth)))

    return frame


def with_scipy(quick_build: bool) -> Frame:
    def frame(positions: Floats) -> int:
        tree = KDTree(
            positions, balanced_tree=not quick_build, compact_nodes=not quick_build
        )
        return len(tree.query_pairs(2 * RADIUS, output_type="ndarray"))

    return frame


def with_vesin(start: Floats, skin: float, threads: int) -> Frame:
    pairs = vesin.NeighborList(
        cutoff=2 * RADIUS, full_list=False, skin=skin, n_threads=threads
    )
    points = np.zeros((len(start), 3))

    def frame(positions: Floats) -> int:
        points[:, :2] = positions
        return len(pairs.compute(points, np.zeros((3, 3)), False, "ij", copy=False)[0])

    return frame


def with_shapely() -> Frame:
    def frame(positions: Floats) -> int:
        points = shapely.points(positions)
        a, b = shapely.STRtree(points).query(points, "dwithin", distance=2 * RADIUS)
        return int(np.count_nonzero(a < b))

    return frame


def with_pymunk(start: Floats) -> Frame:
    """Its step always runs its solver, so that gets one iteration and almost no time."""
    space, batch = pymunk.Space(), pymunk.batch
    space.iterations = 1
    space.use_spatial_hash(2 * RADIUS, 10 * len(start))
    for x, y in start:
        body = pymunk.Body(1, 1)
        body.position = x, y
        space.add(body, pymunk.Circle(body, RADIUS))
    fields, sent, received = batch.ArbiterFields, batch.Buffer(), batch.Buffer()
    wanted = fields.BODY_A_ID | fields.BODY_B_ID | fields.NORMAL | fields.DISTANCE_1
    space.collision_persistence = 1

    def frame(positions: Floats) -> int:
        sent.set_float_buf(positions.tobytes())
        batch.set_space_bodies(space, batch.BodyFields.POSITION, sent)
        space.step(1e-12)
        received.clear()
        batch.get_space_arbiters(space, wanted, received)
        return len(np.frombuffer(received.int_buf(), np.uintp)) // 2

    return frame


def play(frame: Frame, frames: Floats) -> Floats:
    """The seconds and the pairs of each frame."""
    results = np.zeros((len(frames), 2))
    for number, stored in enumerate(frames):
        positions, start = stored.copy(), time.perf_counter()
        pairs = frame(positions)
        results[number] = time.perf_counter() - start, pairs
    return results


def play_in_rust(frames: Floats, threads: int) -> Floats:
    command = ["cargo", "bench", "--quiet", "--bench", "drift", "--"]
    command += [str(frames.shape[1]), str(RADIUS), str(threads)]
    folder, data = Path(__file__).parent, frames.astype("<f8").tobytes()
    run = subprocess.run(
        command, input=data, stdout=subprocess.PIPE, cwd=folder, check=True
    )
    return np.array(run.stdout.split(), float).reshape(-1, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--discs", type=int, default=100_000)
    parser.add_argument("--frames", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1, help="for hitgrid and vesin")
    options = parser.parse_args()
    rng, threads = np.random.default_rng(1), options.threads
    start = rng.uniform(0, options.discs**0.5, (options.discs, 2))
    velocities = rng.uniform(-SPEED, SPEED, start.shape)
    frames = start + velocities * np.arange(WARM_UP + options.frames)[:, None, None]

    rivals: dict[str, Callable[[], Floats]] = {
        "hitgrid": lambda: play(with_hitgrid(start, threads), frames),
        "hitgrid in Rust": lambda: play_in_rust(frames, threads),
        "SciPy KDTree": lambda: play(with_scipy(quick_build=False), frames),
        "SciPy KDTree, unbalanced": lambda: play(with_scipy(quick_build=True), frames),
        "vesin": lambda: play(with_vesin(start, 0.0, threads), frames),
        "vesin, skin 0.7": lambda: play(with_vesin(start, 0.7, threads), frames),
        "vesin, skin 1.4": lambda: play(with_vesin(start, 1.4, threads), frames),
        "Shapely STRtree": lambda: play(with_shapely(), frames),
        "pymunk": lambda: play(with_pymunk(start), frames),
    }
    rounds = [[run() for run in rivals.values()] for _ in range(options.rounds)]
    best = np.min(rounds, axis=0)[:, WARM_UP:].mean(axis=1)
    print("| Library | Frame, ms | Times hitgrid's | Pairs |\n|---|--:|--:|--:|")
    for name, (seconds, pairs) in zip(rivals, best, strict=True):
        print(
            f"| {name} | {1e3 * seconds:.2f} | {seconds / best[0, 0]:.2f} | {pairs:,.0f} |"
        )


if __name__ == "__main__":
    main()
