"""Broadcasting, indexing, and what may stand for a point or a shape."""

from collections.abc import Mapping

import hitgrid
import numpy as np
import pygeoif
import pytest
import shapely
from hitgrid import QueryFilter, Shape, World

BOX = Shape.rectangle(2, 2)
ANGLES = np.linspace(0, 2 * np.pi, 360, endpoint=False)
FAN = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


@pytest.fixture
def world():
    rng, world = np.random.default_rng(1), World()
    sizes = rng.uniform(0.5, 2, (2, 60))
    world.insert_many(
        Shape.rectangles(*sizes), rng.uniform(0, 20, (60, 2)), rng.uniform(0, 3, 60)
    )
    return world


def test_scans_broadcast_and_are_the_rays_one_by_one(world):
    ids = world.ids()[:9]
    origins, reach = world.positions(ids), np.linspace(2, 9, 360)
    hits = world.cast_rays(
        origins[:, None], FAN[None], reach, filter=QueryFilter(skip=ids[:, None])
    )
    assert (hits.hit.shape, hits.point.shape, len(hits)) == ((9, 360), (9, 360, 2), 9)
    assert hits.hit.any() and not hits.hit.all()
    for scan, ray in np.ndindex(9, 36):
        ray, others = 10 * ray, QueryFilter(skip=ids[scan])
        one = world.cast_rays(origins[scan], FAN[ray], reach[ray], filter=others)
        np.testing.assert_equal(vars(hits[scan, ray]), vars(one[0]))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((3, 1), (4,)),
        ((2, 1, 4), (3, 1)),
        ((1,), (5,)),
        ((), (2, 2)),
        ((0, 1), (3,)),
        ((2, 3, 1), (2, 1, 4)),
    ],
)
def test_leading_dimensions_broadcast_as_numpys_do(first, second):
    rng = np.random.default_rng(2)
    radii, points = rng.uniform(0.1, 1, first), rng.uniform(2, 9, (*second, 2))
    found = hitgrid.distance(Shape.circles(radii), Shape.point(), positions_b=points)
    expected = np.linalg.norm(points, axis=-1) - radii
    assert found.shape == expected.shape
    np.testing.assert_allclose(found, expected)


def test_bodies_keep_the_dimensions_of_their_ids():
    world, grid = World(), np.indices((3, 4)).transpose(1, 2, 0) * 3.0
    ids = world.insert_many(
        [[BOX], [Shape.point()], [BOX]], grid, owner=[[1], [2], [3]]
    )
    assert ids.shape == hitgrid.index(ids).shape == (3, 4)
    world.set_positions(ids, grid + 1)
    np.testing.assert_array_equal(world.positions(ids), grid + 1)
    assert world.settings(ids).owner[:, 2].tolist() == [1, 2, 3]
    assert world.shapes(ids)[1, 3] == Shape.point()
    found = world.bodies_at(grid[::-1] + 1)
    np.testing.assert_array_equal(
        found.body, ids[::-1][np.unravel_index(found.row, (3, 4))]
    )
    with pytest.raises(ValueError, match=r"positions: .*\(4, 3\).*\(3, 4\)"):
        world.set_positions(ids, grid.transpose(1, 0, 2))


def test_dimensions_that_do_not_fit_or_are_too_many_are_refused(world):
    with pytest.raises(ValueError, match=r"directions: .*\(360,\).*\(2, 3\)"):
        world.cast_rays(np.zeros((2, 3, 2)), FAN)
    with pytest.raises(ValueError, match=r"\(100000, 100000\), past the limit"):
        world.cast_rays(np.zeros((100_000, 1, 2)), np.ones((100_000, 2)))
    with pytest.raises(ValueError, match="points: expected one list"):
        Shape.polygon(np.zeros((2, 3, 2)))


def test_a_result_is_indexed_by_a_mask_a_slice_or_indices(world):
    contacts = world.step()
    deep = contacts.depth > np.median(contacts.depth)
    for key in (deep, slice(2, 5), [3, 1], 4):
        for name in ("a", "index_b", "normal", "points", "features", "shift"):
            np.testing.assert_array_equal(
                getattr(contacts[key], name), getattr(contacts, name)[key]
            )
    assert len(contacts[deep][::2]) == (deep.sum() + 1) // 2
    hits = world.cast_rays([[[-1, -1]], [[21, 21]]], FAN)
    np.testing.assert_array_equal(hits[hits.hit].point, hits.point[hits.hit])
    np.testing.assert_array_equal(hits[..., 45].point, hits.point[:, 45])
    pairs = world.step_pairs()
    assert [(it.a, it.b) for it in pairs[:2]] == list(
        zip(pairs.a[:2], pairs.b[:2], strict=True)
    )


@pytest.mark.parametrize(
    "form", [shapely.points, lambda it: [pygeoif.Point(*at) for at in it]]
)
def test_geometries_that_are_points_serve_as_points(world, form):
    plain = np.random.default_rng(3).uniform(0, 20, (30, 2))
    points = form(plain)
    np.testing.assert_equal(vars(world.nearest(points)), vars(world.nearest(plain)))
    np.testing.assert_equal(
        vars(world.cast_rays(points[0], FAN)), vars(world.cast_rays(plain[0], FAN))
    )
    assert Shape.polyline(points) == Shape.polyline(plain)
    for bad in (shapely.Point(), shapely.box(0, 0, 1, 1), None):
        with pytest.raises(TypeError, match="points, row 1: "):
            world.nearest([points[0], bad])


@pytest.mark.parametrize("numbers", [(5.0, 5.0), 5, np.array([5.0, 5.0]), [[5, 5]]])
def test_bare_numbers_are_no_shapes(world, numbers):
    for ask in (
        hitgrid.distance,
        hitgrid.intersects,
        hitgrid.closest_points,
        hitgrid.time_of_impact,
        hitgrid.crossings,
    ):
        with pytest.raises(TypeError, match=r"^b.*Shape\.point\(\)"):
            ask(BOX, numbers)
    for ask in (world.touches_any, world.bodies_touching, world.nearest_to_shapes):
        with pytest.raises(TypeError, match=r"^shape.*Shape\.point\(\)"):
            ask(numbers)


def test_a_mask_is_never_lost(world):
    points = np.ma.masked_greater([[1.0, 1], [2, 99]], 50)
    ids = np.ma.masked_array(world.ids()[:2], [False, True])
    radii, shapes = points[:, 1], np.ma.masked_array(Shape.circles([1, 2]), [0, 1])
    for name, call in [
        ("points", lambda: world.nearest(points)),
        ("points", lambda: world.nearest(list(points))),
        ("ids", lambda: world.remove(ids)),
        ("shape", lambda: world.insert_many(radii)),
        ("shape", lambda: world.insert_many(shapes)),
        ("grid", lambda: Shape.from_grid([1, 1], points > 1)),
        ("index", lambda: world.nearest(points.data)[radii > 0]),
    ]:
        with pytest.raises(ValueError, match=f"^{name}: some values are masked"):
            call()
    assert len(world) == 60 and len(world.nearest(points[:1])) == 1


def test_a_result_iterates_over_its_rows(world):
    found = world.nearest([1, 1], 3)
    assert [it.body for it in found] == found.body.tolist() and len(found) == 3


def test_an_empty_member_of_a_multipoint_is_blamed_on_its_row():
    good, bad = shapely.from_wkt(["MULTIPOINT (5 5)", "MULTIPOINT (EMPTY, (1 1))"])
    for geometries, row in [([good, bad, good], 1), ([bad], 0)]:
        with pytest.raises(ValueError, match=f"^geometries, row {row}: [^\n]*$"):
            Shape.from_geo_many(geometries)


class Record(Mapping):
    """A geometry as Fiona has them: a mapping that is no dict."""

    def __init__(self, geometry):
        self.__geo_interface__ = geometry.__geo_interface__

    def __getitem__(self, key):
        return self.__geo_interface__[key]

    def __iter__(self):
        return iter(self.__geo_interface__)

    def __len__(self):
        return len(self.__geo_interface__)


@pytest.mark.parametrize("form", [Record, pygeoif.shape])
def test_one_geometry_that_has_a_length_is_one_shape(form):
    islands = shapely.MultiPolygon([shapely.box(0, 0, 1, 1), shapely.box(2, 0, 3, 1)])
    world = World()
    assert len(world.insert_many(form(islands))) == 1
    assert len(world.insert_many(form(islands), np.zeros((3, 2)))) == 3
    assert len(world.insert_many([form(islands), islands, BOX])) == 3
    assert set(world.shapes()) == {Shape.from_geo(islands), BOX}


def feature(point):
    return {"type": "Feature", "geometry": Record(point), "properties": {}}


@pytest.mark.parametrize(
    "form", [Record, pygeoif.shape, shapely.geometry.mapping, feature]
)
def test_any_geometry_that_is_a_point_serves_as_one(form):
    near, far = shapely.Point(4, 0), shapely.Point(0, 6, 9)

    def distances(points):
        return hitgrid.signed_distance(BOX, points).tolist()

    assert distances(form(near)) == [3]
    assert distances([form(near), form(far)]) == [3, 5]
    assert distances([[form(near)], [far]]) == [[3], [5]]
    with pytest.raises(TypeError, match=r"^points, row 1: expected numbers or a point"):
        distances([form(near), form(shapely.box(0, 0, 1, 1))])


def test_a_list_that_holds_itself_is_refused(world):
    loop = []
    loop += [loop, loop]
    for ask in (world.nearest, world.insert_many):
        with pytest.raises(ValueError, match=r"^(points|shape)"):
            ask(loop)
