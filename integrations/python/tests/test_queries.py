import hitgrid
import numpy as np
import pytest
import shapely
from hitgrid import QueryFilter, Shape, World
from scipy.spatial import KDTree
from shapely import affinity

RING = shapely.box(-1, -1, 1, 1).difference(shapely.box(-0.5, -0.5, 0.5, 0.5))
PATH = shapely.LineString([(0, 0), (1, 1), (2, 0)])
ISLANDS = shapely.MultiPolygon([shapely.box(0, 0, 1, 1), shapely.box(2, 0, 3, 1)])
GEOMETRIES = [
    RING,
    PATH,
    ISLANDS,
    shapely.Polygon([(0, 0, 5), (2, 0, 5), (2, 2, 5), (1, 0.5, 5)]),
    shapely.Point(0.5, 0.2),
    shapely.MultiPoint([(0, 0), (1, 1)]),
    RING.exterior,
    shapely.GeometryCollection([PATH, ISLANDS]),
]


@pytest.fixture
def scene():
    """A world, and the same bodies as Shapely has them."""
    rng = np.random.default_rng(3)
    shapes = GEOMETRIES * 20
    positions, angles = (
        rng.uniform(0, 25, (len(shapes), 2)),
        rng.uniform(-3, 3, len(shapes)),
    )
    world = World()
    world.insert_many(shapes, positions, angles)
    np.testing.assert_allclose(world.angles(), angles)
    placed = [
        affinity.translate(
            affinity.rotate(shape, angle, (0, 0), use_radians=True), *position
        )
        for shape, position, angle in zip(shapes, positions, angles, strict=True)
    ]
    return world, np.array(placed), rng.uniform(0, 25, (200, 2))


def rows_of(found):
    return set(zip(found.row.tolist(), found.index.tolist(), strict=True))


def where(matrix):
    assert matrix.any()
    return set(map(tuple, np.argwhere(matrix).tolist()))


def test_contacts_and_distances_are_shapelys(scene):
    world, placed, _ = scene
    found, touching = world.step(), shapely.intersects(placed[:, None], placed)
    assert set(zip(found.index_a, found.index_b, strict=True)) == where(
        np.triu(touching, 1)
    )
    np.testing.assert_array_equal(hitgrid.intersects(placed, placed[0]), touching[0])
    expected = shapely.distance(placed, affinity.translate(RING, 3, 4))
    np.testing.assert_allclose(
        hitgrid.distance(placed, RING, positions_b=[3, 4]), expected
    )


def test_regions_find_what_shapely_does(scene):
    world, placed, points = scene
    gaps = shapely.distance(shapely.points(points)[:, None], placed)
    boxes = np.hstack([points, points + 2])
    assert rows_of(world.bodies_at(points)) == where(gaps == 0)
    assert rows_of(world.bodies_within(points, 1.5)) == where(gaps <= 1.5)
    assert rows_of(world.bodies_touching(Shape.circle(0.7), points)) == where(
        gaps <= 0.7
    )
    assert rows_of(world.contacts_with(0.5, points, margin=0.2)) == where(gaps <= 0.7)
    in_boxes = shapely.intersects(shapely.box(*boxes.T)[:, None], placed)
    assert rows_of(world.bodies_in(boxes)) == where(in_boxes)
    np.testing.assert_array_equal(
        world.touches_any(0.3, points), (gaps <= 0.3).any(axis=1)
    )
    np.testing.assert_allclose(
        world.nearest(points).distance, gaps.min(axis=1), atol=1e-12
    )


def test_rays_and_casts_stop_where_shapely_says(scene):
    world, placed, points = scene
    by, solid = np.array([3.0, 4.0]), shapely.union_all(placed)
    crossed = shapely.intersection(
        shapely.linestrings(np.stack([points, points + by], 1)), solid
    )
    expected = np.nan_to_num(
        shapely.distance(shapely.points(points), crossed), nan=np.inf
    )
    for hits in (
        world.cast_rays(points, by, 5),
        world.cast_shapes(Shape.point(), points, by),
    ):
        np.testing.assert_allclose(hits.distance, expected, atol=1e-9)
        np.testing.assert_array_equal(hits.hit, hits.index >= 0)
        assert hits.hit.any() and np.isnan(hits.point[~hits.hit]).all()


def test_each_bodys_nearest_others_are_scipys():
    points = np.random.default_rng(4).uniform(0, 30, (1000, 2))
    world = World(period=30)
    ids = world.insert_many(Shape.point(), points)
    found = world.nearest(points, 3, filter=QueryFilter(skip=ids))
    distances, indices = KDTree(points, boxsize=30).query(points, 4)
    np.testing.assert_array_equal(found.index.reshape(-1, 3), indices[:, 1:])
    np.testing.assert_allclose(found.distance.reshape(-1, 3), distances[:, 1:])


def test_a_filter_has_a_mask_for_each_row_and_sees_sensors_on_request():
    world = World()
    world.insert_many(
        0.5, [[1, 0], [3, 0], [5, 0]], membership=[1, 1, 2], sensor=[1, 0, 0]
    )
    first = [
        world.cast_rays([[0, 0]] * 2, [1, 0], filter=it).index.tolist()
        for it in (None, QueryFilter(sensors=True), QueryFilter(mask=[2, 4]))
    ]
    assert first == [[1, 1], [0, 0], [2, -1]]


@pytest.mark.parametrize("geometry", [RING, ISLANDS, GEOMETRIES[3]])
def test_measures_are_shapelys(geometry):
    shape = Shape.from_geo({"type": "Feature", "geometry": geometry.__geo_interface__})
    assert shape.area == pytest.approx(geometry.area)
    assert shape.centroid == pytest.approx((geometry.centroid.x, geometry.centroid.y))
    assert shape.bounds() == pytest.approx(geometry.bounds)


def test_built_shapes_have_their_textbook_areas():
    square = Shape.rectangle(1, 1)
    areas = [
        (Shape.capsule([0, 0], [2, 0], 1), 4 + np.pi),
        (Shape.regular_polygon(1, 4), 2),
        (Shape.ellipse(2, 1, 4), 4),
        (Shape.sector(1, np.pi, 2), 1),
        (Shape.convex_hull([[0, 0], [2, 0], [0, 2], [0.5, 0.5]]), 2),
        (Shape.compound(square, [[0, 0], [0.5, 0]]), 1.5),
        (Shape.polygon(RING.exterior.coords, [RING.interiors[0].coords]), 3),
        (square.scaled(2, 3), 6),
        (square.rounded(1), 5 + np.pi),
    ]
    assert [shape.area for shape, _ in areas] == pytest.approx(
        [area for _, area in areas]
    )


def test_closest_points_impacts_parts_and_all_of_a_rays_hits():
    points = hitgrid.closest_points(RING, PATH, positions_b=[[3, 0], [0, 0]])
    assert points[0].tolist() == [[1, 0], [3, 0]] and np.isnan(points[1]).all()
    bat = Shape.segment([0, 0], [4, 0])
    times = hitgrid.time_of_impact(
        bat, Shape.circle(1), positions_b=[0, 2], turns_a=[2 * np.pi / 3, -1]
    )
    np.testing.assert_allclose(times, [0.5, np.inf])
    world = World(period=(20, None))
    wall = world.insert(Shape.tiles([1, 1], [[x, 0] for x in range(9)]), fixed=True)
    world.insert(Shape.circle(1), [24.5, 5])
    assert world.parts_touching(wall, Shape.circle(0.8), [4.5, 0.5])[:, 0].tolist() == [
        3,
        4,
        5,
    ]
    hits = world.cast_rays_all([4.5, 9], [0, -1])
    assert (hits.distance.tolist(), hits.shift[:, 0].tolist()) == ([3, 8], [-20, 0])


def test_clearances_are_shapelys(scene):
    world, placed, points = scene
    footprints = shapely.box(*np.hstack([points, points]).T + np.c_[[-0.5, -1, 0.5, 1]])
    gaps, box = shapely.distance(footprints[:, None], placed), Shape.rectangle(2, 1)
    found = world.nearest_to_shapes(box, points, np.pi / 2, k=3)
    np.testing.assert_allclose(
        found.distance.reshape(-1, 3), np.sort(gaps)[:, :3], atol=1e-12
    )
    apart = found[found.distance > 0]
    np.testing.assert_allclose(
        np.hypot(*(apart.point - apart.query_point).T), apart.distance, atol=1e-12
    )
    assert shapely.dwithin(
        shapely.points(apart.query_point), footprints[apart.row], 1e-9
    ).all()
    assert rows_of(world.bodies_near_shapes(footprints, distance=1.5)) == where(
        gaps <= 1.5
    )


def test_a_worlds_signed_distance_is_negative_inside():
    world, points = World(), [[0.75, 0], [1, 0], [0.25, 0], [4, 0]]
    assert world.signed_distance(points).index.tolist() == [-1] * 4
    world.insert(RING)
    found = world.signed_distance(points)
    assert found.distance.tolist() == [-0.25, 0, 0.25, 3] and found.point[
        3
    ].tolist() == [1, 0]
    assert world.locate(points).tolist() == [-1, 0, 1, 1]


def test_each_image_of_a_neighbour_is_listed():
    world = World(period=8, contact_margin=4.5)
    ids = world.insert_many(Shape.point(), [[0, 0], [4, 0]])
    near = world.bodies_within([0, 0], 4.5, filter=QueryFilter(skip=ids[0]))
    for found in (world.step(), world.step_pairs(images=True), near):
        assert sorted(found.shift.tolist()) == [[-8, 0], [0, 0]]
    assert len(world.step_pairs()) == 1
    world.contact_margin = 1.5
    world.set_positions(ids[1], [7, 0])
    assert world.step_pairs().shift.tolist() == [[-8, 0]]


def test_rays_end_at_points_and_pass_through_solids():
    world = World()
    world.insert_many(1.0, [[0, 0], [5, 0]])
    assert world.cast_rays([0, 0], [1, 0]).started_inside.tolist() == [True]
    hollow = world.cast_rays_all([0, 0], [1, 0], outlines_only=True)
    assert hollow.distance.tolist() == [1, 4]
    assert world.rays_hit_any([2, 0], ends=[[3.9, 0], [4.1, 0]]).tolist() == [
        False,
        True,
    ]
    with pytest.raises(TypeError, match="directions"):
        world.cast_rays([0, 0], [1, 0], ends=[1, 0])


def test_a_filter_keeps_or_leaves_out_lists_of_bodies():
    world = World()
    ids = world.insert_many(0.5, [[x, 0] for x in (2, 4, 6, 8)], sensor=[0, 0, 0, 1])
    filter = QueryFilter(only=ids[::-1][:3], exclude=ids[1])
    assert world.cast_rays([0, 0], [1, 0], filter=filter).index.tolist() == [2]
    assert world.ids(filter=filter).tolist() == [ids[2]]
    assert len(world.nearest([0, 0], filter=QueryFilter(only=[]))) == 0
    with pytest.raises(KeyError, match="exclude, row 0"):
        world.nearest([0, 0], filter=QueryFilter(exclude=[0, 1]))
