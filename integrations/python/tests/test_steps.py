import copy
import pickle

import hitgrid
import numpy as np
import pytest
from hitgrid import Shape, World
from scipy.spatial import KDTree


def pairs_of(found):
    return set(zip(found.index_a.tolist(), found.index_b.tolist(), strict=True))


@pytest.mark.parametrize("period", [None, 100.0])
def test_drifting_discs_have_scipys_pairs(period):
    rng = np.random.default_rng(1)
    positions = rng.uniform(0, 100, (12_000, 2))
    world = World(period=period)
    ids = world.insert_many(Shape.circle(0.3), positions)
    before = set()
    for frame in range(6):
        positions += rng.normal(0, 0.05, positions.shape)
        world.set_positions(ids, positions)
        wrapped = positions % period if period else positions
        expected = KDTree(wrapped, boxsize=period).query_pairs(0.6)
        assert pairs_of(world.step() if frame % 2 else world.step_pairs()) == expected
        events = world.events()
        assert pairs_of(events) == expected ^ before
        assert events.started.sum() == len(expected - before)
        before = expected


def test_a_radius_for_each_gives_the_depths_normals_and_points():
    rng = np.random.default_rng(2)
    positions, radii = rng.uniform(0, 20, (500, 2)), rng.uniform(0.1, 0.6, 500)
    world = World(period=(20, None), contact_margin=0.1)
    ids = world.insert_many(radii, positions)
    found = world.step()
    a, b = found.index_a, found.index_b
    offset = positions[b] + found.shift - positions[a]
    length = np.linalg.norm(offset, axis=1)
    assert found.shift.any() and (found.separation > 0).any()
    np.testing.assert_array_equal([ids[a], ids[b]], [found.a, found.b])
    np.testing.assert_array_equal(hitgrid.index(ids), np.arange(500))
    np.testing.assert_allclose(
        found.separation, length - radii[a] - radii[b], atol=1e-12
    )
    np.testing.assert_array_equal(found.depth, np.maximum(-found.separation, 0))
    np.testing.assert_allclose(found.normal, offset / length[:, None], atol=1e-12)
    middle = positions[a] + found.normal * (radii[a] + found.separation / 2)[:, None]
    np.testing.assert_allclose(found.points[:, 1], middle, atol=1e-12)


def test_arrays_outlive_later_steps_and_their_world():
    world = World()
    ids = world.insert_many(Shape.rectangle(1, 1), [[0, 0], [0.75, 0]])
    first = world.step()
    for x in (0.5, 0.25, 5):
        world.set_positions(ids[1], [x, 0])
        world.step()
    del world
    assert first.depth.tolist() == [0.25] and first.point_count.tolist() == [2]
    assert first.point_separations.tolist() == [[-0.25, -0.25]]


def test_an_empty_world_gives_empty_arrays_of_the_right_shape():
    world = World()
    world.set_positions(world.insert_many(Shape.point(), []), np.zeros((0, 2)))
    found = world.step()
    assert (len(found), found.normal.shape, found.points.shape) == (
        0,
        (0, 2),
        (0, 2, 2),
    )
    assert len(world.nearest([0, 0])) == len(world.cast_rays([], [1, 0])) == 0


def test_filters_owners_and_ignored_pairs():
    world = World()
    groups, masks = [1, 2**63, 1, 1], [2**64 - 1, ~0, 1, 1]
    ids = world.insert_many(1.0, np.zeros((4, 2)), membership=groups, mask=masks)
    assert pairs_of(world.step()) == {(0, 1), (0, 2), (0, 3), (2, 3)}
    world.update(ids[2:], owner=7)
    world.set_ignored(ids[0], ids[1:3])
    assert pairs_of(world.step()) == {(0, 3)}
    world.update(ids[3], sensor=True, user_data=9)
    found = world.step()
    assert (len(found), pairs_of(found.overlaps)) == (0, {(0, 3)})
    world.remove(ids[3])
    world.step()
    events = world.events()
    assert (events.started.tolist(), events.user_data_b.tolist()) == ([False], [9])
    assert ids[3] not in world and ids[2] in world and len(world) == 3


def test_a_bullet_strikes_a_thin_wall_unless_it_is_teleported():
    world = World()
    wall = world.insert(Shape.line([0, 0], [0, 1]), fixed=True)
    bullet = world.insert(Shape.circle(0.5), [-2.5, 0], bullet=True)
    world.step()
    world.set_positions(bullet, [5.5, 0])
    impacts = world.step().impacts
    assert (impacts.target.tolist(), impacts.time.tolist()) == ([wall], [0.25])
    world.teleport(bullet, [-9, 0])
    assert len(world.step().impacts) == 0


def test_radii_and_the_period_change_between_steps():
    world = World(period=10)
    ids = world.insert_many(0.5, [[0, 0], [8, 0]])
    assert len(world.step()) == 0
    world.update(ids, shape=np.array([1.0, 1.25]))
    assert world.step().depth.tolist() == [0.25]
    world.period = (9.5, None)
    assert world.step().depth.tolist() == [0.75] and world.period == (9.5, None)


def test_tiles_are_named_and_edited():
    world = World()
    slope = Shape.polygon([[0, 0], [1, 0], [1, 1]])
    blocks = world.insert(Shape.tiles([1, 1], [[3, -1]]), fixed=True)
    slopes = world.insert(Shape.tile_map([1, 1], [slope], [[6, -1]], 0), fixed=True)
    world.insert_many(0.2, [[3.5, 0.1], [6.5, -0.4]])
    assert world.step().part_a.tolist() == [[3, -1], [6, -1]]
    world.set_tiles(blocks, [3, -1], False)
    world.set_tiles(slopes, [[6, -1]], [-1])
    assert len(world.step()) == 0


def test_a_character_climbs_a_step_and_drops_through_a_platform():
    world = World()
    floor = world.insert(Shape.segment([-9, 0], [9, 0]).one_sided(), fixed=True)
    step = world.insert(Shape.rectangle(2, 0.4), [2, 0], fixed=True)
    hero = world.insert(Shape.rectangle(0.5, 1), [0, 1])
    character = hitgrid.Character(step_height=0.3, snap_distance=0.3)
    assert character.move_body(world, hero, [0, -1]).ground.body == floor
    assert character.move_body(world, hero, [2, 0]).ground.body == step
    np.testing.assert_allclose(world.positions(hero), [[2, 0.71]])
    character.move_body(world, hero, [3, -1])
    character.drop_through()
    moved = character.move_body(world, hero, [0, -2])
    assert moved.ground is None and world.positions(hero)[0, 1] < -1


def test_slides_and_pushes_move_nothing():
    world = World()
    world.insert(Shape.half_plane([0, 0], [0, 1]), fixed=True)
    ids = world.insert_many(0.5, [[0, 1], [9, 0]])
    np.testing.assert_allclose(world.slide(ids[0], [1, -1]), [[1, -0.49]])
    np.testing.assert_allclose(world.push_out(ids, 1), [[0, 0], [0, 0.51]], atol=1e-9)
    assert np.isnan(world.push_out(ids[1], 0.1)).all()
    assert world.positions(ids).tolist() == [[0, 1], [9, 0]]


def test_a_stored_value_stays_with_its_corner_when_the_points_swap():
    world, store = World(), hitgrid.ContactStore([0.0, 0.0])
    world.insert_many(0.5, [[9, 9], [9.5, 9]])
    world.insert(Shape.rectangle(20, 1), fixed=True)
    box = world.insert(Shape.rectangle(2, 1), [0, 0.9], 0.01)
    first = world.step()
    store.update(first)[:] = first.points
    assert store.is_new.all()
    world.remove(world.ids()[0])
    world.set_poses(box, [0, 0.9], -0.01)
    second = world.step()
    np.testing.assert_array_equal(second.features[0], first.features[1, ::-1])
    for it in (copy.copy(store), pickle.loads(pickle.dumps(store)), store):
        np.testing.assert_array_equal(it.update(second), first.points[1:, ::-1])
        assert not it.is_new.any()
    for height in (5, 0.9):
        world.set_positions(box, [0, height])
        store.update(world.step())
    assert store.is_new.all() and store.values.tolist() == [[[0, 0], [0, 0]]]
    for wrong in (second[:1], world.step_pairs()):
        with pytest.raises(TypeError, match="contacts: "):
            store.update(wrong)


def test_settings_stats_and_translations_are_read_back():
    world = World()
    ids = world.insert_many(
        0.5, [[0, 0], [3, 0], [9, 0]], bullet=[1, 0, 0], mask=[1, 3, 7]
    )
    world.update(ids[2], enabled=False, owner=4)
    world.set_ignored(ids[0], ids[2])
    settings = world.settings()
    assert (settings.bullet.tolist(), settings.enabled.tolist()) == (
        [1, 0, 0],
        [1, 1, 0],
    )
    assert (settings.mask.tolist(), settings.owner.tolist()) == ([1, 3, 7], [0, 0, 4])
    assert world.ignored(ids[2]).tolist() == [ids[0]]
    world.translate(ids[[1, 1]], [[-1, 0], [-1.5, 0]])
    with pytest.raises(ValueError, match="translations, row 1"):
        world.translate(ids[:2], [[1, 0], [1e13, 0]])
    assert world.step().depth.tolist() == [0.5]
    world.shrink_to_fit()
    assert world.stats().contacts == 1


def test_a_drawing_has_the_bodies_and_contacts():
    world = World()
    box = world.insert(Shape.rectangle(2, 2), fixed=True)
    world.insert(Shape.circle(1), [1.5, 0])
    drawing = world.draw(world.step(), hide=["contact_point"], normal_length=1)
    lines, circles = drawing.lines, drawing.circles
    assert lines[lines.subject == "fixed_body"].body.tolist() == [box] * 4
    assert lines[lines.subject == "contact_normal"].ends.tolist() == [
        [[0.75, 0], [1.75, 0]]
    ]
    assert (circles.center.tolist(), circles.radius.tolist()) == ([[1.5, 0]], [1])
    assert len(world.draw(view=(5, 5, 6, 6)).lines) == 0
    with pytest.raises(ValueError, match="show: 'walls' is none of"):
        world.to_svg(show=["walls"])
