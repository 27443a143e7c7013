//! Gathering the obstacles about a moving shape, once for many small questions.

use std::ops::{ControlFlow, Range};

use smallvec::SmallVec;

use super::obstacle::Obstacle;
use super::planes::Skin;
use crate::error::{Error, Result};
use crate::math::{Bounds, Pose, Vec2, max, min, tolerance};
use crate::shape::{Corner, Kind, Posed};
use crate::surface::{EdgeKind, OneSided, Part};
use crate::sweep::{Piece, Ring, merge, segment_corners};
use crate::{BodyId, BodyRef, QueryFilter, World};

/// As a share of the shape's size. One-sided edges that are this near to one line are one platform.
const SAME_LINE: f64 = 1.0 / 16.0;
/// As a share of a welded body's reach from the origin. Two bodies whose places and sizes were
/// rounded to `f32` leave a lip or a crack of half of this at most.
const LIP: f64 = 2.0 * f32::EPSILON as f64;
/// As a share of the size of either shape. Anything taller is a step, however far out it is.
const TALLEST_LIP: f64 = 1.0 / 1024.0;

pub(super) type Bodies<'a> = SmallVec<[(BodyRef<'a>, Pose); 8]>;
pub(super) type Passages = SmallVec<[Passage; 2]>;

/// Places are offsets from where the shape starts, in world axes.
pub(super) struct Obstacles<'a> {
    pub world: &'a World,
    pub filter: QueryFilter<'a>,
    /// The moving shape, where it starts.
    pub posed: Posed<'a>,
    pub own: SmallVec<[OwnPiece; 1]>,
    /// Of the moving shape, about its origin.
    pub bounds: Bounds,
    /// A point of its core, about its origin.
    pub core: Vec2,
    /// Whether it is a point or a segment.
    pub is_bare: bool,
    pub skin: Skin,
    pub options: GatherOptions,
    /// In order of id, each at the pose of its image.
    pub bodies: Bodies<'a>,
    /// The offsets for which `bodies` is complete.
    watched: Bounds,
    pub list: Vec<Gathered>,
    corners: Vec<Corner>,
    /// The offsets for which `list` is complete.
    covered: Bounds,
    passages: Passages,
}

/// The whole of a convex moving shape, or an edge of a concave one.
pub(super) struct OwnPiece {
    piece: Piece,
    bounds: Bounds,
    pub one_sided: Option<OneSided>,
}

/// An [`Obstacle`], with its corners in a shared list.
#[derive(Clone)]
pub(super) struct Gathered {
    /// An index into `bodies`.
    pub body: usize,
    /// An index into `own`.
    pub own: usize,
    pub part: Part,
    pub one_sided: Option<OneSided>,
    /// Of the difference, and a lip more.
    pub bounds: Bounds,
    piece: Range<usize>,
    difference: Range<usize>,
    radius: f64,
    lip: f64,
}

/// The line of a one-sided edge that is being dropped through, in its body's own space. No one-sided
/// edge on that line is an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Passage {
    body: BodyId,
    point: Vec2,
    front: Vec2,
}

/// What a character adds to a mover's view. The default adds nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct GatherOptions {
    /// Faces that tie give the normal that is most this way.
    pub up: Vec2,
    /// Obstacles are gathered this far beyond what is asked about.
    pub margin: f64,
    /// Bodies are listed this far beyond that.
    pub watch: f64,
}

impl<'a> Obstacles<'a> {
    /// For a skin of at least `width`, and offsets up to `travel`.
    #[inline]
    pub(super) fn new(
        world: &'a World,
        filter: QueryFilter<'a>,
        posed: Posed<'a>,
        [width, travel]: [f64; 2],
    ) -> Result<Self> {
        let (mut own, mut bounds) = (SmallVec::new(), Bounds::EMPTY);
        let turned = Pose::new(Vec2::ZERO, posed.pose.rot());
        let mut add = |mut piece: Piece, one_sided: Option<OneSided>| {
            piece.turn(turned.rot());
            let own_bounds = piece.ring().bounds();
            bounds = bounds.union(own_bounds);
            own.push(OwnPiece {
                piece,
                bounds: own_bounds,
                one_sided: one_sided.map(|it| it.posed(turned)),
            });
        };
        if let Some(outline) = posed.shape.as_concave().map(|it| it.exposed_edges()) {
            outline.for_each(|edge| {
                if edge.kind != EdgeKind::Back {
                    let one_sided = OneSided::of(edge, |next| outline.neighbor(edge, next));
                    add(Piece::edge(edge), one_sided);
                }
            });
        } else if posed.shape.kind() == Kind::Plane {
            return Err(Error::WrongShape { needed: "bounded" });
        } else {
            add(Piece::whole(posed), None);
        }
        // A tile map with no tiles has the size of a point.
        if bounds.is_empty() {
            bounds = Bounds::new(Vec2::ZERO, Vec2::ZERO);
        }
        let core = own.first().map_or(Vec2::ZERO, |it: &OwnPiece| {
            it.piece.vertices().sum::<Vec2>() / it.piece.corners.len() as f64
        });
        Ok(Self {
            core,
            is_bare: posed.shape.is_bare_line(),
            world,
            filter,
            posed,
            own,
            bounds,
            skin: Skin::new(width, posed.pose.position(), bounds, travel),
            options: GatherOptions::default(),
            bodies: Bodies::new(),
            watched: Bounds::EMPTY,
            list: Vec::new(),
            corners: Vec::new(),
            covered: Bounds::EMPTY,
            passages: Passages::new(),
        })
    }

    pub(super) fn origin(&self) -> Vec2 {
        self.posed.pose.position()
    }

    /// The longer side of the shape's bounds.
    pub(super) fn size(&self) -> f64 {
        self.bounds.size().max_abs()
    }

    /// As for [`Obstacles::new`].
    pub(super) fn set_skin(&mut self, width: f64, travel: f64) {
        let skin = Skin::new(width, self.origin(), self.bounds, travel);
        if std::mem::replace(&mut self.skin, skin).width < skin.width {
            (self.watched, self.covered) = (Bounds::EMPTY, Bounds::EMPTY);
        }
    }

    /// How far the shape reaches from its origin along a unit vector.
    pub(super) fn reach(&self, direction: Vec2) -> f64 {
        let reaches = self.own.iter().map(|it| it.piece.ring().reach(direction));
        reaches.fold(f64::NEG_INFINITY, max)
    }

    #[inline(always)]
    pub(super) fn obstacle(&self, it: &Gathered) -> Obstacle<'_> {
        let (own, graze) = (
            self.own[it.own].piece.ring(),
            self.skin.tolerance() + it.lip,
        );
        Obstacle {
            difference: Ring {
                corners: &self.corners[it.difference.clone()],
                radius: it.radius + own.radius + self.padding(it.lip),
            },
            piece: Ring {
                corners: &self.corners[it.piece.clone()],
                radius: it.radius,
            },
            own,
            slack: self.skin.slack,
            tie: self.skin.tie,
            graze,
            lip: it.lip,
            least: f64::from(self.is_bare) * min(2.0 * graze, self.skin.width),
        }
    }

    /// How deep a path may cut into a body, and be taken to run along it. Welded bodies are one
    /// solid even if rounding has left a lip between them.
    #[inline]
    pub(super) fn lip(&self, body: BodyRef<'_>, pose: Pose) -> f64 {
        let (shape, is_welded) = (body.shape(), body.is_welded());
        if !(is_welded || self.is_bare) || shape.kind() == Kind::Plane {
            return 0.0;
        }
        let (mut size, own) = (shape.bounding_circle().radius, self.bounds.size());
        if !self.is_bare {
            size = min(size, min(own.x, own.y));
        }
        let reach = Posed { shape, pose }.max_abs();
        match is_welded {
            true => min(LIP * reach, TALLEST_LIP * size),
            // The skin of a point takes no scale from the walls, which may be far larger.
            false => tolerance::band(reach),
        }
    }

    /// A shape of no width would graze both sides of a crack, so it is kept farther off than that.
    #[inline(always)]
    pub(super) fn padding(&self, lip: f64) -> f64 {
        match 2.0 * lip > self.skin.width && self.is_bare {
            true => 2.0 * lip - self.skin.width,
            false => 0.0,
        }
    }

    /// Lets the shape through these edges from now on.
    pub(super) fn open(&mut self, passages: &[Passage]) {
        self.passages.extend_from_slice(passages);
        self.covered = Bounds::EMPTY;
    }

    /// For an obstacle that is a one-sided edge.
    pub(super) fn passage(&self, index: usize) -> Option<Passage> {
        let it = &self.list[index];
        let (body, pose) = self.bodies[it.body];
        Some(Passage {
            body: body.id(),
            point: pose.apply_inverse(self.origin() + self.corners[it.piece.start].vertex),
            front: pose.rot().inverse().apply(it.one_sided?.front),
        })
    }

    fn is_open(&self, edge: &[Corner]) -> bool {
        let holds = |passage: &Passage, pose: Pose| {
            edge.iter().all(|it| {
                let offset = pose.apply_inverse(self.origin() + it.vertex) - passage.point;
                offset.dot(passage.front).abs() <= SAME_LINE * self.size() + self.skin.width
            })
        };
        self.passages.iter().any(|passage| {
            (self.bodies.iter()).any(|&(it, pose)| it.id() == passage.body && holds(passage, pose))
        })
    }

    /// Lists the bodies that the shape could come within a skin of, at these offsets.
    pub(super) fn watch(&mut self, offsets: Bounds) {
        if self.watched.union(offsets) != self.watched {
            (self.watched, self.covered) = (offsets.grown(self.options.watch), Bounds::EMPTY);
            let region = self.swept(self.watched).shifted(self.origin());
            self.bodies.clear();
            (self.world).bodies_near(region, self.filter, &mut self.bodies);
            crate::counter::count(self.bodies.len() as _);
        }
    }

    /// Gathers the obstacles that the shape could come within a skin of, at these offsets.
    #[inline]
    pub(super) fn cover(&mut self, offsets: Bounds) {
        if self.covered.union(offsets) != self.covered {
            self.gather(offsets.grown(self.options.margin));
        }
    }

    /// All that is within two skins of the shape at these offsets, and a few lips more.
    fn swept(&self, offsets: Bounds) -> Bounds {
        let lip = LIP * (self.origin().max_abs() + self.size());
        let reach = match self.is_bare {
            true => 4.0 * lip,
            false => min(4.0 * lip, TALLEST_LIP * self.size()),
        };
        let Bounds { min, max } = self.bounds.grown(2.0 * self.skin.width + reach);
        Bounds::new(offsets.min + min, offsets.max + max)
    }

    fn gather(&mut self, offsets: Bounds) {
        self.watch(offsets);
        self.covered = offsets;
        self.list.clear();
        self.corners.clear();
        let region = self.swept(offsets);
        for index in 0..self.bodies.len() {
            let (body, pose) = self.bodies[index];
            let (shape, lip) = (body.shape(), self.lip(body, pose));
            let (pose, region) = (pose.translated(-self.origin()), region.grown(2.0 * lip));
            let (posed, circle) = (Posed { shape, pose }, shape.bounding_circle());
            let mut found = Gathered {
                body: index,
                own: 0,
                part: Part::Whole,
                one_sided: None,
                bounds: Bounds::EMPTY,
                piece: 0..0,
                difference: 0..0,
                radius: shape.radius(),
                lip,
            };
            if let Some(plane) = posed.plane() {
                // Only as much of it as spans the region.
                let depth = (plane.point - region.center()).dot(plane.normal);
                let (middle, reach) = (
                    region.center() + plane.normal * depth,
                    region.size().length() + plane.radius,
                );
                let (up, along) = (plane.normal, plane.normal.perp());
                let down = up * (f64::from(plane.solid) * (max(depth, 0.0) + reach));
                let [right, left] = [middle - along * reach, middle + along * reach];
                let corners = [
                    (right, up),
                    (left, along),
                    (left - down, -up),
                    (right - down, -along),
                ];
                let corners = corners.map(|(vertex, normal)| Corner { vertex, normal });
                found.radius = plane.radius;
                self.add(&found, &corners, Pose::IDENTITY, region);
                continue;
            }
            let reach = circle.radius * (1.0 + tolerance::ALONG);
            if !region.grown(reach).contains(pose.apply(circle.center)) {
                continue;
            }
            let Some(outline) = shape.as_concave().map(|it| it.exposed_edges()) else {
                self.add(&found, &Piece::whole(posed).corners, pose, region);
                continue;
            };
            let local = (region.posed(pose.inverse())).grown(outline.greatest_radius());
            let _ = outline.overlapping::<()>(local, |edge| {
                if edge.kind != EdgeKind::Back {
                    let one_sided = OneSided::of(edge, |next| outline.neighbor(edge, next));
                    (found.part, found.radius) = (edge.part, edge.radius);
                    found.one_sided = one_sided.map(|it| it.posed(pose));
                    self.add(&found, &segment_corners(edge.ends()), pose, region);
                }
                ControlFlow::Continue(())
            });
        }
    }

    /// Adds the obstacles of a piece that is at `pose`, if it meets the region.
    fn add(&mut self, found: &Gathered, corners: &[Corner], pose: Pose, region: Bounds) {
        /// Few moves need more, so the lists are allocated once.
        const USUAL: [usize; 2] = [6, 32];
        if self.list.is_empty() {
            self.list.reserve(USUAL[0]);
            self.corners.reserve(USUAL[1]);
        }
        let start = self.corners.len();
        self.corners.extend(corners.iter().map(|it| Corner {
            vertex: pose.apply(it.vertex),
            normal: pose.rot().apply(it.normal),
        }));
        let (piece, radius) = (start..self.corners.len(), found.radius);
        let corners = &self.corners[start..];
        let bounds = Ring { corners, radius }.bounds();
        if !bounds.intersects(region) || (found.one_sided.is_some() && self.is_open(corners)) {
            return self.corners.truncate(start);
        }
        for (index, own) in self.own.iter().enumerate() {
            let bounds = Bounds::new(bounds.min - own.bounds.max, bounds.max - own.bounds.min);
            let bounds = bounds.grown(3.0 * found.lip);
            if !bounds.intersects(self.covered.grown(2.0 * self.skin.width)) {
                continue;
            }
            crate::counter::count(1);
            let mut difference = piece.clone();
            // A disc only adds its radius.
            if !own.piece.corners.iter().all(|it| it.vertex == Vec2::ZERO) {
                let end = self.corners.len();
                difference = end..end + piece.len() + own.piece.corners.len();
                self.corners.resize(difference.end, self.corners[start]);
                let (known, fresh) = self.corners.split_at_mut(end);
                let mut fresh = fresh.iter_mut();
                merge(&own.piece.corners, &known[piece.clone()], |corner, _| {
                    *fresh.next().expect("a face for each face") = corner;
                });
            }
            self.list.push(Gathered {
                own: index,
                bounds,
                piece: piece.clone(),
                difference,
                ..*found
            });
        }
    }
}
