"""Levels, crowds, slides and characters."""

from pathlib import Path

import numpy as np
import pytest
from hitgrid import Character, QueryFilter, Shape, World
from hitgrid.level import Level, Rule
from scipy.spatial.distance import pdist

ROOT = Path(__file__).parents[3]
MINE = ROOT / "tests/fixtures/levels/mine.ldtk"
MAP = b"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
 <properties><property name="music" value="calm"/></properties>
 <tileset firstgid="1" name="art" tilewidth="8" tileheight="8" tilecount="4" columns="2"/>
 <layer id="1" name="Ground" width="3" height="2"><data encoding="csv">0,0,0,1,2,1</data></layer>
 <objectgroup id="2" name="Things">
  <properties><property name="lit" type="bool" value="true"/></properties>
  <object id="1" name="gem" type="coin" x="8" y="0" width="4" height="4">
   <properties><property name="worth" type="int" value="5"/></properties>
  </object>
  <object id="2" name="start" x="2" y="3"><point/></object>
 </objectgroup>
</map>"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "map.tmx").write_bytes(MAP)
    return tmp_path / "map.tmx"


def test_a_level_loads_by_its_rules_and_names_what_is_hit(path):
    world, rules = (
        World(),
        [Rule.by_layer("Ground", "solid"), Rule.by_class("coin", "sensor")],
    )
    level = Level.load(
        path, world, rules, y_up=True, scale=0.5, offset=[100, 0], membership=4
    )
    assert level.bounds() == (100, -8, 112, 0) and set(world.settings().membership) == {
        4
    }
    hits = world.cast_rays([[102, 5], [106, 5]], [0, -1])
    assert hits.distance.tolist() == [9, 9]
    assert [level.item(world, it.body, it.part).tile for it in hits] == [
        ("art", 0),
        ("art", 1),
    ]
    gem = level.find("coin")
    assert (gem.name, gem.role, gem.properties, gem.layer_property("lit")) == (
        "gem",
        "sensor",
        {"worth": 5},
        True,
    )
    assert level.item(world, gem.body) == gem and gem.shape.area == 4
    assert level.find("start").position.tolist() == [101, -1.5]
    assert level.levels()[0].properties == {"music": "calm"}
    assert sorted(level.bodies()) == world.ids().tolist()
    level.unload(world)
    assert len(world) == 0


@pytest.mark.parametrize(
    ("rule", "chosen"),
    [
        (Rule.by_property("worth", "one_way"), ["gem"]),
        (Rule.by_property_value("worth", 5, "one_way"), ["gem"]),
        (Rule.by_value(1, "one_way").on_layer("Ground"), [""]),
    ],
)
def test_each_rule_chooses_its_items(path, rule, chosen):
    items = Level.load(path, World(), [rule]).items()
    assert [it.name for it in items if it.role == "one_way"] == chosen


def test_a_levels_functions_may_use_the_world_and_may_raise():
    world, files = World(), {Path("in/memory.tmx"): MAP}

    def roles(item):
        return "solid" if item.name == "gem" and len(world) == 0 else "ignored"

    level = Level.load("in/memory.tmx", world, roles=roles, reader=files.__getitem__)
    assert world.ids().tolist() == [level.find("gem").body]
    with pytest.raises(ZeroDivisionError):
        Level.load(
            "in/memory.tmx", world, roles=lambda _: 1 / 0, reader=files.__getitem__
        )
    with pytest.raises(ValueError, match="roles: 'None' is none of"):
        Level.load(
            "in/memory.tmx", world, roles=lambda _: None, reader=files.__getitem__
        )
    assert len(world) == 1


def test_a_bad_load_says_why_and_inserts_nothing(path):
    world = World()
    for rules, options, kind, message in [
        (None, {}, ValueError, "Ground"),
        ([Rule.by_layer("Walls", "solid")], {}, ValueError, "Walls"),
        (["Ground"], {}, TypeError, "rules, row 0"),
        (None, {"scale": 0}, ValueError, "scale: "),
        (None, {"y_down": True}, TypeError, "y_down"),
    ]:
        with pytest.raises(kind, match=message):
            Level.load(path, world, rules, **options)
    assert len(world) == 0


def test_the_rooms_of_a_project_load_one_by_one():
    rooms, world = Level.list(MINE), World()
    assert rooms
    for room in rooms:
        level = Level.load(
            MINE,
            world,
            [Rule.by_class("dirt", "solid")],
            level=room.name,
            offset=-room.origin,
        )
        assert [it.origin.tolist() for it in level.levels()] == [[0, 0]]
        level.unload(world)


def test_a_crowd_spreads_out_and_stays_behind_a_wall():
    world = World()
    wall = world.insert(Shape.half_plane([3, 0], [-1, 0]), fixed=True)
    ids = world.insert_many(0.3, np.zeros((30, 2)))
    made = sum(world.move_crowd(ids, [0.03, 0]) for _ in range(150))
    positions = world.positions(ids)
    np.testing.assert_allclose(made, positions, atol=1e-9)
    assert 2.6 < positions[:, 0].max() < 2.7 and pdist(positions).min() > 0.55
    world.move_crowd(ids, [1, 0], filter=QueryFilter(skip=wall))
    assert world.positions(ids)[:, 0].max() > 3
    with pytest.raises(ValueError, match=r"ids.* twice"):
        world.move_crowd(ids[[0, 0]], [1, 0])


def test_shares_split_a_push():
    world = World()
    ids = world.insert_many(0.5, [[0, 0], [0.9, 0]])
    boss, other = world.move_crowd(ids, [0, 0], shares=[0.1, 1])[:, 0]
    assert other > 0 and other == pytest.approx(-10 * boss)


def test_slides_list_what_they_meet():
    world, disc = World(), Shape.circle(0.5)
    floor = world.insert(Shape.rectangle(20, 1), [0, -0.5], fixed=True)
    shapes = world.slide_shapes(disc, [[0, 9], [0, 1.51]], [2, -2])
    np.testing.assert_allclose(shapes.translation, [[2, -2], [2, -1]])
    assert (shapes.supports.row.tolist(), shapes.surfaces.body.tolist()) == (
        [1],
        [floor],
    )
    ball = world.insert(disc, [0, 1.51])
    np.testing.assert_allclose(world.slide_bodies(ball, [2, -2]).translation, [[2, -1]])
    stopped = world.slide_bodies(ball, [2, -2], straight=True)
    np.testing.assert_allclose(
        [stopped.translation, stopped.surfaces.normal], [[[1, -1]], [[0, 1]]]
    )
    assert world.slide(ball, [2, -2], filter=QueryFilter(skip=floor)).tolist() == [
        [2, -2]
    ]
    world.set_positions(ball, [0, -0.8])
    assert (
        world.push_out(ball, 3)[0, 1]
        < 0
        < world.push_out(ball, 3, came_from=[0, 2])[0, 1]
    )


def test_a_group_rides_a_lift_and_pushes_its_crates():
    world = World()
    lift = world.insert(Shape.rectangle(20, 1), [0, -1.01], fixed=True)
    ids = world.insert_many(Shape.rectangle(1, 1), [[0, 0], [1.01, 0], [2.02, 0]])
    group = [Character(pushable=it > 0) for it in range(3)]
    for _ in range(10):
        world.translate(lift, [0, 0.05])
        moved = Character.move_group(
            group, world, ids, [[0.1, -0.2], [0, -0.2], [0, -0.2]]
        )
    np.testing.assert_allclose(world.positions(ids[2]), [[3.02, 0.5]])
    np.testing.assert_allclose(moved[0].ground_motion, [0, 0.05])
    assert {it.body for it in moved[0].surfaces} == {lift, ids[1]}
    with pytest.raises(ValueError, match="characters, row 1"):
        Character.move_group([group[0]] * 3, world, ids, [0, 0])


def test_a_character_slips_past_a_corner_stays_behind_and_turns_over():
    def start(**settings):
        world = World()
        block = world.insert(Shape.rectangle(2, 1), [1.4, 2], fixed=True)
        return world, block, world.insert(Shape.rectangle(1, 1)), Character(**settings)

    world, block, hero, character = start(corner_correction=0.2)
    assert character.move_body(world, hero, [0, 2]).ceiling is None
    world, block, hero, character = start(riding=False)
    assert character.move_body(world, hero, [0, 2]).ceiling.body == block
    character.set_up([0, -1])
    assert character.move_body(world, hero, [0, 0.1]).ground.body == block
    world.translate(block, [-0.25, 0])
    assert character.move_body(world, hero, [0, 0.1]).translation[0] == 0


def test_a_character_that_moved_with_its_ship_is_not_carried_again():
    world, character = World(), Character()
    ids = world.insert_many(Shape.rectangles([9, 1], 1), [[0, -1.01], [0, 0]])
    character.move_body(world, ids[1], [0, -0.1])
    world.translate(ids, [0.25, 0])
    character.move_frame([0.25, 0])
    assert character.move_body(world, ids[1], [0, -0.1]).translation[0] == 0
