import copy
import multiprocessing
import pickle
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hitgrid import Character, Shape, World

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
