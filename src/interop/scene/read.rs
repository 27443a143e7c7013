//! From JSON to checked bodies.

use std::collections::BTreeSet;

use super::json::{Object, Read, Value};
use super::{FLIP_KEYS, Scene, SceneError, VERSION};
use crate::error::{Error, Result};
use crate::math::{Pose, Rot, Vec2, check};
use crate::shape::MAX_DEPTH;
use crate::{Body, Filter, Shape, Tile, TileSet, World};

const SCENE_KEYS: &[&str] = &["version", "contact_margin", "period", "bodies", "ignored"];
/// For a body and a compound's child alike.
const SHAPE_KEYS: &[&str] = &["kind", "radius", "position", "degrees", "cos_sin"];
const BODY_KEYS: &[&str] = &[
    "fixed",
    "sensor",
    "disabled",
    "bullet",
    "membership",
    "mask",
    "user_data",
    "owner",
    "welded",
];
/// Each kind, and the keys of its own.
const KINDS: [(&str, &[&str]); 12] = [
    ("point", &[]),
    ("circle", &[]),
    ("rectangle", &["width", "height"]),
    ("segment", &["a", "b"]),
    ("capsule", &["a", "b"]),
    ("polygon", &["points", "holes"]),
    ("polyline", &["points", "closed", "one_sided"]),
    ("tiles", &["tile_size", "cells"]),
    ("tile_map", &["tile_size", "weld", "shapes", "cells"]),
    ("compound", &["children"]),
    ("line", &["a", "b"]),
    ("half_plane", &["point", "normal"]),
];

pub(super) fn scene(bytes: &[u8]) -> std::result::Result<Scene, SceneError> {
    let file = decode(bytes)?;
    let (mut scene, world, bodies) =
        header(Value::root(file)?).map_err(|fault| fault.placed(file, None))?;
    for (index, value) in bodies.into_iter().enumerate() {
        scene
            .bodies
            .push(body(value, &world).map_err(|fault| fault.placed(file, Some(index)))?);
    }
    Ok(scene)
}

fn decode(bytes: &[u8]) -> std::result::Result<&str, SceneError> {
    let refusal = |before, cause: &str| SceneError::new(before, None, cause.to_owned());
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..] = bytes {
        return Err(refusal(&[], "the file is UTF-16: save it as UTF-8"));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    str::from_utf8(bytes)
        .map_err(|error| refusal(&bytes[..error.valid_up_to()], "the text is not UTF-8"))
}

/// The scene and its world without the bodies, and those still unread.
fn header(root: Value<'_>) -> Read<'_, (Scene, World, Vec<Value<'_>>)> {
    let scene = root.object()?;
    // A newer version explains every other fault, so it comes first.
    scene.optional("version", check_version)?;
    scene.check_keys("scene", &[SCENE_KEYS])?;
    scene.required("version")?;
    let margin = scene.optional("contact_margin", |value| size("the contact margin", value))?;
    let bodies = scene.required("bodies")?.list(Ok)?;
    let ignored = scene.optional("ignored", |pairs| {
        pairs.list(|pair| ignored(pair, bodies.len()))
    })?;
    let read = Scene {
        bodies: Vec::with_capacity(bodies.len()),
        contact_margin: margin.unwrap_or(0.0),
        period: scene.optional("period", period)?.unwrap_or_default(),
        ignored: BTreeSet::from_iter(ignored.into_iter().flatten())
            .into_iter()
            .collect(),
    };
    let world = read
        .empty_world()
        .map_err(|error| scene.get("period").unwrap_or(root).fault(error))?;
    Ok((read, world, bodies))
}

fn period(value: Value<'_>) -> Read<'_, [Option<f64>; 2]> {
    let [x, y] = value
        .pair()?
        .map(|length| length.parse("a length, or null"));
    Ok([x?, y?])
}

fn ignored(value: Value<'_>, bodies: usize) -> Read<'_, [usize; 2]> {
    let [a, b] = value
        .pair()?
        .map(|index| index.whole::<usize>("a position in \"bodies\""));
    match (a?, b?) {
        (a, b) if a.max(b) >= bodies => Err(value.fault(format!(
            "there is no body {}: the scene has {bodies}",
            a.max(b)
        ))),
        (a, b) if a == b => Err(value.fault(format!("body {a} is paired with itself"))),
        (a, b) => Ok([a.min(b), a.max(b)]),
    }
}

fn check_version(value: Value<'_>) -> Read<'_, ()> {
    match value.whole("a whole number")? {
        0 => Err(value.fault("there is no version 0: the first is 1")),
        1..=VERSION => Ok(()),
        newer => Err(value.fault(format!(
            "version {newer} is newer than this release of hitgrid, which reads version {VERSION}"
        ))),
    }
}

fn body<'a>(value: Value<'a>, world: &World) -> Read<'a, Body> {
    let object = value.object()?;
    let (pose, shape) = posed_shape(&object, 0)?;
    let fixed = flag(&object, "fixed")?;
    if !fixed && shape.core_box().is_none() {
        return Err(value.fault("a line or half-plane needs \"fixed\": true"));
    }
    world
        .check(&shape, pose, fixed)
        .map_err(|error| value.fault(error))?;
    let bits = |key, default| Ok(object.optional(key, Value::bits)?.unwrap_or(default));
    Ok(Body {
        fixed,
        sensor: flag(&object, "sensor")?,
        enabled: !flag(&object, "disabled")?,
        bullet: flag(&object, "bullet")?,
        filter: Filter::new(bits("membership", u64::MAX)?, bits("mask", u64::MAX)?),
        user_data: bits("user_data", 0)?,
        owner: bits("owner", 0)?,
        welded: flag(&object, "welded")?,
        ..Body::new(shape, pose)
    })
}

/// `depth` counts the compounds about it.
fn posed_shape<'a>(object: &Object<'a>, depth: usize) -> Read<'a, (Pose, Shape)> {
    let kind = kind(object, depth)?;
    let radius = match kind {
        "circle" | "capsule" => Some(object.required("radius")?),
        _ => object.get("radius"),
    };
    let mut shape = core(kind, object, depth)?.map_err(|error| object.whole.fault(error))?;
    if let Some(radius) = radius {
        shape = (shape.rounded(radius.number()?)).map_err(|error| radius.fault(error))?;
    }
    Ok((pose(object)?, shape))
}

/// The object's kind, once its keys are known to suit it.
fn kind<'a>(object: &Object<'a>, depth: usize) -> Read<'a, &'static str> {
    let body_keys = if depth == 0 { BODY_KEYS } else { &[] };
    if object.get("kind").is_none() {
        // It may be there, misspelt.
        let mut known = [SHAPE_KEYS, body_keys].concat();
        for key in KINDS.iter().flat_map(|(_, keys)| *keys) {
            known.extend((!known.contains(key)).then_some(key));
        }
        object.check_keys("shape", &[&known])?;
    }
    let value = object.required("kind")?;
    let name: String = value.parse("the name of a shape")?;
    let Some(&(kind, keys)) = KINDS.iter().find(|(kind, _)| *kind == name) else {
        let kinds = KINDS.map(|(kind, _)| kind).join(", ");
        return Err(value.fault(format!("unknown kind {value}: the kinds are {kinds}")));
    };
    object.check_keys(kind, &[keys, SHAPE_KEYS, body_keys])?;
    Ok(kind)
}

/// The shape without its radius, or its constructor's refusal.
fn core<'a>(kind: &str, object: &Object<'a>, depth: usize) -> Read<'a, Result<Shape>> {
    let field = |key| object.required(key);
    let at = |key| point(field(key)?);
    let points = |value: Value<'a>| value.list(point);
    Ok(match kind {
        "rectangle" => Shape::rectangle(
            size("the width", field("width")?)?,
            size("the height", field("height")?)?,
        ),
        "segment" | "capsule" => Shape::segment(at("a")?, at("b")?),
        "polygon" => {
            let holes = object.optional("holes", |holes| holes.list(points))?;
            Shape::polygon_with_holes(points(field("points")?)?, holes.unwrap_or_default())
        }
        "polyline" => {
            let (closed, one_sided) = (flag(object, "closed")?, flag(object, "one_sided")?);
            Shape::any_polyline(points(field("points")?)?, closed, one_sided)
        }
        "tiles" => Shape::tiles(field("tile_size")?.vector()?, field("cells")?.list(cell)?),
        "compound" | "tile_map" if depth > MAX_DEPTH - usize::from(kind == "compound") => {
            Err(Error::TooMany {
                name: "levels of nested compounds",
                limit: MAX_DEPTH,
            })
        }
        "tile_map" => Shape::tile_map(&tile_set(object, depth)?, field("cells")?.list(tile)?),
        "compound" => {
            let child = |child: Value<'a>| posed_shape(&child.object()?, depth + 1);
            Shape::compound(field("children")?.list(child)?)
        }
        "line" => Shape::line(at("a")?, at("b")?),
        "half_plane" => Shape::half_plane(at("point")?, field("normal")?.vector()?),
        // A circle is a point with a radius.
        _ => Ok(Shape::point()),
    })
}

fn tile_set<'a>(object: &Object<'a>, depth: usize) -> Read<'a, TileSet> {
    let weld = object.optional("weld", Value::number)?.unwrap_or(0.0);
    let set = TileSet::new(object.required("tile_size")?.vector()?, weld);
    let mut set = set.map_err(|error| object.whole.fault(error))?;
    for value in object.required("shapes")?.list(Ok)? {
        let entry = value.object()?;
        let added = if entry.check_keys("shape", &[]).is_ok() {
            set.add(None)
        } else {
            match posed_shape(&entry, depth + 1)? {
                (Pose::IDENTITY, shape) => set.add(shape),
                posed => Shape::compound([posed]).and_then(|shape| set.add(shape)),
            }
        };
        added.map(drop).map_err(|error| value.fault(error))?;
    }
    Ok(set)
}

fn tile(value: Value<'_>) -> Read<'_, ([i32; 2], Tile)> {
    let object = value.object()?;
    object.check_keys("cell", &[&["cell", "shape", "tag"], &FLIP_KEYS])?;
    let [transposed, x, y] = FLIP_KEYS.map(|key| flag(&object, key));
    let index = object
        .required("shape")?
        .whole("a position in \"shapes\"")?;
    let tile = Tile::new(index).with_flips([transposed?, x?, y?]);
    let tag = object.optional("tag", Value::bits)?.unwrap_or(0);
    Ok((cell(object.required("cell")?)?, tile.with_tag(tag)))
}

fn pose<'a>(object: &Object<'a>) -> Read<'a, Pose> {
    let rot = match (object.get("degrees"), object.get("cos_sin")) {
        (None, None) => Rot::IDENTITY,
        (Some(degrees), None) => Rot::from_degrees(degrees.number()?),
        (None, Some(pair)) => {
            let toward = check::direction("cos_sin", pair.vector()?);
            let toward = toward.map_err(|error| pair.fault(error))?;
            Rot::from_cos_sin(toward.x, toward.y)
        }
        (Some(_), Some(pair)) => {
            return Err(pair.fault("give \"degrees\" or \"cos_sin\", not both"));
        }
    };
    let position = object.optional("position", point)?.unwrap_or(Vec2::ZERO);
    check::pose(Pose::new(position, rot)).map_err(|error| object.whole.fault(error))
}

fn point(value: Value<'_>) -> Read<'_, Vec2> {
    check::point("a coordinate", value.vector()?).map_err(|error| value.fault(error))
}

fn size<'a>(name: &'static str, value: Value<'a>) -> Read<'a, f64> {
    check::size(name, value.number()?).map_err(|error| value.fault(error))
}

fn cell(value: Value<'_>) -> Read<'_, [i32; 2]> {
    let [x, y] = (value.pair()?).map(|index| index.whole("a whole number that fits in 32 bits"));
    Ok([x?, y?])
}

fn flag<'a>(object: &Object<'a>, key: &'static str) -> Read<'a, bool> {
    Ok(object.optional(key, Value::flag)?.unwrap_or(false))
}
