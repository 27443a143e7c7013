//! An edge as it is seen from the origin of a scan.

use super::fan::Spoke;
use crate::math::{Vec2, max, min};

/// In widths. An origin this near an edge, or its line, is taken to be on it.
const NEAR: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aspect {
    Front,
    Back,
    EdgeOn,
    AtOrigin,
}

#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub aspect: Aspect,
    /// From the origin, in counter-clockwise order.
    pub ends: [Vec2; 2],
    /// How far the origin is from the edge's line, times the edge's length, and a bound on that length.
    height: f64,
    length: f64,
    /// Whatever comes this near a ray may matter to it.
    width: f64,
}

impl Sight {
    /// The edge's front is on its right.
    #[inline(always)]
    pub(super) fn new([start, end]: [Vec2; 2], width: f64) -> Self {
        let (height, along) = (end.cross(start), (end - start).abs());
        let mut sight = Self {
            aspect: if height > 0.0 {
                Aspect::Front
            } else {
                Aspect::Back
            },
            ends: if height > 0.0 {
                [end, start]
            } else {
                [start, end]
            },
            height: height.abs(),
            length: along.x + along.y + width,
            width,
        };
        if sight.height <= NEAR * width * sight.length {
            let is_near = sight.gap() <= NEAR * width;
            sight.aspect = if is_near {
                Aspect::AtOrigin
            } else {
                Aspect::EdgeOn
            };
        }
        sight
    }

    /// How far the origin is from the edge's box, along an axis.
    #[inline(always)]
    fn gap(&self) -> f64 {
        let [one, other] = self.ends;
        let gaps = one.min(other).max(-one.max(other));
        max(gaps.x, gaps.y)
    }

    /// An angle that holds the width, as seen from the origin.
    #[inline(always)]
    pub(super) fn padding(&self) -> f64 {
        2.0 * self.width * self.length / max(self.height, self.gap() * self.length)
    }

    /// The distances between which a spoke is within the width of the edge's line, if it crosses the
    /// front clear of both ends. If it comes near in any other way, it is put in doubt from there on.
    #[inline(always)]
    pub(super) fn span(&self, spoke: &mut Spoke, direction: Vec2) -> Option<[f64; 2]> {
        let [right, left] = [self.ends[0].cross(direction), direction.cross(self.ends[1])];
        let room = min(right, left);
        if room > self.width && self.aspect == Aspect::Front {
            let (scale, blur) = (1.0 / (right + left), self.width * self.length);
            return Some([(self.height - blur) * scale, (self.height + blur) * scale]);
        }
        if room >= -self.width && (room <= self.width || self.aspect == Aspect::EdgeOn) {
            let [one, other] = [direction.dot(self.ends[0]), direction.dot(self.ends[1])];
            if max(one, other) > 0.0 {
                spoke.doubt(min(one, other) - self.width);
            }
        }
        None
    }
}
