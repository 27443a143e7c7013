import copy
import dataclasses
import io
import multiprocessing
import os
import pickle
import re
import runpy
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import hitgrid
import numpy as np
import pytest
from hitgrid import Character, QueryFilter, Shape, World

ROOT = Path(__file__).parent.parent


def gas(count=40_000):
    world = World()
    world.insert_many(0.4, np.random.default_rng(5).uniform(0, count**0.5, (count, 2)))
    return world


def advance(world):
    world.set_positions(world.ids(), world.positions() * 0.99)
    return world.step()


def same(one, other):
    return all(
        np.array_equal(getattr(one, it), getattr(other, it))
        for it in ("a", "b", "points")
    )


@pytest.mark.parametrize(
    "duplicate",
    [World.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))],
)
def test_a_copy_goes_on_as_the_original_does(duplicate):
    world = gas(500)
    world.step()
    world.remove(world.ids()[::7])
    other = duplicate(world)
    assert other.insert(Shape.point()) == world.insert(Shape.point())
    assert same(advance(other), advance(world))
    np.testing.assert_array_equal(other.events().a, world.events().a)


def test_shapes_and_characters_pickle():
    shape = Shape.compound(
        [Shape.tiles([1, 1], [[0, 0]]), Shape.circle(1)], [[0, 0], [3, 0]]
    )
    assert pickle.loads(pickle.dumps(shape)) == shape != Shape.point()
    world = World()
    lift = world.insert(Shape.rectangle(4, 1))
    hero, character = world.insert(Shape.circle(0.5), [0, 2]), Character()
    character.move_body(world, hero, [0, -2])
    world.set_positions(lift, [0.25, 0])
    assert (
        copy.deepcopy(character).move_body(world, hero, [0, -1]).translation[0] == 0.25
    )


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_world_steps_after_a_fork_and_its_contacts_come_back():
    world = gas()
    world.step()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results = pool.map_async(advance, [world] * 3, chunksize=1).get(timeout=120)
    expected = advance(world)
    assert all(same(it, expected) for it in results)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_waits_for_a_thread_that_is_stepping():
    world, done = gas(), threading.Event()

    def keep_stepping():
        while not done.is_set():
            world.contact_margin = 0.01 - world.contact_margin
            world.step()

    thread = threading.Thread(target=keep_stepping)
    thread.start()
    try:
        for _ in range(4):
            child = multiprocessing.get_context("fork").Process(
                target=world.step, daemon=True
            )
            child.start()
            child.join(60)
            assert child.exitcode == 0
    finally:
        done.set()
        thread.join()


def test_other_threads_run_during_a_step():
    world, go, ran = gas(400_000), threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    # The other thread then gets the GIL only if the step lets go of it.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        world.step()
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_that_share_a_world_take_turns():
    world = gas()
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(lambda _: (len(world.step()), len(world)), range(16))
    assert len(set(counts)) == 1


def test_scene_files_and_drawings(tmp_path):
    world, path = gas(50), tmp_path / "scene.json"
    world.period = 30
    world.save(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert World.load(path).to_json() == world.to_json()
    assert same(World.from_json(world.to_json()).step(), world.step())
    assert ElementTree.fromstring(world._repr_svg_()).tag.endswith("svg")
    path.write_text('{"version": 1, "bodies": [{"kind": "blob"}]}')
    with pytest.raises(ValueError, match=r"scene\.json.*blob"):
        World.load(path)
    with pytest.raises(FileNotFoundError):
        World.load(tmp_path / "none.json")
    with pytest.raises(ValueError, match="snapshot"):
        World.from_bytes(world.to_bytes()[:-1])


def test_the_readmes_programs_run(capsys):
    scope = {}
    for readme in (ROOT / "README.md", ROOT.parent.parent / "README.md"):
        for block in re.findall(
            r"```python\n(.*?)```", readme.read_text("utf-8"), re.DOTALL
        ):
            exec(block, scope)  # noqa: S102
        assert "contacts" in capsys.readouterr().out


def test_the_example_drains_and_plots(tmp_path):
    command = [ROOT / "examples/hopper.py", tmp_path / "hopper.png", "--steps", "5000"]
    printed = subprocess.check_output([sys.executable, *command], text=True)
    assert 20 < int(printed.split()[0]) < 1000 and (tmp_path / "hopper.png").exists()


def test_the_limit_the_cap_and_the_cell_size_are_set_and_pickled():
    def settings(world):
        return world.contact_limit, world.max_threads, world.cell_size

    assert settings(World()) == (2**24, None, None)
    world = World(contact_limit=2, max_threads=3, cell_size=4.0)
    assert settings(world) == settings(pickle.loads(pickle.dumps(world))) == (2, 3, 4)
    world.insert_many(1.0, np.zeros((3, 2)))
    with pytest.raises(RuntimeError, match="limit of 2"):
        world.step()
    for name in ("contact_limit", "max_threads", "cell_size"):
        with pytest.raises(ValueError, match=f"^{name}: "):
            setattr(world, name, -1)
    assert settings(world.copy()) == (2, 3, 4)
    world.contact_limit, world.max_threads, world.cell_size = 3, None, None
    assert settings(pickle.loads(pickle.dumps(world))) == (3, None, None)
    assert len(world.step()) == 3


def test_springs_on_the_first_point_conserve_energy():
    drift = runpy.run_path(ROOT / "examples/energy.py")["drift"]
    assert 10 * abs(drift(1, 6_000)) < abs(drift(2, 6_000))


def test_the_robot_scans_and_plots(tmp_path):
    command = [sys.executable, ROOT / "examples/robot.py", tmp_path / "robot.png"]
    printed = subprocess.check_output(command, text=True)
    assert 0 < float(printed.split()[0]) < 0.2 and (tmp_path / "robot.png").exists()


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it, 0))],
)
def test_a_filter_is_copied_and_pickled(duplicate):
    world = gas(50)
    ids = world.ids()
    filter = QueryFilter(
        mask=2**64 - 1,
        sensors=True,
        skip=ids[:9, None],
        as_body=ids[9],
        only=ids[:40],
        exclude=ids[20:30],
    )
    other, points = duplicate(filter), world.positions(ids[:9, None])
    assert repr(other) == repr(filter)
    np.testing.assert_equal(
        *(vars(world.nearest(points, 50, filter=it)) for it in (other, filter))
    )


PICKLES = [ROOT / f"tests/pickles/{release}.pickle" for release in ("0.2.0", "0.3.0")]


def assert_holds(stored, fresh):
    """All that was stored equals its fresh twin, which may have gained fields."""
    assert type(stored) is type(fresh) and repr(stored)
    if isinstance(stored, hitgrid.Stats):
        # The work that a step does may change with a release.
        assert stored.contacts == fresh.contacts
    elif dataclasses.is_dataclass(stored):
        state = getattr(type(stored), "_state", vars)
        assert_holds(state(stored), state(fresh))
    elif isinstance(stored, dict):
        for name, value in stored.items():
            assert_holds(value, fresh[name])
    elif isinstance(stored, list):
        for pair in zip(stored, fresh, strict=True):
            assert_holds(*pair)
    elif isinstance(stored, np.ndarray):
        np.testing.assert_array_equal(stored, fresh)
    elif isinstance(stored, Shape):
        assert stored == fresh
    else:
        assert repr(stored) == repr(fresh)


def test_the_newest_pickle_has_every_class():
    found = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            found.add(name)
            return super().find_class(module, name)

    Recorder(io.BytesIO(PICKLES[-1].read_bytes())).load()
    classes = {
        name
        for module in (hitgrid, hitgrid.geometry, hitgrid.level)
        for name in module.__all__
        if isinstance(getattr(module, name), type)
    }
    assert classes - found == {"Item", "Level", "LevelInfo"}
    assert sorted(PICKLES) == sorted(PICKLES[0].parent.glob("*.pickle"))


@pytest.mark.parametrize("path", PICKLES, ids=lambda it: it.stem)
def test_stored_pickles_open(path):
    stored = pickle.loads(path.read_bytes())
    fresh = runpy.run_path(path.with_name("write.py"))["objects"]()
    if path.stem == "0.2.0":
        # It listed no surfaces.
        assert stored["movement"].surfaces == []
        fresh["movement"].surfaces.clear()
    # These three show what they hold by what they do next.
    for name in stored.keys() - {"world", "character", "store"}:
        assert_holds(stored[name], fresh[name])
    (lift, hero), world = stored["ids"], stored["world"]
    assert same(world.step(), fresh["world"].step()) and len(world.events()) == 0
    world.translate(lift, [0.25, 0])
    assert stored["character"].move_body(world, hero, [0, -1]).translation[0] == 0.25
    assert world.max_threads == stored.get("max_threads")
    if "store" in stored:
        assert stored["store"].update(world.step()).tolist() == [[1.5, 0], [1.5, 2.5]]


def threads_after_a_step(world):
    advance(world)
    world.cast_rays([0, 0], np.ones((20_000, 2)))
    return len(os.listdir("/proc/self/task"))


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_with_one_thread_starts_no_pool():
    world = gas()
    world.step()
    world.max_threads = 1
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(threads_after_a_step, [world]).get(timeout=120) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a timer's signal")
@pytest.mark.parametrize(
    "query",
    [
        lambda world: world.nearest(
            np.zeros((1_000_000, 2)), filter=QueryFilter(only=[])
        ),
        lambda world: world.cast_rays(
            np.zeros((8_000, 1, 2)), np.ones((1_000, 2)), filter=QueryFilter(only=[])
        ),
        lambda _: hitgrid.crossings(
            Shape.regular_polygon(1, 999),
            Shape.circle(0.5),
            positions_b=np.zeros((9_000, 1, 2)),
            angles_a=np.ones(999),
        ),
    ],
)
def test_a_signal_stops_a_long_query_and_its_handler_may_use_the_world(query):
    world = gas()

    def interrupt(*_):
        world.insert(Shape.point())
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.5)
        with pytest.raises(KeyboardInterrupt):
            query(world)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert len(world) == 40_001


def test_a_long_query_sees_one_world_while_another_thread_changes_it():
    world, done = gas(2_000), threading.Event()
    mark = world.ids()[0]

    def keep_moving():
        while not done.wait(0.01):
            world.translate(mark, [1, 0])

    with ThreadPoolExecutor(1) as pool:
        moving = pool.submit(keep_moving)
        found = world.nearest(np.full((4_000, 2), -99.0), filter=QueryFilter(only=mark))
        done.set()
        moving.result()
    assert len(set(found.distance)) == 1


@pytest.mark.parametrize(
    "read", [len, repr, World.ids, lambda it: it.period, lambda it: 1 in it]
)
def test_a_call_that_may_wait_for_a_world_lets_other_threads_run(read):
    world, go, ran = gas(10), threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    interval, end = sys.getswitchinterval(), time.monotonic() + 20
    # The other thread then gets the GIL only if the call lets go of it.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        while not ran and time.monotonic() < end:
            read(world)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_the_stubs_take_what_runs(tmp_path):
    program = """
import hitgrid, numpy as np
world = hitgrid.World(period=np.array([8.0, 9.0]), max_threads=np.int64(1), contact_margin=np.float32(0))
world.period = np.float32(7)
world.insert_many(hitgrid.Shape.circles(np.ones(2))[::-1], [[0, 0], [3, 0]])
world.insert_many([0.5, 0.6], [(0, 0), (3, 0)])
world.insert(hitgrid.Shape.regular_polygon(np.float32(1), np.int32(5)))
near = world.nearest([0, 0], k=np.int64(2))
assert len(near[near.distance >= 0].index) == 2
"""
    exec(program, {})  # noqa: S102
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--config-file=",
        "--cache-dir",
        tmp_path,
        "-c",
        program,
    ]
    assert subprocess.run(command, check=False).returncode == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_another_fork_hook_may_use_a_world():
    program = """
import os
os.register_at_fork(before=lambda: len(world), after_in_child=lambda: len(world))
import hitgrid
world = hitgrid.World()
if os.fork():
    os.wait()
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)
