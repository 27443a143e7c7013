//! Vectors, poses, boxes and tiles.

use serde::{Deserialize, Serialize};

use super::through_record;
use crate::math::{Bounds, Pose, Rot, Vec2, check};
use crate::shape::Tile;

through_record!(Vec2, [f64; 2], |it| [it.x, it.y], |it| Ok(it.into()));

through_record!(Rot, [f64; 2], |it| [it.cos(), it.sin()], |[cos, sin]| {
    Ok(check::pose(Pose::new(Vec2::ZERO, Rot::from_cos_sin(cos, sin)))?.rot())
});

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pose")]
struct PoseRecord {
    position: Vec2,
    cos_sin: Rot,
}

through_record!(
    Pose,
    PoseRecord,
    |it| PoseRecord {
        position: it.position(),
        cos_sin: it.rot()
    },
    |it| Ok(check::pose(Pose::new(it.position, it.cos_sin))?),
);

through_record!(Bounds, [Vec2; 2], |it| [it.min, it.max], |[min, max]| Ok(
    Self::new(min, max)
));

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tile")]
struct TileRecord {
    index: u32,
    flips: [bool; 3],
    tag: u64,
}

through_record!(
    Tile,
    TileRecord,
    |it| TileRecord {
        index: it.index(),
        flips: it.flips(),
        tag: it.tag()
    },
    |it| Ok(Self::new(it.index).with_flips(it.flips).with_tag(it.tag)),
);
