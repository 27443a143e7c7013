//! Rays from one point against many shapes, as a depth buffer by angle.
//!
//! ```text
//!         \   |   /          Each edge that faces the origin o is offered to the rays between its
//!       +--\--|--/--+        ends. A ray keeps the nearest edge that it crosses cleanly, and how near
//!           \ | /            anything else comes. If the two are clearly apart, that edge alone gives
//!             o              the hit, by the arithmetic of a lone ray. If not, the ray is in doubt.
//! ```

mod fan;
mod sight;
mod tiles;

use std::ops::ControlFlow::{Break, Continue};

use super::crossing::hit_on_edge;
use super::piece::with_corners;
use super::{Hit, Ray, trace};
use crate::math::{Bounds, Pose, Vec2, min, tolerance};
use crate::shape::{Corner, Kind, Outline, Posed};
use crate::surface::{Edge, EdgeKind, Part};
use fan::{Fan, Front, Spoke};
use sight::{Aspect, Sight};

/// In rounding bands, and in grazing angles over a shape's size. Each is several times what a lone
/// ray treats as a touch.
const WIDTH: [f64; 2] = [32.0, 8.0];
/// An outline of up to this many edges is added whole.
const FEW_EDGES: usize = 64;

/// What a ray comes to, given all that is within some distance.
pub(crate) enum Verdict {
    /// With the number that the shape was added under.
    Hit(u32, Hit),
    Miss,
    Unknown,
}

/// A shape to add. With a gap, a ray that passes so near it on the way to a hit is in doubt.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub posed: Posed<'a>,
    pub number: u32,
    pub gap: f64,
}

/// How much of a shape has been added.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Added {
    /// Its edges, as far as they can matter.
    Edges,
    /// The edges within a region.
    Partly,
    /// Its own hits.
    Hits,
}

struct Target {
    number: u32,
    pose: Pose,
    surface: Surface,
}

/// In the shape's own space.
enum Surface {
    /// A convex shape's face, and its end.
    Face(Corner, Vec2),
    /// A concave shape's edge, its vector, and whether rays leave by it.
    Edge(Corner, Vec2, Part, bool),
    Hit(Hit),
}

#[derive(Default)]
pub(crate) struct Scan {
    origin: Vec2,
    fan: Fan,
    targets: Vec<Target>,
}

impl Scan {
    /// There are a few rays or more, and they share their origin.
    pub(crate) fn start(&mut self, rays: &[Ray]) {
        self.origin = rays[0].origin();
        self.fan.spread(rays);
        self.targets.clear();
    }

    /// For all that is within `known` added, and with a box that holds the rays as far as `limit`.
    pub(crate) fn front(&self, known: f64, limit: f64) -> Front {
        let front = self.fan.front(known, limit);
        let bounds = Bounds::new(
            self.origin + front.bounds.min,
            self.origin + front.bounds.max,
        );
        Front {
            bounds: bounds.grown(4.0 * tolerance::band(bounds.max_abs())),
            ..front
        }
    }

    /// Whether a disc is between the rays, or behind what they already hit.
    #[inline]
    pub(crate) fn hides(&mut self, center: Vec2, radius: f64) -> bool {
        let radius = radius + WIDTH[0] * tolerance::band(center.max_abs() + self.origin.max_abs());
        let (center, mut is_seen) = (center - self.origin, false);
        let distance = center.length();
        if distance <= 2.0 * radius {
            return false;
        }
        for spokes in self.fan.toward(center, distance, radius) {
            for it in spokes {
                is_seen |= (it.reach() >= distance - radius)
                    & (it.direction.cross(center).abs() <= radius);
            }
        }
        !is_seen
    }

    /// Adds a shape. Of a large outline, it adds the edges in the second region that were not in the
    /// first, and each costs one of the budget. `None` if that runs out.
    pub(crate) fn add(
        &mut self,
        rays: &[Ray],
        subject: Subject<'_>,
        regions: [Option<Bounds>; 2],
        budget: &mut usize,
    ) -> Option<Added> {
        let Posed { shape, pose } = subject.posed;
        let width = WIDTH[0]
            * tolerance::band(2.0 * self.origin.max_abs() + subject.posed.max_abs())
            + WIDTH[1] * tolerance::ALONG * shape.bounding_circle().radius
            + 2.0 * subject.gap;
        if let Some(concave) = shape.as_concave() {
            let outline = concave.exposed_edges();
            if outline.greatest_radius() == 0.0 && !concave.is_layered() {
                let is_inside = outline.encloses(pose, self.origin);
                let may_leave = || subject.gap == 0.0 && rays.iter().all(Ray::is_outlines_only);
                let map = outline.tile_map();
                if let Some(map) = map
                    && !is_inside
                {
                    self.add_tiles(&outline, map, subject, width);
                    return Some(Added::Edges);
                } else if !is_inside || (map.is_none() && may_leave()) {
                    return self.add_edges(&outline, subject, (width, is_inside), regions, budget);
                }
            }
        } else if shape.radius() == 0.0
            && shape.kind() != Kind::Plane
            && with_corners(shape, |corners| self.add_faces(corners, subject, width))
        {
            return Some(Added::Edges);
        }
        self.add_hits(rays, subject, width);
        Some(Added::Hits)
    }

    /// Returns whether the origin is outside.
    #[inline(always)]
    fn add_faces(&mut self, corners: &[Corner], subject: Subject<'_>, width: f64) -> bool {
        let (pose, origin, mut is_outside) = (subject.posed.pose, self.origin, false);
        let mut face = corners[corners.len() - 1];
        let mut start = pose.apply(face.vertex) - origin;
        for &next in corners {
            let end = pose.apply(next.vertex) - origin;
            let sight = Sight::new([start, end], width);
            if sight.aspect != Aspect::Back {
                is_outside = true;
                if self.offer(&sight) {
                    self.push(subject, Surface::Face(face, next.vertex));
                }
            }
            (face, start) = (next, end);
        }
        is_outside
    }

    fn add_edges(
        &mut self,
        outline: &Outline<'_>,
        subject: Subject<'_>,
        (width, is_inside): (f64, bool),
        regions: [Option<Bounds>; 2],
        budget: &mut usize,
    ) -> Option<Added> {
        let (pose, is_small) = (subject.posed.pose, outline.has_at_most(FEW_EDGES));
        let local = |region: Bounds| region.grown(8.0 * width).posed(pose.inverse());
        let [old, new] = regions.map(|it| it.map_or(Bounds::EMPTY, local));
        let region = if is_small { outline.bounds() } else { new };
        let flow = outline.overlapping(region, |edge| {
            if !old.intersects(edge.bounds()) {
                let [start, end] = edge.ends().map(|it| pose.apply(it) - self.origin);
                let sight = Sight::new(
                    if is_inside {
                        [end, start]
                    } else {
                        [start, end]
                    },
                    width,
                );
                if matters(edge, &sight) && self.offer(&sight) {
                    self.push(subject, surface_of(edge, is_inside));
                }
                *budget = budget.saturating_sub(usize::from(!is_small));
            }
            if *budget == 0 {
                Break(())
            } else {
                Continue(())
            }
        });
        (flow.is_continue()).then_some(if is_small {
            Added::Edges
        } else {
            Added::Partly
        })
    }

    /// Casts the rays that meet the shape's bounding circle.
    fn add_hits(&mut self, rays: &[Ray], subject: Subject<'_>, width: f64) {
        let Subject { posed, number, gap } = subject;
        let circle = posed.shape.bounding_circle();
        let (center, radius) = (
            posed.pose.apply(circle.center) - self.origin,
            circle.radius + width,
        );
        let distance = center.length();
        for spoke in self
            .fan
            .toward(center, distance, radius)
            .into_iter()
            .flatten()
        {
            let nearest = distance - radius;
            if nearest > spoke.reach() || spoke.direction.cross(center).abs() > radius {
                continue;
            }
            if gap > 0.0 {
                spoke.doubt(nearest);
            } else if let Some(hit) = trace(&rays[spoke.ray as usize], posed, spoke.reach())
                && spoke.offer([hit.distance; 2], self.targets.len() as u32)
            {
                let (pose, surface) = (posed.pose, Surface::Hit(hit));
                self.targets.push(Target {
                    number,
                    pose,
                    surface,
                });
            }
        }
    }

    /// Offers the target that would be pushed next, and returns whether any spoke took it.
    #[inline(always)]
    fn offer(&mut self, sight: &Sight) -> bool {
        if sight.aspect == Aspect::AtOrigin {
            self.doubt_all();
            return false;
        }
        let (target, mut is_taken) = (self.targets.len() as u32, false);
        for spokes in self.fan.between(sight.ends, sight.padding()) {
            for spoke in spokes {
                if let Some(span) = sight.span(spoke, spoke.direction) {
                    is_taken |= spoke.offer(span, target);
                }
            }
        }
        is_taken
    }

    #[inline(always)]
    fn push(&mut self, subject: Subject<'_>, surface: Surface) {
        let (number, pose) = (subject.number, subject.posed.pose);
        self.targets.push(Target {
            number,
            pose,
            surface,
        });
    }

    #[cold]
    fn doubt_all(&mut self) {
        self.fan
            .spokes
            .iter_mut()
            .for_each(|it| it.doubt(-f64::MIN_POSITIVE));
    }

    /// Gives each ray's position and verdict, once all that is within `known` has been added.
    #[inline(always)]
    pub(crate) fn finish(&self, rays: &[Ray], known: f64, mut each: impl FnMut(usize, Verdict)) {
        for spoke in &self.fan.spokes {
            let (
                Spoke {
                    span, next, end, ..
                },
                ray,
            ) = (*spoke, &rays[spoke.ray as usize]);
            let nearest = min(span[0], next);
            let verdict = if spoke.reach() > known {
                Verdict::Unknown
            } else if span[1] < next && span[1] <= end {
                let target = &self.targets[spoke.target as usize];
                Verdict::Hit(target.number, target.hit(ray))
            } else if nearest > end || nearest == f64::INFINITY {
                Verdict::Miss
            } else {
                Verdict::Unknown
            };
            each(spoke.ray as usize, verdict);
        }
    }
}

/// A ray that comes near the back of any other edge has come near a front first.
#[inline(always)]
fn matters(edge: &Edge, sight: &Sight) -> bool {
    sight.aspect != Aspect::Back || edge.kind == EdgeKind::OneSided
}

#[inline(always)]
fn surface_of(edge: &Edge, is_leaving: bool) -> Surface {
    let face = Corner {
        vertex: edge.start,
        normal: edge.normal().unwrap_or(Vec2::Y),
    };
    Surface::Edge(face, edge.vector(), edge.part, is_leaving)
}

impl Target {
    #[inline(always)]
    fn hit(&self, ray: &Ray) -> Hit {
        let course = ray.course.seen_from(self.pose);
        let hit = match self.surface {
            Surface::Face(face, end) => Hit::of(course.enter_face(face, end, 0.0), self.pose),
            Surface::Edge(face, along, part, started_inside) => Hit {
                part,
                started_inside,
                ..hit_on_edge(&course, face, along, self.pose)
            },
            Surface::Hit(hit) => return hit,
        };
        hit.along(ray.max_distance())
    }
}
