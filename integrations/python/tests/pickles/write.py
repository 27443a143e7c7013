"""Pickles one of each kind of object into the file that is named, with whatever hitgrid is installed.

Each release that changes a pickled form adds a file here. The old files are never written again.
"""

import pickle
import sys
from pathlib import Path
from typing import Any

import hitgrid
from hitgrid import Shape


def objects() -> dict[str, Any]:
    slope = Shape.polygon([[0, 0], [1, 0], [1, 1]])
    shapes = [
        Shape.point(),
        Shape.circle(0.5),
        Shape.rectangle(1, 2).rounded(0.25),
        Shape.capsule([0, 0], [1, 1], 0.5),
        Shape.polygon([[0, 0], [4, 0], [4, 4], [0, 4]], [[[1, 1], [2, 1], [2, 2]]]),
        Shape.polyline([[0, 0], [1, 1], [2, 0]]).one_sided(),
        Shape.tiles([1, 1], [[0, 0], [1, 0]]),
        Shape.tile_map([1, 1], [slope], [[0, 0], [2, 0]], 0),
        Shape.compound([slope, Shape.circle(1)], [[0, 0], [3, 0]], [0.5, 0]),
        Shape.half_plane([0, -9], [0, 1]),
        Shape.line([0, 20], [1, 20]),
    ]
    world = hitgrid.World(contact_margin=0.125, period=(400, None))
    world.insert_many(shapes, [[20 + 10 * x, 0] for x in range(11)], fixed=True)
    lift = world.insert(Shape.rectangle(4, 1), user_data=7)
    hero, character = world.insert(Shape.circle(0.5), [0, 2]), hitgrid.Character()
    movement = character.move_body(world, hero, [0, -2])
    world.insert_many(Shape.rectangle(1, 1), [[10, 0], [10.75, 0]])
    world.step_pairs()
    world.insert(Shape.circle(1), [10, 1], sensor=True)
    made = {
        "shapes": shapes,
        "ids": (lift, hero),
        "character": character,
        "movement": movement,
        "pairs": world.step_pairs(),
        "events": world.events(),
        "contacts": world.step(),
        "hits": world.cast_rays([-5, 0], [[1, 0], [0, 1]], 9),
        "ray_hits": world.cast_rays_all([-5, 0], [1, 0], 17),
        "neighbors": world.nearest([0, 5], 2),
        "matches": world.bodies_at([0, 0]),
        "shape_contacts": world.contacts_with(Shape.circle(1), [0, -1]),
        "world": world,
    }
    if hasattr(hitgrid, "ContactStore"):
        store = hitgrid.ContactStore()
        store.update(world.step())[:] = [1.5, 2.5]
        made["store"], made["max_threads"] = store, 3
        world.max_threads = 3
        made["others"] = [
            hitgrid.QueryFilter(mask=3, skip=[hero], exclude=[lift]),
            hitgrid.geometry.Line.from_direction([0, 1], [3, 7]),
            hitgrid.geometry.Circle([0, 1], [2, 3]),
            hitgrid.level.Rule.by_value(1, "solid").on_layer("Walls"),
            hitgrid.geometry.Segment([0, 1], [2, 3]),
            hitgrid.geometry.Bounds([0, 1], [2, 3]),
            hitgrid.geometry.Polygon([[0, 0], [2, 0], [0, 1]]),
            hitgrid.Location.INSIDE,
            hitgrid.StaleIdError("no such body"),
        ]
        made["results"] = results()
    return made


def results() -> list[object]:
    """Those that release 0.2.0 lacks, and its impacts. Each has a row."""
    box, disc = Shape.rectangle(2, 2), Shape.circle(1)
    floor = Shape.tiles([1, 1], [[0, -2], [1, -2]])
    world = hitgrid.World()
    world.insert(floor, fixed=True)
    ids = world.insert_many(0.25, [[0.5, 1], [1.5, 1]], bullet=[False, True])
    world.translate(ids[1:], [0, -9])
    line = hitgrid.geometry.Line([3, 0], [3, 1])
    return [
        world.step().impacts,
        world.stats(),
        world.settings(),
        world.nearest_to_shapes(box, [0, 5]),
        world.signed_distance([0.5, -1.25]),
        world.slide_bodies(ids[:1], [0, -5]),
        world.draw(),
        floor.tiles_at(),
        hitgrid.cast_rays(box, [-5, 0], [1, 0]),
        hitgrid.contacts(box, disc, positions_b=[0, 1.5]),
        hitgrid.crossings(box, disc),
        hitgrid.gaps(box, disc, positions_b=[0, 5]),
        hitgrid.parts_touching(floor, box),
        line.intersect_circle(hitgrid.geometry.Circle([0, 0], 5)),
    ]


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(pickle.dumps(objects(), protocol=4))
