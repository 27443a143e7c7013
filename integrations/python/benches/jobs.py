"""Times whole jobs against Shapely and numba, on one thread, and checks that the answers agree.

Each side counts at its least CPU time of the rounds, which alternate. It prints a Markdown table.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import hitgrid
import numba
import numpy as np
import shapely
from hitgrid import Shape, World
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Array = NDArray[Any]

COUNTRIES = Path(__file__).resolve().parents[4] / "shared/scenes/countries.json"
BEAMS = np.linspace(0, 2 * np.pi, 360, endpoint=False) + 0.001
FAN = np.column_stack([np.cos(BEAMS), np.sin(BEAMS)])


def are_close(ours: Array, theirs: Array) -> bool:
    return np.allclose(ours, theirs, rtol=0, atol=1e-9)


@dataclass
class Job:
    name: str
    rival: str
    ours: Callable[[], Array]
    theirs: Callable[[], Array]
    agree: Callable[[Array, Array], bool] = are_close


def rings(centers: Floats, radii: Floats) -> Floats:
    """A ring about each centre, with a vertex at each of its radii."""
    turns = np.random.default_rng(0).uniform(0, 2 * np.pi, (len(centers), 1))
    angles = turns + np.linspace(0, 2 * np.pi, radii.shape[1], endpoint=False)
    spokes = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    vertices: Floats = centers[:, None] + radii[..., None] * spokes
    return vertices


def touching(name: str, geometries: Array) -> Job:
    def ours() -> Array:
        world = World(max_threads=1)
        world.insert_many(geometries)
        pairs = world.step_pairs()
        return pairs.index_a * len(geometries) + pairs.index_b

    def theirs() -> Array:
        a, b = shapely.STRtree(geometries).query(geometries, predicate="intersects")
        keys: Array = (a * len(geometries) + b)[a < b]
        return keys

    return Job(
        name, "`STRtree`", ours, theirs, lambda a, b: np.array_equal(a, np.sort(b))
    )


def pairs(countries: Path) -> Iterator[Job]:
    rng, count = np.random.default_rng(1), 100_000
    centers = rng.uniform(0, count**0.5, (count, 2))
    convex = rings(centers, rng.uniform(0.2, 0.5, (count, 1)).repeat(16, axis=1))
    yield touching("Pairs of 100,000 convex 16-gons", shapely.polygons(convex))
    stars = rings(centers, rng.uniform(0.25, 0.5, (count, 16)))
    yield touching("Pairs of 100,000 concave 16-gons", shapely.polygons(stars))
    for vertices, stride in ((2, 0.6), (16, 0.15)):
        walks = centers[:, None] + rng.normal(0, stride, (count, vertices, 2)).cumsum(1)
        name = f"Pairs of 100,000 lines of {vertices} vertices"
        yield touching(name, shapely.linestrings(walks))
    if countries.exists():
        bodies = json.loads(countries.read_text("utf-8"))["bodies"]
        outlines = [shapely.Polygon(it["points"], it.get("holes")) for it in bodies]
        name = f"Pairs of {len(bodies):,} outlines of countries"
        yield touching(name, np.array(outlines))


@numba.njit()
def scan_edges(edges: Floats, origins: Floats, fan: Floats) -> Floats:
    """Every ray against each edge of its room, as one would first write it."""
    found = np.empty((len(origins), len(fan)))
    for room in range(len(origins)):
        ox, oy = origins[room, 0], origins[room, 1]
        for ray in range(len(fan)):
            dx, dy, best = fan[ray, 0], fan[ray, 1], np.inf
            for edge in range(edges.shape[1]):
                ax, ay = edges[room, edge, 0, 0], edges[room, edge, 0, 1]
                ex, ey = edges[room, edge, 1, 0] - ax, edges[room, edge, 1, 1] - ay
                cross = dx * ey - dy * ex
                if cross != 0:
                    far = ((ax - ox) * ey - (ay - oy) * ex) / cross
                    along = ((ax - ox) * dy - (ay - oy) * dx) / cross
                    if 0 <= far < best and 0 <= along <= 1:
                        best = far
            found[room, ray] = best
    return found


@numba.njit(fastmath=True, error_model="numpy")
def scan_edges_in_vectors(edges: Floats, origins: Floats, fan: Floats) -> Floats:
    """The same with the loops swapped and no branch, so that it runs in SIMD vectors."""
    found = np.full((len(origins), len(fan)), 1e30)
    dx, dy = fan[:, 0].copy(), fan[:, 1].copy()
    for room in range(len(origins)):
        best = found[room]
        for edge in edges[room]:
            ax, ay = edge[0, 0] - origins[room, 0], edge[0, 1] - origins[room, 1]
            ex, ey = edge[1, 0] - edge[0, 0], edge[1, 1] - edge[0, 1]
            for ray in range(len(fan)):
                scale = 1 / (dx[ray] * ey - dy[ray] * ex)
                far = (ax * ey - ay * ex) * scale
                along = (ax * dy[ray] - ay * dx[ray]) * scale
                is_hit = (far >= 0) & (along >= 0) & (along <= 1)
                best[ray] = min(best[ray], far if is_hit else 1e30)
    return found


def rooms(boxes: int) -> Iterator[Job]:
    """Rooms of four walls and some turned boxes, with a scanner at a free place in each."""
    rng, count, side = np.random.default_rng(2), 256, 20.0
    corners = 1.5 * side * np.column_stack(np.divmod(np.arange(count), 16))
    walls = corners[:, None] + side * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    origins = corners + rng.uniform(2, side - 2, (count, 2))
    size = (20 / boxes) ** 0.5
    places = corners[:, None] + rng.uniform(1, side - 1, (count, 2 * boxes, 2))
    is_near = np.linalg.norm(places - origins[:, None], axis=-1) < 1.1 * size
    chosen = np.argsort(is_near, axis=1, kind="stable")[:, :boxes, None]
    centers = np.take_along_axis(places, chosen, axis=1).reshape(-1, 2)
    radii = size * rng.uniform(0.4, 1, (len(centers), 1)).repeat(4, axis=1)
    solids = rings(centers, radii).reshape(count, boxes, 4, 2)

    world = World(max_threads=1)
    world.insert_many(shapely.linearrings(walls), fixed=True)
    world.insert_many(shapely.polygons(solids).ravel(), fixed=True)
    starts = np.concatenate([walls[:, None], solids], axis=1)
    edges = np.stack([starts, np.roll(starts, -1, 2)], 3).reshape(count, -1, 2, 2)
    for kind, scan in (("plain", scan_edges), ("SIMD", scan_edges_in_vectors)):
        yield Job(
            f"360 rays in each of 256 rooms of {edges.shape[1]} edges",
            f"numba, {kind} loop",
            lambda: world.cast_rays(origins[:, None], FAN).distance,
            partial(scan, edges, origins, FAN),
        )


@numba.njit(error_model="numpy")
def scan_cells(solid: Array, origins: Floats, fan: Floats) -> Floats:
    """Amanatides and Woo's walk, on a grid with a solid border."""
    found = np.empty((len(origins), len(fan)))
    for scan in range(len(origins)):
        ox, oy = origins[scan]
        for ray in range(len(fan)):
            dx, dy = fan[ray]
            x, y, far = int(ox), int(oy), 0.0
            step_x, step_y = (1 if dx > 0 else -1), (1 if dy > 0 else -1)
            next_x, next_y = (x + (dx > 0) - ox) / dx, (y + (dy > 0) - oy) / dy
            each_x, each_y = abs(1 / dx), abs(1 / dy)
            while not solid[y, x]:
                if next_x < next_y:
                    far, next_x, x = next_x, next_x + each_x, x + step_x
                else:
                    far, next_y, y = next_y, next_y + each_y, y + step_y
            found[scan, ray] = far
    return found


def occupancy() -> Job:
    rng, solid = np.random.default_rng(3), np.ones((1000, 1000), bool)
    solid[1:-1, 1:-1] = False
    for x, y, width, height in rng.integers([0, 0, 2, 2], [990, 990, 30, 30], (600, 4)):
        solid[y : y + height, x : x + width] = True
    free = rng.choice(np.argwhere(~solid)[:, ::-1], 256)
    origins = free + rng.uniform(0.1, 0.9, free.shape)
    world = World(max_threads=1)
    world.insert(Shape.from_grid([1, 1], solid), fixed=True)
    return Job(
        "256 scans of 360 rays on a grid of 1,000 by 1,000",
        "numba, cell walk",
        lambda: world.cast_rays(origins[:, None], FAN).distance,
        lambda: scan_cells(solid, origins, FAN),
    )


def clearance() -> Job:
    rng, count = np.random.default_rng(4), 30_000
    radii = rng.uniform(0.8, 2, (400, 8))
    obstacles = shapely.polygons(rings(rng.uniform(0, 100, (400, 2)), radii))
    positions, angles = rng.uniform(0, 100, (count, 2)), rng.uniform(-3, 3, count)
    corners = np.array([-0.5 - 0.3j, 0.5 - 0.3j, 0.5 + 0.3j, -0.5 + 0.3j])
    turned = np.exp(1j * angles)[:, None] * corners
    placed = shapely.polygons(
        positions[:, None] + np.stack([turned.real, turned.imag], axis=-1)
    )
    tree, world = shapely.STRtree(obstacles), World(max_threads=1)
    world.insert_many(obstacles, fixed=True)
    footprint = Shape.rectangle(1, 0.6)
    return Job(
        "The clearance of 30,000 footprints among 400 polygons",
        "`query_nearest`",
        lambda: world.nearest_to_shapes(footprint, positions, angles).distance,
        lambda: tree.query_nearest(placed, return_distance=True, all_matches=False)[1],
    )


def county() -> Job:
    """An outline of 2,000 vertices that is rough at every scale, as a border is."""
    rng, waves = np.random.default_rng(5), np.arange(1, 1001)
    spectrum = np.exp(2j * np.pi * rng.random(1000)) / waves**1.1
    radii = np.exp(250 * np.fft.irfft(np.append(0, spectrum)))
    outline = shapely.Polygon(rings(np.zeros((1, 2)), radii[None])[0])
    points = rng.uniform(outline.bounds[:2], outline.bounds[2:], (1_000_000, 2))
    shape, (x, y) = Shape.from_geo(outline), points.T.copy()
    shapely.prepare(outline)
    return Job(
        "A million points in an outline of 2,000 vertices",
        "`intersects_xy`",
        lambda: hitgrid.locate(shape, points) <= 0,
        lambda: shapely.intersects_xy(outline, x, y),
        np.array_equal,
    )


def growth(name: str, radii: Floats) -> Job:
    """Both worlds jiggle their polygons and step. One grows them first."""
    rng, count = np.random.default_rng(6), len(radii)
    outlines = rings(np.zeros((count, 2)), radii)
    shapes = Shape.polygons(outlines)
    start = rng.uniform(0, count**0.5, (count, 2))
    frames = start + rng.normal(0, 0.002, (20, count, 2)).cumsum(axis=0)
    factors = np.linspace(0.998, 1, len(frames))

    def play(grows: bool) -> Callable[[], Array]:
        world = World(max_threads=1)
        ids = world.insert_many(shapes, start)

        def run() -> Array:
            for positions, factor in zip(frames, factors, strict=True):
                if grows:
                    world.update(ids, shape=shapes, scale=factor)
                world.set_positions(ids, positions)
                contacts = world.step()
            return contacts.depth

        return run

    name = f"Growing 10,000 {name} and stepping, 20 times"
    return Job(name, "the steps alone", play(grows=True), play(grows=False))


def growths() -> Iterator[Job]:
    rng = np.random.default_rng(7)
    yield growth("hexagons", rng.uniform(0.3, 0.5, (10_000, 1)).repeat(6, axis=1))
    yield growth("concave 12-gons", rng.uniform(0.25, 0.5, (10_000, 12)))


def race(job: Job, rounds: int) -> str:
    # This also compiles the rival, and warms the caches of both.
    if not job.agree(job.ours(), job.theirs()):
        raise SystemExit(f"{job.name}: the answers differ")
    best, spent = [np.inf, np.inf], 0.0
    # A short job gets more rounds.
    while rounds > 0 or spent < 2:
        for side, run in enumerate((job.ours, job.theirs)):
            start = time.process_time()
            run()
            seconds = time.process_time() - start
            best[side], spent = min(best[side], seconds), spent + seconds
        rounds -= 1
    ours, theirs = 1e3 * np.array(best)
    return f"| {job.name} | {job.rival} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.2f} |"


def main() -> None:
    groups: dict[str, Callable[[], Iterator[Job]]] = {
        "pairs": lambda: pairs(options.countries),
        "rooms": lambda: chain(rooms(20), rooms(209)),
        "grid": lambda: iter([occupancy()]),
        "clearance": lambda: iter([clearance()]),
        "points": lambda: iter([county()]),
        "growth": growths,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=groups, default=list(groups))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--countries",
        type=Path,
        default=COUNTRIES,
        help="a scene file of polygons; its row is left out if there is none",
    )
    options = parser.parse_args()
    print("| Job | Rival | hitgrid, ms | Rival, ms | Times the rival's speed |")
    print("|---|---|--:|--:|--:|")
    for group in options.only:
        for job in groups[group]():
            print(race(job, options.rounds), flush=True)


if __name__ == "__main__":
    main()
