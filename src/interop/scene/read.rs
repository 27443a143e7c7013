//! From records to checked bodies.

use std::collections::BTreeSet;

use serde_json::value::RawValue;

use super::json::{Read, Text};
use super::records::{Bits, BodyRecord, SceneRecord, TileRecord, Whole};
use super::{Scene, SceneError, VERSION};
use crate::error::Error;
use crate::math::{Pose, Rot, Vec2, check};
use crate::shape::MAX_DEPTH;
use crate::{Body, Filter, Shape, Tile, TileSet, World};

const KINDS: &str = "point, circle, rectangle, segment, capsule, polygon, polyline, tiles, \
    tile_map, compound, line, half_plane";

pub(super) fn scene(bytes: &[u8]) -> Result<Scene, SceneError> {
    let file = decode(bytes)?;
    let (mut scene, world, bodies) =
        header(Text::root(file)?).map_err(|fault| fault.placed(file, None))?;
    for (index, text) in bodies.into_iter().enumerate() {
        let body = body(text.into(), &world).map_err(|fault| fault.placed(file, Some(index)))?;
        scene.bodies.push(body);
    }
    Ok(scene)
}

fn decode(bytes: &[u8]) -> Result<&str, SceneError> {
    let refusal = |before, cause: &str| SceneError::new(before, None, cause.to_owned());
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..] = bytes {
        return Err(refusal(&[], "the file is UTF-16: save it as UTF-8"));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    str::from_utf8(bytes)
        .map_err(|error| refusal(&bytes[..error.valid_up_to()], "the text is not UTF-8"))
}

/// The scene and its world without the bodies, and those still unread.
fn header(text: Text<'_>) -> Read<'_, (Scene, World, Vec<&RawValue>)> {
    // A newer version explains every other fault, so it comes first.
    text.get("version").map_or(Ok(()), check_version)?;
    let mut record: SceneRecord<'_> = text.object("the scene")?;
    text.required("version", &mut record.version)?;
    let bodies = text.required("bodies", &mut record.bodies)?;
    let ignored = |(index, pair): (usize, [Whole<usize>; 2])| {
        let cause = match [pair[0].0.min(pair[1].0), pair[0].0.max(pair[1].0)] {
            [_, b] if b >= bodies.len() => {
                format!("there is no body {b}: the scene has {}", bodies.len())
            }
            [a, b] if a == b => format!("body {a} is paired with itself"),
            pair => return Ok(pair),
        };
        Err(text.at("ignored").item(index).fault(cause))
    };
    let ignored: Read<'_, BTreeSet<_>> = record
        .ignored
        .into_iter()
        .flatten()
        .enumerate()
        .map(ignored)
        .collect();
    let margin = check::size("the contact margin", record.contact_margin.unwrap_or(0.0));
    let scene = Scene {
        bodies: Vec::with_capacity(bodies.len()),
        contact_margin: margin.map_err(|error| text.at("contact_margin").fault(error))?,
        period: record.period.unwrap_or_default(),
        ignored: ignored?.into_iter().collect(),
    };
    let world = scene
        .empty_world()
        .map_err(|error| text.at("period").fault(error))?;
    Ok((scene, world, bodies))
}

fn check_version(text: Text<'_>) -> Read<'_, ()> {
    match text.parse::<Whole<u64>>("version")?.0 {
        0 => Err(text.fault("there is no version 0: the first is 1")),
        1..=VERSION => Ok(()),
        newer => Err(text.fault(format!(
            "version {newer} is newer than this release of hitgrid, which reads version {VERSION}"
        ))),
    }
}

fn body<'a>(text: Text<'a>, world: &World) -> Read<'a, Body> {
    let mut record: BodyRecord<'_> = text.object("bodies")?;
    let bits = |bits: &mut Option<Bits>, default| bits.take().map_or(default, |it| it.0);
    let body = Body {
        fixed: flag(&mut record.fixed),
        sensor: flag(&mut record.sensor),
        enabled: !flag(&mut record.disabled),
        bullet: flag(&mut record.bullet),
        welded: flag(&mut record.welded),
        filter: Filter::new(
            bits(&mut record.membership, u64::MAX),
            bits(&mut record.mask, u64::MAX),
        ),
        user_data: bits(&mut record.user_data, 0),
        owner: bits(&mut record.owner, 0),
        ..posed_shape(text, record, 0).map(|(pose, shape)| Body::new(shape, pose))?
    };
    if !body.fixed && body.shape.core_box().is_none() {
        return Err(text.fault("a line or half-plane needs \"fixed\": true"));
    }
    world
        .check(&body.shape, body.pose, body.fixed)
        .map_err(|error| text.fault(error))?;
    Ok(body)
}

/// `depth` counts the compounds about it.
fn posed_shape<'a>(
    text: Text<'a>,
    mut record: BodyRecord<'a>,
    depth: usize,
) -> Read<'a, (Pose, Shape)> {
    let kind = text.required("kind", &mut record.kind)?;
    let mut shape = core(&kind, text, &mut record, depth)?;
    let radius = match kind.as_str() {
        "circle" | "capsule" => Some(text.required("radius", &mut record.radius)?),
        _ => record.radius.take(),
    };
    if let Some(radius) = radius {
        shape = shape
            .rounded(radius)
            .map_err(|error| text.at("radius").fault(error))?;
    }
    let rot = match (record.degrees.take(), record.cos_sin.take()) {
        (degrees, None) => degrees.map_or(Rot::IDENTITY, Rot::from_degrees),
        (None, Some(pair)) => {
            let toward = check::direction("cos_sin", pair)
                .map_err(|error| text.at("cos_sin").fault(error))?;
            Rot::from_cos_sin(toward.x, toward.y)
        }
        _ => {
            return Err(text
                .at("cos_sin")
                .fault("give \"degrees\" or \"cos_sin\", not both"));
        }
    };
    let pose = Pose::new(record.position.take().map_or(Vec2::ZERO, Vec2::from), rot);
    if let Some(key) = record.first_key() {
        let within = if depth == 0 {
            ""
        } else {
            " within another shape"
        };
        return Err(text.key_fault(key, format!("unknown key {key:?} for a {kind}{within}")));
    }
    Ok((check::pose(pose).map_err(|error| text.fault(error))?, shape))
}

/// The shape without its radius.
fn core<'a>(
    kind: &str,
    text: Text<'a>,
    record: &mut BodyRecord<'a>,
    depth: usize,
) -> Read<'a, Shape> {
    macro_rules! take {
        ($key:ident) => {
            text.required(stringify!($key), &mut record.$key)?
        };
    }
    let size = |key, name, size| check::size(name, size).map_err(|error| text.at(key).fault(error));
    let shape = match kind {
        "point" | "circle" => Ok(Shape::point()),
        "rectangle" => Shape::rectangle(
            size("width", "the width", take!(width))?,
            size("height", "the height", take!(height))?,
        ),
        "segment" | "capsule" => Shape::segment(take!(a), take!(b)),
        "polygon" => {
            Shape::polygon_with_holes(take!(points), record.holes.take().unwrap_or_default())
        }
        "polyline" => Shape::any_polyline(
            take!(points),
            flag(&mut record.closed),
            flag(&mut record.one_sided),
        ),
        "tiles" => {
            let cell = |text: Text<'a>| Ok(text.parse::<[Whole<i32>; 2]>("cells")?.map(|it| it.0));
            Shape::tiles(take!(tile_size), each(take!(cells), cell)?)
        }
        "compound" | "tile_map" if depth > MAX_DEPTH - usize::from(kind == "compound") => {
            let (name, limit) = ("levels of nested compounds", MAX_DEPTH);
            Err(Error::TooMany { name, limit })
        }
        "tile_map" => {
            let set = TileSet::new(take!(tile_size), record.weld.take().unwrap_or(0.0));
            let mut set = set.map_err(|error| text.fault(error))?;
            each(take!(shapes), |text| add_shape(&mut set, text, depth + 1))?;
            Shape::tile_map(&set, each(take!(cells), tile)?)
        }
        "compound" => {
            let child = |text: Text<'a>| posed_shape(text, text.object("children")?, depth + 1);
            Shape::compound(each(take!(children), child)?)
        }
        "line" => Shape::line(take!(a), take!(b)),
        "half_plane" => Shape::half_plane(take!(point), take!(normal)),
        _ => {
            return Err(text
                .at("kind")
                .fault(format!("unknown kind {kind:?}: the kinds are {KINDS}")));
        }
    };
    shape.map_err(|error| text.fault(error))
}

fn add_shape<'a>(set: &mut TileSet, text: Text<'a>, depth: usize) -> Read<'a, Tile> {
    let record: BodyRecord<'_> = text.object("shapes")?;
    let added = match record
        .first_key()
        .map(|_| posed_shape(text, record, depth))
        .transpose()?
    {
        None => set.add(None),
        Some((Pose::IDENTITY, shape)) => set.add(shape),
        Some(posed) => Shape::compound([posed]).and_then(|shape| set.add(shape)),
    };
    added.map_err(|error| text.fault(error))
}

fn tile(text: Text<'_>) -> Read<'_, ([i32; 2], Tile)> {
    let mut record: TileRecord = text.object("cells")?;
    let tile = Tile::new(text.required("shape", &mut record.shape)?.0)
        .with_flips(
            [
                &mut record.transposed,
                &mut record.flipped_x,
                &mut record.flipped_y,
            ]
            .map(flag),
        )
        .with_tag(record.tag.map_or(0, |it| it.0));
    Ok((
        text.required("cell", &mut record.cell)?.map(|it| it.0),
        tile,
    ))
}

fn each<'a, T>(
    list: Vec<&'a RawValue>,
    read: impl FnMut(Text<'a>) -> Read<'a, T>,
) -> Read<'a, Vec<T>> {
    list.into_iter().map(Text::from).map(read).collect()
}

fn flag(key: &mut Option<bool>) -> bool {
    key.take().unwrap_or(false)
}
