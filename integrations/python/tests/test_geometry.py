"""Crossings, plain figures, and the other questions about two shapes."""

import pickle

import hitgrid
import numpy as np
import pytest
import shapely
from hitgrid import Location, Shape, World
from hitgrid.geometry import Bounds, Circle, Line, Polygon, Segment, projections

SQUARE = Shape.rectangle(2, 2)


def stars(seed, count=60, vertices=7):
    """Some are convex, and some are not."""
    rng = np.random.default_rng(seed)
    angles = np.linspace(0, 2 * np.pi, vertices, endpoint=False) + rng.random(
        (count, 1)
    )
    spokes = (
        rng.uniform(0.5, 1, angles.shape)
        * np.exp(1j * angles)
        * rng.uniform(0.3, 2, (count, 1))
    )
    return np.stack([spokes.real, spokes.imag], -1) + rng.uniform(-1, 1, (count, 1, 2))


def test_two_segments_cross():
    found = hitgrid.crossings(
        Shape.segment([0, 0], [4, 4]), Shape.segment([0, 2], [2, 0])
    )
    assert (found.kind.tolist(), found.point.tolist()) == (["point"], [[1, 1]])
    found = Segment([0, 0], [4, 4]).intersect_segment(Segment([0, 2], [2, 0]))
    assert (found.kind.tolist(), found.points[:, 0].tolist()) == (["point"], [[1, 1]])


def test_crossings_are_shapelys_and_lie_on_their_edges():
    a, b = stars(1), stars(2)[:, ::-1]
    found = hitgrid.crossings(Shape.polygons(a), Shape.polygons(b))
    shared = shapely.intersection(shapely.linearrings(a), shapely.linearrings(b))
    points, rows = shapely.get_coordinates(shared, return_index=True)
    assert len(found) > 50 and found.row.tolist() == rows.tolist()
    np.testing.assert_allclose(
        found.point, points[np.lexsort([*points.T[::-1], rows])], atol=1e-12
    )
    for rings, edge in ((a, found.part_a[:, 1]), (b, found.part_b[:, 1])):
        edges = Segment(rings[found.row, edge], rings[found.row, (edge + 1) % 7])
        assert edges.distance(found.point).max() < 1e-12


def test_outlines_share_stretches():
    disc, pill = Shape.circle(1), Shape.capsule([0, 0], [3, 0], 1)
    line = Shape.line([0, 1], [1, 1])
    found = hitgrid.crossings(
        [SQUARE, disc, disc, line],
        [SQUARE, pill, disc, line],
        positions_b=[[2, 1], [0, 0], [0, 0], [5, 0]],
    )
    assert found.kind.tolist() == ["segment", "arc", "circle", "line"]
    np.testing.assert_allclose(
        [found.point[:2], found.end[:2]],
        [[[1, 0], [0, 1]], [[1, 1], [0, -1]]],
        atol=1e-12,
    )
    np.testing.assert_allclose(found.sweep, [np.nan, np.pi, 2 * np.pi, np.nan])
    assert SQUARE.vertices[found.part_a[0, 1]].tolist() == [1, -1]


def test_lines_meet_circles_and_each_other():
    lines = Line.from_direction([[3, 0], [5, 0], [6, 0]], [0, 2])
    found = lines.intersect_circle(Circle([0, 0], 5))
    assert (found.kind.tolist(), found.count.tolist()) == (
        ["two", "tangent", "none"],
        [2, 1, 0],
    )
    assert (
        found.points[0].tolist() == [[3, -4], [3, 4]]
        and np.isnan(found.points[2]).all()
    )
    found = Line([0, 1], [1, 3]).intersect_line(
        Line.from_slope_intercept([2, 2, -1], [1, 0, 4])
    )
    assert found.kind.tolist() == ["same", "none", "point"] and found.points[
        2, 0
    ].tolist() == [1, 3]
    segments = Segment([[0, 0], [3, 1]], [[6, 0], [3, 2]])
    assert Line([3, 0], [3, 1]).intersect_segment(segments).kind.tolist() == [
        "point",
        "overlap",
    ]
    assert segments.intersect_circle(Circle([0, 0], 5)).kind.tolist() == [
        "point",
        "none",
    ]
    assert Circle([0, 0], 5).intersect_circle(Circle([6, 0], 5)).points.tolist() == [
        [[3, -4], [3, 4]]
    ]
    with pytest.raises(ValueError, match="lines, row 1: "):
        Line([0, 0], [[1, 0], [0, 0]])


def test_projections_and_measures():
    np.testing.assert_allclose(
        projections([[2], [4]], [0, np.pi / 6])[1], [[4, 0], [12**0.5, 2]]
    )
    line = Segment([1, 1], [4, 5]).line()
    assert line.closest_point([8, 2]).tolist() == line.point_at(5).tolist() == [[4, 5]]
    assert line.contains([[7, 9], [7, 8]]).tolist() == [True, False]
    assert (line.slope, line.intercept) == pytest.approx((4 / 3, -1 / 3))
    assert np.isnan(Line([0, 0], [0, 1]).slope) and Segment([1, 1], [4, 5]).length == 5
    notched = Polygon([[0, 4], [2, 2], [4, 4], [4, 0], [0, 0]])
    assert (notched.area, notched.signed_area, notched.winding, notched.is_convex) == (
        12,
        -12,
        -1,
        False,
    )
    for figure in (notched, Bounds([4, 4], [0, 0]), Circle([2, 1], 2)):
        points = [[3.5, 1], [4, 1], [6, 1]]
        assert figure.locate(points).tolist() == list(Location)
        assert figure.distance(points).tolist() == [0, 0, 2]
        assert figure.closest_on_outline(points).tolist() == [[4, 1]] * 3


@pytest.mark.parametrize(
    "figure",
    [
        Line([0, 0], [[3, 7], [1, 0]]),
        Line.from_direction([[0, 0], [1, 1]], [3, 7]),
        Line.from_slope_intercept(0.1, [2, 3]),
        Segment([0, 0], [3, 7]).line(),
        Segment([0, 0], [3, 7]),
        Circle([0, 0], [1, 2]),
        Bounds([0, 0], [3, 7]),
        Polygon([[0, 0], [1, 0], [0, 1]]),
    ],
    ids=repr,
)
def test_figures_pickle(figure):
    other = pickle.loads(pickle.dumps(figure))
    assert repr(other) == repr(figure)
    np.testing.assert_array_equal(other.distance([9, 21]), figure.distance([9, 21]))


def test_inside_overlap_and_gaps_are_shapelys():
    a = np.append(shapely.polygons(stars(3)), shapely.box(0, 0, [1, 3], 1))[:, None]
    b = np.append(shapely.polygons(stars(4)), shapely.box(1, 0, 2, 1))
    for found, expected in (
        (hitgrid.contains(a, b), shapely.covers(a, b)),
        (hitgrid.overlaps(a, b), shapely.intersects(a, b) & ~shapely.touches(a, b)),
    ):
        assert expected.any() and not expected.all()
        np.testing.assert_array_equal(found, expected)
    gaps = hitgrid.gaps(a, b)
    np.testing.assert_allclose(gaps.distance, shapely.distance(a, b), atol=1e-12)
    apart = gaps[gaps.distance > 0]
    np.testing.assert_allclose(
        apart.point_a + apart.normal * apart.distance[:, None],
        apart.point_b,
        atol=1e-12,
    )


def test_signed_distances_are_shapelys():
    polygons = shapely.polygons(stars(5))[:, None]
    points = shapely.points(np.random.default_rng(5).uniform(-2, 2, (50, 2)))
    signs = np.where(shapely.contains(polygons, points), -1, 1)
    np.testing.assert_array_equal(hitgrid.locate(polygons, points), signs)
    expected = signs * shapely.distance(shapely.boundary(polygons), points)
    np.testing.assert_allclose(hitgrid.signed_distance(polygons, points), expected)
    assert hitgrid.locate(SQUARE, [6, 0], positions=[5, 0]) == Location.ON


def test_the_contacts_of_two_shapes_are_a_steps():
    shapes, world = Shape.polygons(stars(6, 12)), World(contact_margin=0.1)
    world.insert_many(shapes)
    step, (a, b) = world.step(), np.triu_indices(12, 1)
    found = hitgrid.contacts(shapes[a], shapes[b], margin=0.1)
    np.testing.assert_array_equal(
        [a[found.row], b[found.row]], [step.index_a, step.index_b]
    )
    for name in (
        "normal",
        "depth",
        "points",
        "point_separations",
        "features",
        "part_a",
        "part_b",
    ):
        np.testing.assert_array_equal(getattr(found, name), getattr(step, name))


def test_casts_at_one_shape():
    disc, by = Shape.circle(0.5), [[4, 0], [0, 4]]
    hits = hitgrid.cast_shapes(disc, SQUARE, positions_b=[3.5, 0], translations_a=by)
    assert (hits.fraction.tolist(), hits.distance.tolist()) == (
        [0.5, np.inf],
        [2, np.inf],
    )
    assert (hits.point[0].tolist(), hits.normal[0].tolist()) == ([2.5, 0], [-1, 0])
    both = hitgrid.cast_shapes(
        disc,
        SQUARE,
        positions_b=[3.5, 0],
        translations_a=[4, 0],
        translations_b=[-4, 0],
    )
    assert both.fraction == pytest.approx(0.25)
    rays = hitgrid.cast_rays(
        SQUARE, [0, 0], ends=[4, 0], outlines_only=True, positions=[[0, 0], [3, 0]]
    )
    assert (rays.distance.tolist(), rays.fraction.tolist()) == ([1, 2], [0.25, 0.5])


def test_touched_parts_come_with_their_children():
    both = Shape.compound([SQUARE, Shape.tiles([1, 1], [[1, 0], [2, 0]])])
    found = hitgrid.parts_touching(
        Shape.circle(0.2), both, positions_a=[[9, 9], [1, 0.5]]
    )
    assert found.row.tolist() == [1, 1] and found.path[:, 0, 0].tolist() == [0, 1]
    assert found.part[1].tolist() == found.path[1, 1].tolist() == [1, 0]
