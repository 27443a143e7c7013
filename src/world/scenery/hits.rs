//! Rays, casts and bullets against a member of a weld.
//!
//! The member alone says where on the path to look. If another member is there too, the path is
//! swept against the weld's surface about that place and about the start. A hit on a seam is then
//! no hit, and the member is asked again from further on.

use std::cell::LazyCell;

use super::deep::LEAST_ROOM;
use super::{Images, Welds, bounds_of};
use crate::math::{Bounds, Pose, max, min, sort_by, tolerance};
use crate::narrow;
use crate::query::Hit;
use crate::shape::{Kind, Posed, Shape, Weld};
use crate::world::storage::Image;

/// In sizes of the mover. From deeper in a weld, a member's own answer serves.
const DEEPEST_START: f64 = 8.0;
/// Each stretch of the path is twice as long as the last, so this many cover any.
const MOST_STRETCHES: usize = 64;

/// A hit, and the time of it.
pub(crate) type TimedHit = (f64, Hit);

/// The way that a shape goes, from time 0 to `end`.
pub(crate) struct Path<'a> {
    pub shape: &'a Shape,
    /// Its pose at a time, against the members where they are now.
    pub pose_at: &'a dyn Fn(f64) -> Pose,
    /// Its first hit, from a time on, on something that moves as the body does.
    pub cast: &'a dyn Fn(f64, Posed<'_>) -> Option<TimedHit>,
    pub end: f64,
    /// The most that a point of it goes in a unit of time.
    pub speed: f64,
}

impl Path<'_> {
    fn at(&self, time: f64) -> Posed<'_> {
        let (shape, pose) = (self.shape, (self.pose_at)(time));
        Posed { shape, pose }
    }
}

impl Welds<'_> {
    /// The first hit on a member's share of the surface, given that on the member `alone`.
    #[inline(never)]
    pub(crate) fn hit(
        &self,
        own: Image,
        mut alone: Option<TimedHit>,
        path: &Path<'_>,
    ) -> Option<Hit> {
        let (body, start, is_point) =
            (self.storage.image(own), path.at(0.0), path.shape.is_point());
        let body_radius = self.storage.headers[own.slot as usize].radius();
        let gap = tolerance::welded(body.max_abs(), body_radius);
        let size = max(
            2.0 * path.shape.bounding_circle().radius,
            LEAST_ROOM * body_radius,
        );
        let is_buried =
            |&(time, hit): &TimedHit, from| is_point && time == from && hit.started_inside;
        if path.speed == 0.0 || alone.is_some_and(|it| is_buried(&it, 0.0)) {
            return alone.map(|it| it.1);
        }

        // How far the start is sunk in the weld, if it touches some other member.
        let start_depth = LazyCell::new(|| {
            let weld = self.storage.weld(own.slot)?;
            if is_point {
                return self.touches_other_member(own, start, gap).then_some(0.0);
            }
            let contacts = self.contacts_with(weld, start, gap);
            let depth = contacts.iter().map(|it| it.1.depth()).reduce(max)?;
            self.touches_other_member(own, start, depth + gap)
                .then_some(depth)
        });
        // From a seam, each member alone may take the move to be along its side.
        let mut checks_start = !(is_point && body.shape.kind() == Kind::Concave)
            && (self.storage.bounds(own.slot)).is_some_and(|it| {
                it.shifted(own.shift)
                    .grown(gap)
                    .intersects(bounds_of(start))
            })
            && narrow::touches_with(self.storage.simd, start, body, gap)
            && start_depth.is_some();

        let (mut from, mut stride) = (0.0, size / path.speed);
        let way = path.at(min(stride, path.end)).pose.position() - start.pose.position();
        for _ in 0..MOST_STRETCHES {
            let mut time = 0.0;
            if !std::mem::take(&mut checks_start) {
                let found @ (_, hit) = alone.filter(|it| !is_buried(it, from))?;
                time = found.0;
                // What a shape slides along at the start decides what it can hit later.
                let is_head_on =
                    is_point && way.dot(hit.normal).abs() > tolerance::ALONG * way.length();
                if (from == 0.0 || time > from)
                    && !self.touches_other_member(own, path.at(time), gap)
                    && (is_head_on || start_depth.is_none())
                {
                    return Some(hit);
                }
            }
            let depth = start_depth.unwrap_or(0.0);
            if depth > DEEPEST_START * size {
                return alone.map(|it| it.1);
            }
            let last = min(time + stride, path.end);
            let about = |time| bounds_of(path.at(time)).grown(size / 2.0 + 1.25 * depth);
            let windows = [about(time).union(about(last)), about(0.0)];
            if let Some(verdict) = self.sweep_windows(own, &windows, path, [time, last, gap], alone)
            {
                return verdict;
            }
            (from, stride) = (last, 2.0 * stride);
            alone = (from < path.end).then(|| (path.cast)(from, body))?;
        }
        None
    }

    /// Sweeps the whole path against the surface in some windows. `None` if it hits nothing by the
    /// time `last`, and otherwise the hit if that is on the member `own`, which it meets at `first`.
    fn sweep_windows(
        &self,
        own: Image,
        windows: &[Bounds],
        path: &Path<'_>,
        [first, last, gap]: [f64; 3],
        alone: Option<TimedHit>,
    ) -> Option<Option<Hit>> {
        let (weld, body) = (self.storage.weld(own.slot)?, self.storage.image(own));
        let mut images: Images = windows
            .iter()
            .flat_map(|&it| self.members(weld, it))
            .collect();
        sort_by(&mut images, Image::order);
        images.dedup();
        let members = self.posed(&images);
        let (weld, pose) = (Weld::new(&members, windows), Pose::at(body.pose.position()));
        let shape = &weld.shape(pose.position())?;
        let (time, hit) = (path.cast)(0.0, Posed { shape, pose }).filter(|it| it.0 <= last)?;

        let source = weld.source(hit.part).filter(|it| images[it.0] == own);
        // Where members meet, the hit is on each that shows a face to it.
        let shows_a_face = || {
            weld.segments().any(|(member, segment)| {
                let face = body.pose.rot().apply(segment.normal);
                images[member] == own && face.dot(hit.normal) > tolerance::SAME_FACE
            })
        };
        Some(
            match alone.filter(|it| (it.0 - time).abs() * path.speed <= gap) {
                _ if path.shape.is_point() && hit.started_inside && time == 0.0 => {
                    Some(hit).filter(|_| first == 0.0)
                }
                // The member's own numbers stand where they can, so that a weld changes few bits.
                Some((_, it)) if source.is_some() || shows_a_face() => {
                    let is_same = it.normal.distance(hit.normal) <= tolerance::SAME_FACE;
                    Some(Hit {
                        normal: if is_same { it.normal } else { hit.normal },
                        part: source.map_or(it.part, |it| it.1.part),
                        started_inside: hit.started_inside,
                        ..it
                    })
                }
                _ => (source.filter(|_| time >= first)).map(|(_, edge)| Hit {
                    part: edge.part,
                    ..hit
                }),
            },
        )
    }
}
