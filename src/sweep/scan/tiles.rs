//! A tile map in a scan. It has far more edges in range than there are rays, so its chunks are taken
//! from the origin outward, and each ray that gets to one is offered the edges along its way.

use std::ops::ControlFlow::{Break, Continue};

use super::fan::Spoke;
use super::sight::{Aspect, Sight};
use super::{Scan, Subject, Target, matters, surface_of};
use crate::math::{Bounds, Vec2, max, min};
use crate::shape::{Outline, TileMap};
use crate::surface::Edge;

/// In radians. It is more than the rounding of a bearing.
const PADDING: f64 = 1.0 / (1u64 << 30) as f64;

impl Scan {
    pub(super) fn add_tiles(
        &mut self,
        outline: &Outline<'_>,
        map: &TileMap,
        subject: Subject<'_>,
        width: f64,
    ) {
        let Subject { posed, number, .. } = subject;
        let (pose, reach) = (posed.pose, 4.0 * width);
        let origin = pose.apply_inverse(self.origin);
        let sight_of = |edge: &Edge| Sight::new([edge.start - origin, edge.end - origin], width);
        let about = Bounds::around(origin, Vec2::splat(8.0 * width));
        let at_origin = outline.overlapping(about, |it| match sight_of(it).aspect {
            Aspect::AtOrigin => Break(()),
            _ => Continue(()),
        });
        if at_origin.is_break() {
            return self.doubt_all();
        }
        map.outward(origin, |bounds, chunk| {
            let bounds = bounds.grown(reach);
            let gap = bounds.min.max(-bounds.max).max(Vec2::ZERO);
            let (ends, spokes) = match gap == Vec2::ZERO {
                true => ([Vec2::ZERO; 2], [&mut self.fan.spokes[..], &mut []]),
                false => {
                    let [right, left] = silhouette(bounds);
                    let ends = [pose.rot().apply(right), pose.rot().apply(left)];
                    (ends, self.fan.between(ends, PADDING))
                }
            };
            let distance = gap.length();
            let may_meet = |it: &Spoke| {
                let room = min(ends[0].cross(it.direction), it.direction.cross(ends[1]));
                (it.reach() >= distance) & (room >= 0.0)
            };
            let Some(chunk) = chunk else {
                return spokes.iter().any(|it| it.iter().any(may_meet));
            };
            for spokes in spokes {
                for spoke in spokes.iter_mut().filter(|it| may_meet(it)) {
                    let direction = pose.rot().inverse().apply(spoke.direction);
                    let [enter, exit] = passage(bounds, direction);
                    let way = [enter, min(exit, spoke.reach())];
                    chunk.along(direction, way, reach, |edge| {
                        let sight = sight_of(edge);
                        if matters(edge, &sight)
                            && let Some(span) = sight.span(spoke, direction)
                            && spoke.offer(span, self.targets.len() as u32)
                        {
                            let surface = surface_of(edge, false);
                            self.targets.push(Target {
                                number,
                                pose,
                                surface,
                            });
                        }
                    });
                }
            }
            false
        });
    }
}

/// The corners between which a box is seen from zero, which is outside it, counter-clockwise.
#[inline(always)]
fn silhouette(Bounds { min, max }: Bounds) -> [Vec2; 2] {
    let pick = std::hint::select_unpredictable::<f64>;
    let (is_right, is_left) = (min.x > 0.0, max.x < 0.0);
    let (is_above, is_below) = (min.y > 0.0, max.y < 0.0);
    [
        Vec2::new(
            pick(is_above | (is_left & !is_below), max.x, min.x),
            pick(is_left | (is_below & !is_right), max.y, min.y),
        ),
        Vec2::new(
            pick(is_below | (is_left & !is_above), max.x, min.x),
            pick(is_right | (is_below & !is_left), max.y, min.y),
        ),
    ]
}

/// The distances between which a ray from zero is in a box that it meets.
#[inline(always)]
fn passage(bounds: Bounds, direction: Vec2) -> [f64; 2] {
    // An infinite pace times a gap of zero would be NaN.
    let pace = Vec2::new(1.0 / direction.x, 1.0 / direction.y);
    let pace = pace.min(Vec2::splat(f64::MAX)).max(Vec2::splat(f64::MIN));
    let times = |corner: Vec2| Vec2::new(corner.x * pace.x, corner.y * pace.y);
    let (one, other) = (times(bounds.min), times(bounds.max));
    let (enter, exit) = (one.min(other), one.max(other));
    [max(max(enter.x, enter.y), 0.0), min(exit.x, exit.y)]
}
