"""Shapes in bulk, and the way back to Shapely."""

import hitgrid
import numpy as np
import pytest
import shapely
from hitgrid import Shape, World
from shapely import affinity
from test_queries import GEOMETRIES, ISLANDS, PATH, RING

BOW_TIE = [(0, 0), (1, 1), (1, 0), (0, 1)]
SLOPE = Shape.polygon([[0, 0], [2, 0], [2, 0.5]])


def test_arrays_of_sizes_give_the_shapes_one_by_one():
    rng = np.random.default_rng(1)
    (x, y), (a, b) = rng.uniform(1, 2, (2, 5)), rng.uniform(-1, 1, (2, 5, 2))
    paths = rng.uniform(-1, 1, (5, 3, 2))
    boxes = Shape.rectangles(x, y)
    for many, one in [
        (Shape.circles(x), map(Shape.circle, x)),
        (boxes, map(Shape.rectangle, x, y)),
        (Shape.segments(a, b), map(Shape.segment, a, b)),
        (Shape.capsules(a, b, x), map(Shape.capsule, a, b, x)),
        (Shape.regular_polygons(x, 7), (Shape.regular_polygon(it, 7) for it in x)),
        (Shape.ellipses(x, y, 9), map(Shape.ellipse, x, y, [9] * 5)),
        (Shape.polygons(paths), map(Shape.polygon, paths)),
        (Shape.polylines(paths, True), map(Shape.polyline, paths, [True] * 5)),
        (Shape.scaled_many(boxes, x), map(Shape.scaled, boxes, x)),
        (Shape.scaled_many(boxes, x, y), map(Shape.scaled, boxes, x, y)),
        (Shape.rounded_many(boxes, y), map(Shape.rounded, boxes, y)),
    ]:
        assert many.tolist() == list(one)


def test_an_array_of_geometries_gives_the_shapes_one_by_one():
    lines = shapely.MultiLineString([PATH, RING.exterior.coords])
    holed = shapely.MultiPolygon([RING, shapely.box(5, 5, 6, 6)])
    geometries = [*GEOMETRIES, lines, holed, shapely.force_3d(RING)] * 2
    expected = [Shape.from_geo(it) for it in geometries]
    assert Shape.from_geo_many(geometries).tolist() == expected
    for geometry, shape in zip(geometries, expected, strict=True):
        if geometry.geom_type not in ("GeometryCollection", "LinearRing"):
            ragged = shapely.to_ragged_array([geometry] * 3, include_z=False)
            assert Shape.from_ragged_array(*ragged).tolist() == [shape] * 3
    named = Shape.from_ragged_array("LineString", PATH.coords, [[0, 3]])
    assert named.tolist() == [Shape.from_geo(PATH)]


@pytest.mark.parametrize(
    "offsets", [[[0, 4]], [[3, 0]], [[-1, 3]], [[]], [], [[0, 3], [0, 1]]]
)
def test_bad_offsets_are_refused(offsets):
    with pytest.raises(ValueError, match=r"^offsets: "):
        Shape.from_ragged_array("LineString", PATH.coords, offsets)


def test_one_error_names_the_bad_rows():
    paths = np.tile([[0.0, 0], [1, 0], [1, 1], [0, 1]], (40, 1, 1))
    paths[[3, 17]], paths[30, 1] = BOW_TIE, np.inf
    polygons, world = shapely.polygons(paths), World()
    for call in (
        lambda: Shape.polygons(paths),
        lambda: Shape.from_ragged_array(*shapely.to_ragged_array(polygons)),
        lambda: world.insert_many(polygons),
        lambda: world.insert_many([it.__geo_interface__ for it in polygons]),
    ):
        with pytest.raises(
            ValueError, match=r"row 3: edge.*\n.*row 17: .*\n.*row 30: .*inf[^\n]*$"
        ):
            call()
    with pytest.raises(
        ValueError, match=r"(?s)^radii, row 1: .*row 8: .*\nand 91 more$"
    ):
        Shape.circles(-np.arange(100))
    with pytest.raises(ValueError, match=r"(?s)row 1: .*row 3: "):
        Shape.circles([1, -1, 2, np.nan])
    with pytest.raises(ValueError, match=r"(?s)row 0: .*missing.*row 2: "):
        Shape.from_geo_many([None, polygons[0], None])
    assert len(world) == 0


def test_ragged_coordinates_may_have_heights():
    flat = shapely.box(0, 0, 2, 1)
    ragged = shapely.to_ragged_array([shapely.force_3d(flat, 5)])
    assert Shape.from_ragged_array(*ragged)[0] == Shape.from_geo_many([flat])[0]


def test_bodies_grow_in_one_call():
    world, shapes = World(period=50), Shape.rectangles([1, 2], 1)
    ids = world.insert_many(shapes, [[0, 0], [2, 0]], user_data=[4, 5])
    world.update(ids, scale=2)
    assert world.step().depth.tolist() == [1]
    world.update(ids, shape=shapes, scale=[1, 1.75])
    assert world.step().depth.tolist() == [0.25]
    with pytest.raises(ValueError, match=r"^scale, row 1: .*period"):
        world.update(ids, scale=[2, 100])
    assert world.shapes().tolist() == [shapes[0], shapes[1].scaled(1.75)]
    assert world.user_data().tolist() == [4, 5]


def test_a_grid_has_its_rows_along_y():
    grid = np.array([[0, 1, 0], [0, 0, 7]], np.uint8)
    assert Shape.from_grid([1, 2], grid) == Shape.tiles([1, 2], [[1, 0], [2, 1]])
    shaped = Shape.from_grid([2, 1], [[-1, 0], [1, -1]], [SLOPE, None])
    assert shaped == Shape.tile_map([2, 1], [SLOPE, None], [[1, 0], [0, 1]], [0, 1])
    assert (shaped.tile_size, shaped.tile_shapes) == ((2, 1), [SLOPE, None])
    with pytest.raises(ValueError, match="grid: expected a 2D"):
        Shape.from_grid([1, 1], [1, 0])
    # Which chances of occupancy are solid is for the caller to say.
    with pytest.raises(TypeError, match=r"grid: expected booleans .* grid > 0\.5"):
        Shape.from_grid([1, 1], [[0.1, 0.9]])


def test_tiles_keep_their_flips_and_tags():
    world, flips = World(), [[0, 1, 0], [1, 0, 1]]
    shape = Shape.tile_map([2, 1], SLOPE, [[0, 0], [3, 0]], 0, flips=flips, tags=[8, 9])
    body = world.insert(shape, fixed=True)
    world.set_tiles(body, [5, -1], 0, tags=2**63)
    tiles = world.shape(body).tiles_at()
    assert (tiles.cell.tolist(), tiles.tag.tolist()) == (
        [[5, -1], [0, 0], [3, 0]],
        [2**63, 8, 9],
    )
    assert tiles.flips[1:].tolist() == flips
    assert shape.tiles_at([[3, 0], [4, 0]]).index.tolist() == [0, -1]


SHAPES = [
    *map(Shape.from_geo, GEOMETRIES),
    Shape.point(),
    Shape.circle(1.5),
    Shape.rectangle(3, 0),
    Shape.rectangle(2, 1).rounded(0.5),
    Shape.capsule([0, 0], [1, 2], 0.5),
    Shape.polyline([[0, 0], [2, 0], [1, 2]], closed=True),
    Shape.from_geo(PATH).one_sided(),
    Shape.from_geo(RING).rounded(0.25),
    Shape.tiles([1, 0.5], [[0, 0], [1, 0], [1, 1], [2, 2], [-2, 0]]),
    Shape.tile_map(
        [2, 1],
        SLOPE,
        [[x % 4 - 2, x // 4] for x in range(8)],
        0,
        flips=list(np.ndindex(2, 2, 2)),
    ),
    Shape.compound([SLOPE, Shape.circle(1)], [[0, 0], [1, 0]], 0.5).rounded(0.1),
]


@pytest.mark.parametrize("shape", SHAPES, ids=repr)
def test_a_shapes_geometry_is_where_the_shape_is(shape):
    geometry = shapely.geometry.shape(shape.to_geo([1, -1], 0.7))
    points = np.random.default_rng(2).uniform(-5, 5, (2000, 2))
    expected = hitgrid.distance(
        shape, Shape.point(), positions_a=[1, -1], angles_a=0.7, positions_b=points
    )
    error = shapely.distance(geometry, shapely.points(points)) - expected
    assert geometry.is_valid and np.abs(error).max() < (
        1.5e-3 if shape.radius else 1e-9
    )
    # A rounded compound's area counts its children's overlap twice.
    if not (shape.children and shape.radius):
        assert geometry.area == pytest.approx(shape.area, rel=2e-3)
    at_rest = affinity.translate(
        affinity.rotate(shapely.geometry.shape(shape), 0.7, (0, 0), True), 1, -1
    )
    assert at_rest.hausdorff_distance(geometry) < 2e-3
    drawn = np.concatenate(shape.outlines([1, -1], 0.7))
    np.testing.assert_array_equal(drawn, shapely.get_coordinates(geometry))


def test_a_geometry_comes_back_as_it_went_in():
    for geometry in (RING, PATH, ISLANDS, shapely.Point(0.1, 0.2)):
        assert shapely.geometry.shape(Shape.from_geo(geometry)).equals(geometry)
    ring = Shape.from_geo(RING)
    assert shapely.Polygon(ring.vertices, ring.holes).equals(RING)
    assert not hasattr(Shape.line([0, 0], [1, 0]), "__geo_interface__")


def test_shapes_hash_and_print_as_their_constructors():
    assert len(
        {*SHAPES, *(it.mirrored_x().mirrored_x() for it in SHAPES[8:12])}
    ) == len(SHAPES)
    assert hash(Shape.segment([0.0, 0], [1, 0])) == hash(
        Shape.segment([-0.0, 0], [1, 0])
    )
    for shape in (*SHAPES[8:15], SLOPE, Shape.half_plane([0, 1], [0, 1])):
        assert eval(repr(shape)) == shape
    assert repr(Shape.regular_polygon(1, 500)) == "Shape.polygon(<500 points>)"
    assert SHAPES[-1].children[1] == (Shape.circle(1), (1, 0), pytest.approx(0.5))
    assert SLOPE.mirrored_y().bounds() == (0, -0.5, 2, 0)


def test_an_unevenly_scaled_circle_is_within_a_thousandth():
    angles = np.linspace(0, 2 * np.pi, 999)
    points = np.column_stack([3 * np.cos(angles), np.sin(angles)])
    assert (
        np.abs(hitgrid.signed_distance(Shape.circle(1).scaled(3, 1), points)).max()
        < 3e-3
    )
