"""Every public call of the Rust library has its like in Python, or a reason here why not."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "python/hitgrid"
SOURCE = Path(__file__).parents[3] / "src"

# The classes, functions and sets of keywords in which a Rust type's or module's calls may be found.
HOMES = {
    "Body": "_Settings Settings World",
    "BodyRef": "Settings World",
    "CircularArc": "Crossings",
    "ClosestPoints": "Gaps",
    "Contact": "Contacts",
    "ContactPoint": "Contacts",
    "Event": "Events",
    "Filter": "Settings",
    "Found": "Neighbors",
    "Hit": "Casts",
    "Impact": "Impacts",
    "Manifold": "PairContacts",
    "Mover": "World World.slide",
    "Overlap": "BodyPairs",
    "PartPath": "Parts",
    "Proximity": "Clearances",
    "Ray": "World.cast_rays",
    "Scene": "World",
    "Slide": "Slides",
    "Tile": "Tiles",
    "TileSet": "Shape",
    "World": "World _Settings",
    "draw::Circle": "DrawnCircles",
    "draw::Line": "DrawnLines",
    "draw::Options": "World.draw",
    "Drawing": "Drawing World",
    "level::Options": "Rule _LevelOptions",
    "geometry": "hitgrid",
    "query": "hitgrid",
}

RENAMED = {
    "Body::disabled": "_Settings.enabled",
    "Body::filter Body::with_filter BodyRef::filter World::set_filter": "_Settings.mask",
    "Body::pose BodyRef::pose World::pose": "World.positions",
    "BodyId::index": "hitgrid.index",
    "CircularArc::circle": "Crossings.center",
    "CircularArc::start": "Crossings.point",
    "ContactPoint::position": "Contacts.points",
    "Event::kind": "Events.started",
    "FeatureId::to_bits": "Contacts.features",
    "Impact::hit": "Impacts.point",
    "Item::class": "Item.class_name",
    "Item::property": "Item.properties",
    "LevelInfo::property": "LevelInfo.properties",
    "Mover::move_and_slide Mover::move_straight": "World.slide_bodies",
    "Mover::move_crowd_with_shares": "World.move_crowd.shares",
    "Mover::push_out_from": "World.push_out.came_from",
    "Pairs::images": "World.step_pairs.images",
    "QueryFilter::accepts": "World.ids.filter",
    "QueryFilter::skipping": "QueryFilter.exclude",
    "QueryFilter::skipping_body": "QueryFilter.skip",
    "QueryFilter::with_predicate": "QueryFilter.only",
    "Ray::between": "World.cast_rays.ends",
    "Scene::bodies World::bodies": "World.ids",
    "Scene::from_world": "World.to_json",
    "Scene::to_world": "World.from_json",
    "Shape::closed_polyline": "Shape.polyline.closed",
    "Shape::polygon_with_holes": "Shape.polygon.holes",
    "Shape::scaled_xy": "Shape.scaled.y",
    "Shape::view": "Shape.vertices",
    "Tile::flipped_x Tile::flipped_y Tile::transposed": "Shape.tile_map.flips",
    "TileSet::add TileSet::shapes": "Shape.tile_shapes",
    "World::bodies_near_shape": "World.bodies_near_shapes",
    "World::body": "World.settings",
    "World::cast_ray_all": "World.cast_rays_all",
    "World::k_nearest": "World.nearest.k",
    "World::k_nearest_to_shape": "World.nearest_to_shapes.k",
    "World::place_tile": "World.set_tiles",
    "World::ray_hits_any": "World.rays_hit_any",
    "World::tile": "Shape.tiles_at",
    "draw::Line::a draw::Line::b": "DrawnLines.ends",
    "draw::Options::with": "World.draw.show",
    "draw::Options::without": "World.draw.hide",
    "level::Options::with_filter": "_LevelOptions.mask",
    "query::crossings_with_parts": "hitgrid.crossings",
}

LEFT_OUT = {
    "Vec2 Rot Pose Motion": "Vectors and poses are arrays, and NumPy does their arithmetic.",
    "Bounds::center Bounds::size Bounds::contains Bounds::intersects Bounds::union": "The same.",
    "geometry::to_radians geometry::to_degrees Filter::allows": "The same.",
    "BodyId::to_bits BodyId::from_bits": "An id is its bits.",
    "Contacts::get Contacts::to_vec Contacts::of Contacts::between Contacts::seen_from": "A mask picks rows.",
    "Contact::manifold Found::details": "Their columns are in the result itself.",
    "Shape::set_tile Shape::place_tile": "A Shape can be hashed, so it cannot change. World.set_tiles edits.",
    "TileCells PlacedTiles": "Shape.tiles_at gives the cells as arrays.",
    "BodyRef::to_body World::check_body": "There is no Body. insert_many checks all its rows first.",
    "LevelError SceneError": "The exception's message has the place.",
}

# Python has operators for these, or makes the value from arguments.
BUILT_IN = {"new", "len", "is_empty", "iter", "iter_mut", "update_with"}


def rust_calls():
    """Each `pub fn` of an exported type, and each exported function, as `Owner::name`."""
    roots = ["lib.rs", "query/mod.rs", "geometry/mod.rs", "draw/mod.rs", "level/mod.rs"]
    exported = {}
    for root in roots:
        text = (SOURCE / root).read_text("utf-8")
        for line in re.findall(
            r"^pub (?:use [^;]*|struct \w+|fn \w+)", text, re.MULTILINE
        ):
            exported |= dict.fromkeys(
                re.findall(r"\b(\w+)\b(?!::)", line), root.split("/")[0]
            )
    calls = set()
    for path in SOURCE.rglob("*.rs"):
        owner, folder = None, path.relative_to(SOURCE).parts[0]
        for line in path.read_text("utf-8").splitlines():
            if found := re.match(r"impl(?:<.*?>)? (\w+)", line):
                owner = found[1]
            elif found := re.match(r"( *)pub (?:const )?fn (\w+)", line):
                if not found[1] and exported.get(found[2]) in ("query", "geometry"):
                    calls.add(f"{exported[found[2]]}::{found[2]}")
                elif found[1] and owner in exported:
                    is_twin = owner == "Options" or (
                        folder == "draw" and owner != "Drawing"
                    )
                    calls.add(f"{folder}::" * is_twin + f"{owner}::{found[2]}")
    return calls


def python_names():
    """The members of each class and the parameters of each method. stubtest holds the stubs to the module."""
    names = defaultdict(set)
    for file in ("_native.pyi", "_results.py", "_store.py", "level.py"):
        for node in ast.parse((PACKAGE / file).read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef):
                names["hitgrid"].add(node.name)
            elif isinstance(node, ast.ClassDef):
                own = names[node.name]
                own.update(*(names[ast.unparse(it)] for it in node.bases))
                own |= {
                    it.target.id for it in node.body if isinstance(it, ast.AnnAssign)
                }
                for method in (
                    it for it in node.body if isinstance(it, ast.FunctionDef)
                ):
                    parameters = {
                        it.arg for it in method.args.args + method.args.kwonlyargs
                    }
                    names[f"{node.name}.{method.name}"] = parameters
                    own |= parameters if method.name == "__new__" else {method.name}
    return names


def stem(name):
    return re.sub(r"^(with|set|is|try|by)_|s$", "", name.strip("_"))


def spread(table):
    return {call: value for calls, value in table.items() for call in calls.split()}


def lacking(calls):
    names, renamed, left_out = python_names(), spread(RENAMED), spread(LEFT_OUT)

    def is_there(call):
        owner, name = call.removesuffix("_into").rsplit("::", 1)
        if target := renamed.get(f"{owner}::{name}"):
            home, name = target.rsplit(".", 1)
            return name in names[home]
        homes = HOMES.get(owner, owner).split()
        known = {stem(it) for home in homes for it in names[home]}
        return (
            call in left_out
            or owner in left_out
            or name in BUILT_IN
            or stem(name) in known
        )

    return sorted(it for it in calls if not is_there(it))


pytestmark = pytest.mark.skipif(
    not SOURCE.exists(), reason="it reads the library's source"
)


def test_python_has_every_call_of_the_library():
    calls = rust_calls()
    assert len(calls) > 400 and {"World::step", "query::distance"} < calls
    assert lacking(calls) == []


def test_a_new_call_would_be_noticed():
    new = ["Shape::inflated", "Solver::run", "World::step_twice", "query::union"]
    assert lacking(new) == new


def test_the_lists_name_only_calls_that_exist():
    calls = rust_calls()
    known = calls | {it.rsplit("::", 1)[0] for it in calls}
    assert {*HOMES, *spread(RENAMED), *spread(LEFT_OUT)} - known == set()
