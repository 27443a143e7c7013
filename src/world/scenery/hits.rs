//! Rays, casts and bullets against a member of a weld.
//!
//! The member alone says where on the path to look. If another member is there too, the path is
//! swept against the weld's surface about that stretch and about the start. A hit on a seam is then
//! no hit, and the member is asked again from further on.
//!
//! The stretches lie on a lattice in time, so the members under a large shape share each sweep.

use std::cell::RefCell;
use std::rc::Rc;

use super::{ImageContacts, Images, Welds, bounds_of, least_room, widest_gap};
use crate::math::{Bounds, Pose, Vec2, max, min, sort_by, tolerance};
use crate::narrow;
use crate::query::Hit;
use crate::shape::{Kind, Posed, Shape, Weld};
use crate::surface::Part;
use crate::world::storage::{Image, WeldId};

/// In sizes of the mover. From deeper in a weld, a member's own answer serves.
const DEEPEST_START: f64 = 8.0;
/// Each stretch of the path is twice as long as the last, so this many cover any.
const MOST_STRETCHES: usize = 64;
/// Share of a stretch by which it runs into the next, so that rounding loses no hit between them.
const OVERLAP: f64 = 0.25;

/// A hit, and the time of it.
pub(crate) type TimedHit = (f64, Hit);

/// The way that a shape goes, from time 0 to `end`.
pub(crate) struct Path<'a> {
    pub shape: &'a Shape,
    /// Its pose at a time, against the members where they are now.
    pub pose_at: &'a dyn Fn(f64) -> Pose,
    /// Its first hit, from a time on, on something that moves as the members do.
    pub cast: &'a dyn Fn(f64, Posed<'_>) -> Option<TimedHit>,
    /// The point that the members turn about, if they do.
    pub pivot: Vec2,
    pub end: f64,
    /// The most that a point of it goes in a unit of time.
    pub speed: f64,
    pub memo: &'a PathMemo,
}

impl Path<'_> {
    fn at(&self, time: f64) -> Posed<'_> {
        let (shape, pose) = (self.shape, (self.pose_at)(time));
        Posed { shape, pose }
    }
}

/// What has been worked out for one path. It saves time, and changes no result.
#[derive(Default)]
pub(crate) struct PathMemo {
    starts: Memo<Start>,
    stretches: Memo<SurfaceHit>,
}

/// The results of a function of a weld and four numbers, in order of those.
struct Memo<T>(RefCell<Vec<(Arguments, Option<Rc<T>>)>>);

type Arguments = (WeldId, [u64; 4]);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Memo<T> {
    fn get(&self, weld: WeldId, numbers: [f64; 4], find: &dyn Fn() -> Option<T>) -> Option<Rc<T>> {
        let (mut known, key) = (self.0.borrow_mut(), (weld, numbers.map(f64::to_bits)));
        let position = known.partition_point(|it| it.0 < key);
        if known.get(position).is_none_or(|it| it.0 != key) {
            known.insert(position, (key, find().map(Rc::new)));
        }
        known[position].1.clone()
    }
}

/// A path's start, where that is in touch with the weld.
struct Start {
    depth: f64,
    /// The one member that is as near as it is deep, if there is only one.
    sole: Option<Image>,
}

/// A path's first hit on the surface in some windows.
struct SurfaceHit {
    time: f64,
    hit: Hit,
    /// The member that it is on, and the part of that.
    source: Option<(Image, Part)>,
    /// Whether the start is so deep that any member which holds it may take the hit.
    is_buried: bool,
    /// Where members meet, the hit is on each that shows a face to it.
    facing: Images,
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
        let is_buried =
            |&(time, hit): &TimedHit, from| is_point && time == from && hit.started_inside;
        if path.speed == 0.0 || alone.is_some_and(|it| is_buried(&it, 0.0)) {
            return alone.map(|it| it.1);
        }
        let (weld, least) = (self.storage.weld(own.slot)?, least_room(body.shape));
        let gap = widest_gap(body);
        let size = max(2.0 * path.shape.bounding_circle().radius, least);
        let sunk = || (path.memo.starts).get(weld, [gap; 4], &|| self.start(weld, start, gap));
        let starts_on_other = || sunk().is_some_and(|it| it.sole != Some(own));

        // From a seam, each member alone may take the move to be along its side.
        let mut checks_start = !(is_point && body.shape.kind() == Kind::Concave)
            && (self.storage.bounds(own.slot)).is_some_and(|it| {
                it.shifted(own.shift)
                    .grown(gap)
                    .intersects(bounds_of(start))
            })
            && narrow::touches_with(self.storage.simd, start, body, gap)
            && starts_on_other();

        let (mut from, mut stride) = (0.0, size / path.speed);
        let soon = min(stride, path.end);
        let way = (path.at(soon).pose.position() - start.pose.position()) / soon;
        for _ in 0..MOST_STRETCHES {
            let (mut time, mut crack) = (from, None);
            if !std::mem::take(&mut checks_start) {
                let to = alone.map_or(path.end, |it| it.0 - gap / path.speed);
                crack = self.next_crack(own, path, way, [from, to]);
                time = match crack {
                    Some(time) => time,
                    None => alone.filter(|it| !is_buried(it, from))?.0,
                };
                if let Some((_, hit)) = alone.filter(|_| crack.is_none()) {
                    // What a shape slides along at the start decides what it can hit later.
                    let is_head_on = || {
                        (is_point && way.dot(hit.normal).abs() > tolerance::ALONG * way.length())
                            && !is_at_corner(body, path.at(time).pose.position(), gap)
                    };
                    if (from == 0.0 || time > from)
                        && !self.touches_other_member(own, path.at(time), gap)
                        && (is_head_on() || !starts_on_other())
                    {
                        return Some(hit);
                    }
                }
            }
            let depth = sunk().map(|it| it.depth);
            if depth > Some(DEEPEST_START * size) {
                return alone.map(|it| it.1);
            }
            let first = min((time / stride).floor() * stride, time);
            let last = min(first + (1.0 + OVERLAP) * stride, path.end);
            let sweep = || self.sweep_stretch(weld, path, [first, last], least, depth);
            let key = [first, last, least, depth.unwrap_or(-1.0)];
            if let Some(found) = path.memo.stretches.get(weld, key, &sweep) {
                let alone = alone.filter(|it| (it.0 - found.time).abs() * path.speed <= gap);
                let met = crack.map_or(time, |it| max(it - gap / path.speed, 0.0));
                let hit = found.on_member(own, met, alone.map(|it| it.1));
                if hit.is_some() || crack.is_none() {
                    return hit;
                }
            }
            (from, stride) = (last, 2.0 * stride);
            alone = (from < path.end).then(|| (path.cast)(from, body))?;
        }
        None
    }

    fn start(&self, weld: WeldId, probe: Posed<'_>, gap: f64) -> Option<Start> {
        let any = self.member_within(weld, probe, gap, None)?;
        let mut contacts = ImageContacts::new();
        if !probe.shape.is_point() {
            self.deep_contacts(any, probe, gap, &mut contacts);
        }
        let depth = contacts.iter().map(|it| it.1.depth()).fold(0.0, max);
        let is_sole = !self.touches_other_member(any, probe, depth + gap);
        let sole = is_sole.then_some(any);
        Some(Start { depth, sole })
    }

    /// Sweeps the whole path against the surface about a stretch of it, and about its start if that
    /// has a depth. `None` if it hits nothing by the end of the stretch.
    fn sweep_stretch(
        &self,
        weld: WeldId,
        path: &Path<'_>,
        [first, last]: [f64; 2],
        least: f64,
        depth: Option<f64>,
    ) -> Option<SurfaceHit> {
        let [from, to] = [first, last].map(|time| path.at(time));
        let (size, radius) = (bounds_of(from).size(), path.shape.bounding_circle().radius);
        // A shape that turns swings out of its bounds, and a concave one's contacts follow its outline.
        let room = match from.pose.rot() == to.pose.rot() && path.shape.kind() != Kind::Concave {
            true => min(size.x, size.y) / 2.0,
            false => radius,
        };
        let room = max(room, least / 2.0) + 1.25 * depth.unwrap_or(0.0);
        let windows = [
            bounds_of(from).union(bounds_of(to)),
            bounds_of(path.at(0.0)),
        ];
        let windows = &windows.map(|it| it.grown(room))[..1 + usize::from(depth.is_some())];

        let mut images: Images = (windows.iter().flat_map(|&it| self.members(weld, it))).collect();
        sort_by(&mut images, Image::order);
        images.dedup();
        let members = self.posed(&images);
        let (weld, pose) = (Weld::new(&members, windows), Pose::at(path.pivot));
        let Some(shape) = &weld.shape(path.pivot) else {
            // A point on a seam is inside neither member. A disc stands for the solid about it.
            (depth.is_some() && path.shape.is_point()).then_some(())?;
            let (shape, pose) = (&Shape::circle(room).ok()?, path.at(0.0).pose);
            let (time, hit) = (path.cast)(0.0, Posed { shape, pose }).filter(|it| it.0 == 0.0)?;
            let (source, facing) = (None, Images::new());
            return Some(SurfaceHit {
                time,
                hit,
                source,
                is_buried: true,
                facing,
            });
        };
        let (time, hit) = (path.cast)(0.0, Posed { shape, pose }).filter(|it| it.0 <= last)?;
        let facing = weld.segments().filter(|(member, segment)| {
            let face = members[*member].pose.rot().apply(segment.normal);
            face.dot(hit.normal) > tolerance::SAME_FACE
        });
        let source = weld.source(hit.part);
        let is_touched = |(member, _): (usize, _)| {
            narrow::touches_with(self.storage.simd, path.at(0.0), members[member], 0.0)
        };
        Some(SurfaceHit {
            time,
            hit,
            source: source.map(|(member, edge)| (images[member], edge.part)),
            is_buried: hit.started_inside && time == 0.0 && !source.is_some_and(is_touched),
            facing: facing.map(|it| images[it.0]).collect(),
        })
    }
}

impl SurfaceHit {
    /// The hit, if it is on a member that the path meets at the time `first`. `alone` is that member's
    /// own hit, if it has one at the same time.
    fn on_member(&self, own: Image, first: f64, alone: Option<Hit>) -> Option<Hit> {
        let Self { time, hit, .. } = *self;
        let part = self.source.filter(|it| it.0 == own).map(|it| it.1);
        match alone {
            _ if self.is_buried => (first == 0.0).then_some(Hit {
                part: alone.map_or(Part::Whole, |it| it.part),
                ..hit
            }),
            // The member's own numbers stand where they can, so that a weld changes few bits.
            Some(it) if part.is_some() || self.facing.contains(&own) => {
                let is_same = it.normal.distance(hit.normal) <= tolerance::SAME_FACE;
                Some(Hit {
                    normal: if is_same { it.normal } else { hit.normal },
                    part: part.unwrap_or(it.part),
                    started_inside: hit.started_inside,
                    ..it
                })
            }
            _ => (part.filter(|_| time >= first)).map(|part| Hit { part, ..hit }),
        }
    }
}

/// Whether several of a body's edges are within a distance of a point.
fn is_at_corner(body: Posed<'_>, point: Vec2, distance: f64) -> bool {
    let (outline, region) = body.seen_through(Bounds::around(point, Vec2::splat(distance)));
    outline.edges_in(region).len() > 1
}
