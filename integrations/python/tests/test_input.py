import numpy as np
import pytest
import shapely
from hitgrid import Character, QueryFilter, Shape, StaleIdError, World

NAN, STALE = float("nan"), 99 << 32 | 1
POSITIONS = np.array([[0, 0], [0.5, 0], [4, 1]])
BOW_TIE = shapely.Polygon([(0, 0), (1, 1), (1, 0), (0, 1)])


def unaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(
        array.shape
    )


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        unaligned,
        lambda it: it.astype(np.float32 if it.ndim == 2 else np.uint64),
        lambda it: it.astype(it.dtype.newbyteorder()),
        lambda it: np.repeat(it, 2, axis=0)[::2],
        lambda it: it[::-1].copy()[::-1],
        lambda it: tuple(it),
    ],
)
def test_any_form_of_array_gives_the_same_result(form):
    world = World()
    ids = world.insert_many(Shape.circle(0.5), form(POSITIONS + 9))
    world.set_positions(form(ids), form(POSITIONS))
    np.testing.assert_array_equal(world.positions(), POSITIONS)
    assert world.step().depth.tolist() == [0.5]


def but(row, value):
    positions = POSITIONS + 1
    positions[row, 1] = value
    return positions


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (
            lambda w, ids: w.set_positions(ids, but(2, NAN)),
            ValueError,
            "positions, row 2: NaN",
        ),
        (
            lambda w, ids: w.set_positions(ids, but(1, 1e300)),
            ValueError,
            "positions, row 1: ",
        ),
        (
            lambda w, ids: w.set_positions(ids, POSITIONS.T),
            ValueError,
            r"positions: .*\(2, 3\)",
        ),
        (
            lambda w, ids: w.set_positions(ids, POSITIONS[:2]),
            ValueError,
            "positions: expected 3",
        ),
        (
            lambda w, ids: w.set_positions(ids, [1, 2]),
            ValueError,
            "positions: expected 3",
        ),
        (lambda w, ids: w.set_positions(ids, [[1, 2], [3]]), ValueError, "positions: "),
        (
            lambda w, ids: w.set_positions(ids, POSITIONS * 1j),
            TypeError,
            "positions: .*complex",
        ),
        (
            lambda w, ids: w.set_positions(ids * 1.0, POSITIONS),
            TypeError,
            "ids: .*float64",
        ),
        (
            lambda w, ids: w.set_positions([*ids[:2], STALE], but(0, 5)),
            KeyError,
            "ids, row 2: ",
        ),
        (
            lambda w, ids: w.set_poses(ids, but(0, 5), [0, NAN, 0]),
            ValueError,
            "angles, row 1: ",
        ),
        (
            lambda w, ids: w.teleport(ids, but(2, 1e300)),
            ValueError,
            "positions, row 2: ",
        ),
        (
            lambda w, ids: w.insert_many(1.0, but(2, 1e300)),
            ValueError,
            "positions, row 2: ",
        ),
        (
            lambda w, ids: w.insert_many([1, -1, 1], POSITIONS),
            ValueError,
            "shape, row 1: ",
        ),
        (
            lambda w, ids: w.insert_many([1, 1, 90], POSITIONS),
            ValueError,
            "shape, row 2: .*period",
        ),
        (
            lambda w, ids: w.insert_many([Shape.point(), BOW_TIE]),
            ValueError,
            "shape, row 1: edge",
        ),
        (
            lambda w, ids: w.insert_many(1.0, POSITIONS, mask=[1]),
            ValueError,
            "mask: expected 3",
        ),
        (
            lambda w, ids: w.insert_many(1.0, POSITIONS, static=True),
            TypeError,
            "'static'",
        ),
        (
            lambda w, ids: w.insert(Shape.line([0, 0], [1, 0])),
            ValueError,
            "shape: .*fixed=True",
        ),
        (lambda w, ids: w.insert(shapely.Polygon()), ValueError, "shape: .*empty"),
        (lambda w, ids: w.insert(None), TypeError, "shape: .*NoneType"),
        (lambda w, ids: w.update(ids, shape=[2, 2, 90]), ValueError, "shape, row 2: "),
        (
            lambda w, ids: w.remove([ids[0], STALE]),
            StaleIdError,
            "^ids, row 1: id .* is stale",
        ),
        (lambda w, ids: w.set_ignored(ids[0], [ids[1], STALE]), KeyError, "b, row 1: "),
        (lambda w, ids: w.set_tiles(ids[0], [0, 0], True), ValueError, "tile"),
        (
            lambda w, ids: w.cast_rays([0, 0], [[1, 0], [0, 0]]),
            ValueError,
            "directions, row 1: ",
        ),
        (
            lambda w, ids: w.bodies_within([0, 0], [1, -1]),
            ValueError,
            "distance, row 1: ",
        ),
        (
            lambda w, ids: w.nearest([0, 0], filter=QueryFilter(skip=ids)),
            ValueError,
            "skip: ",
        ),
        (lambda w, ids: w.nearest([0, 0], -1), ValueError, "k: "),
        (
            lambda w, ids: w.cast_shapes(1, [0, 0], [[1e13, 0]]),
            ValueError,
            "translations, row 0",
        ),
        (lambda w, ids: Character().move_body(w, STALE, [1, 0]), KeyError, "id: "),
        (lambda w, ids: setattr(w, "period", 0.1), ValueError, "period: "),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, kind, message):
    world = World(period=(None, 100))
    ids = world.insert_many(0.5, POSITIONS)
    before = world.to_bytes()
    with pytest.raises(kind, match=message):
        call(world, ids)
    assert world.to_bytes() == before


@pytest.mark.parametrize("step", [World.step, World.step_pairs])
def test_a_heap_on_one_spot_raises_and_the_world_goes_on(step):
    world = World()
    ids = world.insert_many(0.5, np.full((30_000, 2), 7.0))
    with pytest.raises(RuntimeError, match=r"limit of 16777216.*7\.0, 7\.0"):
        step(world)
    world.remove(ids[2:])
    assert len(step(world)) == 1


def test_a_query_that_finds_too_much_raises():
    world, heap = World(), np.zeros((5_000, 2))
    world.insert_many(0.5, heap)
    with pytest.raises(RuntimeError, match="limit of 16777216"):
        world.bodies_at(heap)


def test_an_id_can_be_appended_to_an_array_of_them():
    world = World()
    ids = np.append(world.insert_many(0.5, POSITIONS[:2]), world.insert(Shape.point()))
    world.set_positions(ids, POSITIONS)
    np.testing.assert_array_equal(world.ids(), ids)
