//! A moving shape and the obstacles about it: the engine under movers and characters.

use std::cell::Cell;
use std::ops::Range;

use smallvec::SmallVec;

use super::gather::Passage;
use super::obstacle::Obstacle;
use super::planes::Skin;
use crate::error::{Error, Result};
use crate::math::tree::Tree;
use crate::math::{Bounds, Pose, Vec2, max, min, tolerance};
use crate::shape::{Corner, Kind, Posed};
use crate::surface::{EdgeKind, OneSided, Part};
use crate::sweep::{Gap, Ring, segment_corners, with_corners};
use crate::{BodyId, BodyRef, QueryFilter, Shape, ShapeView, World};

/// As a share of a welded body's reach from the origin. Two bodies whose places and sizes were
/// rounded to `f32` leave a lip or a crack of half of this at most.
const LIP: f64 = 2.0 * f32::EPSILON as f64;
/// As a share of the size of either shape. Anything taller is a step, however far out it is.
const TALLEST_LIP: f64 = 1.0 / 1024.0;

pub(super) type Bodies<'a> = SmallVec<[(BodyRef<'a>, Pose); 8]>;
pub(super) type Corners = SmallVec<[Corner; 64]>;
pub(super) type Displaced = SmallVec<[(BodyId, Vec2); 2]>;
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
    /// No lip is taller.
    pub tallest_lip: f64,
    pub options: GatherOptions,
    /// In order of id, each at the pose of its image.
    pub bodies: Bodies<'a>,
    /// The offsets for which `bodies` is complete.
    pub watched: Bounds,
    pub list: SmallVec<[Gathered; 8]>,
    /// Those of the moving shape come first.
    pub corners: Corners,
    /// The offsets for which `list` is complete.
    pub covered: Bounds,
    pub passages: Passages,
    /// Bodies that are about to give way, and so are seen this far from where they are.
    pub displaced: Displaced,
    /// Bodies in order of id and a tree of their bounds, to search in place of the world.
    pub listed: Option<(&'a [BodyRef<'a>], &'a Tree)>,
}

/// The whole of a convex moving shape, a convex child of a compound, or else an edge.
pub(super) struct OwnPiece {
    pub corners: Range<usize>,
    pub radius: f64,
    pub bounds: Bounds,
    pub one_sided: Option<OneSided>,
}

/// An [`Obstacle`], with its corners in a shared list.
pub(super) struct Gathered {
    /// An index into `bodies`.
    pub body: usize,
    /// An index into `own`.
    pub own: usize,
    pub part: Part,
    pub one_sided: Option<OneSided>,
    /// Of the difference, and a lip more.
    pub bounds: Bounds,
    pub piece: Range<usize>,
    pub difference: Range<usize>,
    pub radius: f64,
    pub lip: f64,
    /// The side of a solid's edge that a shape of no width is on, when it lies right on the edge.
    pub outward: Option<Vec2>,
    /// The last place asked about, and the gap there. Most questions are about the same few.
    pub seen: Cell<Option<(Vec2, Gap)>>,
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

/// Those of a compound that has no others.
pub(super) fn convex_children(shape: &Shape) -> Option<&[(Pose, Shape)]> {
    let ShapeView::Compound { children, .. } = shape.view() else {
        return None;
    };
    (children.iter().all(|it| it.1.kind() < Kind::Concave)).then_some(children)
}

impl<'a> Obstacles<'a> {
    /// Lends the obstacles of a shape, for a skin of at least `width` and offsets up to `travel`.
    /// They are too large to move about.
    #[inline(always)]
    pub(super) fn with<T>(
        (world, filter): (&'a World, QueryFilter<'a>),
        posed: Posed<'a>,
        [width, travel]: [f64; 2],
        ask: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut obstacles = Self {
            world,
            filter,
            posed,
            own: SmallVec::new(),
            bounds: Bounds::EMPTY,
            core: Vec2::ZERO,
            is_bare: posed.shape.is_bare_line(),
            skin: Skin::default(),
            tallest_lip: 0.0,
            options: GatherOptions::default(),
            bodies: Bodies::new(),
            watched: Bounds::EMPTY,
            list: SmallVec::new(),
            corners: SmallVec::new(),
            covered: Bounds::EMPTY,
            passages: Passages::new(),
            displaced: Displaced::new(),
            listed: None,
        };
        obstacles.load_shape(width, travel)?;
        ask(&mut obstacles)
    }

    fn load_shape(&mut self, width: f64, travel: f64) -> Result<()> {
        let (shape, turned) = (
            self.posed.shape,
            Pose::new(Vec2::ZERO, self.posed.pose.rot()),
        );
        let mut add = |corners: &[Corner], pose, radius, one_sided: Option<OneSided>| {
            let (corners, bounds) = self.push_corners(corners, pose, radius);
            self.bounds = self.bounds.union(bounds);
            self.own.push(OwnPiece {
                corners,
                radius,
                bounds,
                one_sided: one_sided.map(|it| it.posed(turned)),
            });
        };
        if shape.kind() < Kind::Concave {
            with_corners(shape, |corners| add(corners, turned, shape.radius(), None));
        } else if let Some(children) = convex_children(shape) {
            for (pose, child) in children {
                let radius = child.radius() + shape.radius();
                with_corners(child, |corners| add(corners, turned * *pose, radius, None));
            }
        } else if let Some(outline) = shape.exposed_edges() {
            outline.for_each(|edge| {
                if edge.kind != EdgeKind::Back {
                    let one_sided = OneSided::of(edge, |next| outline.neighbor(edge, next));
                    add(
                        &segment_corners(edge.ends()),
                        turned,
                        edge.radius,
                        one_sided,
                    );
                }
            });
        } else {
            return Err(Error::WrongShape { needed: "bounded" });
        }
        match self.own.first().map(|it| &self.corners[it.corners.clone()]) {
            Some(it) => self.core = it.iter().map(|it| it.vertex).sum::<Vec2>() / it.len() as f64,
            // A tile map with no tiles has the size of a point.
            None => self.bounds = Bounds::new(Vec2::ZERO, Vec2::ZERO),
        }
        self.skin = Skin::new(width, self.origin(), self.bounds, travel);
        let size = self.bounds.size();
        self.tallest_lip = match self.is_bare {
            true => 4.0 * LIP * self.origin().max_abs() + TALLEST_LIP * max(self.size(), travel),
            false => TALLEST_LIP * min(size.x, size.y),
        };
        Ok(())
    }

    /// Returns where they are in the list, and their bounds with this radius.
    #[inline(always)]
    pub(super) fn push_corners(
        &mut self,
        corners: &[Corner],
        pose: Pose,
        radius: f64,
    ) -> (Range<usize>, Bounds) {
        let (start, mut bounds) = (self.corners.len(), Bounds::EMPTY);
        for corner in corners {
            let (vertex, normal) = (pose.apply(corner.vertex), pose.rot().apply(corner.normal));
            (bounds.min, bounds.max) = (bounds.min.min(vertex), bounds.max.max(vertex));
            self.corners.push(Corner { vertex, normal });
        }
        (start..start + corners.len(), bounds.grown(radius))
    }

    #[inline(always)]
    fn ring(&self, corners: &Range<usize>, radius: f64) -> Ring<'_> {
        let corners = &self.corners[corners.clone()];
        Ring { corners, radius }
    }

    #[inline]
    pub(super) fn origin(&self) -> Vec2 {
        self.posed.pose.position()
    }

    /// A point of the shape's core, where it starts.
    #[inline]
    pub(super) fn middle(&self) -> Vec2 {
        self.origin() + self.core
    }

    /// The longer side of the shape's bounds.
    #[inline]
    pub(super) fn size(&self) -> f64 {
        self.bounds.size().max_abs()
    }

    /// As for [`Obstacles::with`].
    pub(super) fn set_skin(&mut self, width: f64, travel: f64) {
        let skin = Skin::new(width, self.origin(), self.bounds, travel);
        if std::mem::replace(&mut self.skin, skin).width < skin.width {
            (self.watched, self.covered) = (Bounds::EMPTY, Bounds::EMPTY);
        }
        self.list.iter().for_each(|it| it.seen.set(None));
    }

    /// Allows for the rounding of offsets up to `travel`, if the skin does not already.
    pub(super) fn widen_skin(&mut self, travel: f64) {
        let Skin { width, slack, .. } = self.skin;
        if Skin::new(width, self.origin(), self.bounds, travel).slack > slack {
            self.set_skin(width, travel);
        }
    }

    /// How far the shape reaches from its origin along a unit vector.
    #[inline]
    pub(super) fn reach(&self, direction: Vec2) -> f64 {
        let reaches = self
            .own
            .iter()
            .map(|it| self.ring(&it.corners, it.radius).reach(direction));
        reaches.fold(f64::NEG_INFINITY, max)
    }

    #[inline(always)]
    pub(super) fn obstacle(&self, it: &Gathered) -> Obstacle<'_> {
        let (own, graze) = (&self.own[it.own], self.skin.tolerance() + it.lip);
        Obstacle {
            difference: self.ring(
                &it.difference,
                it.radius + own.radius + self.padding(it.lip),
            ),
            piece: self.ring(&it.piece, it.radius),
            own: self.ring(&own.corners, own.radius),
            up: it.outward.unwrap_or(self.options.up),
            slack: self.skin.slack,
            tie: self.skin.tie,
            graze,
            lip: it.lip,
            least: f64::from(self.is_bare) * min(2.0 * graze, self.skin.width),
        }
    }

    #[inline(always)]
    pub(super) fn gap(&self, it: &Gathered, at: Vec2) -> Gap {
        match it.seen.get() {
            Some((place, gap)) if place == at => gap,
            _ => {
                let gap = self.obstacle(it).gap(at);
                it.seen.set(Some((at, gap)));
                gap
            }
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
        let (reach, size) = (
            Posed { shape, pose }.max_abs(),
            shape.bounding_circle().radius,
        );
        match is_welded {
            true => min(LIP * reach, min(TALLEST_LIP * size, self.tallest_lip)),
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
}
